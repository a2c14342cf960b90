import type { ChangeFilter } from "@compactor/client";
import { InvalidInput } from "@compactor/contract";
import type { Context } from "../context.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { describeWithMarks } from "../terminal/change-marks.ts";
import { describe } from "../terminal/examples.ts";
import { describeHistory } from "../terminal/history.ts";
import { count, number, print, printJson, shorten } from "../terminal/text.ts";

type Flags = RemoteFlags & { json?: boolean };
type FilterFlags = Pick<ChangeFilter, "flag" | "stage"> & { search?: string; maxSimilarity?: number };

/** Undefined if no flag of a filter was given. */
function filterOf({ flag, stage, search: q, maxSimilarity: max_similarity }: FilterFlags): ChangeFilter | undefined {
  const filter = { flag, stage, q, max_similarity };
  return Object.values(filter).some((value) => value !== undefined) ? filter : undefined;
}

export async function changes(
  id: string,
  flags: Flags & FilterFlags & { order: "plan" | "risk"; limit: number },
  context: Context,
): Promise<void> {
  const { order, limit } = flags;
  if (limit < 1 || limit > 1000) throw new InvalidInput("--limit", "must be from 1 to 1000");
  const client = connect(flags, context, context.interrupted);
  const { items, total } = await client.changes(id, { ...filterOf(flags), order, limit }).page();
  if (flags.json) return printJson({ changes: items, total });
  const shown = items.length < total ? `The first ${number(items.length)} of ` : "";
  print(
    `${shown}${count(total, "change")}${order === "risk" && total > 1 ? ", riskiest first" : ""}.`,
    ...items.flatMap((change) => ["", ...describeWithMarks(change)]),
  );
}

export async function exclude(
  id: string,
  edgeIds: string[],
  flags: Flags & FilterFlags & { remove?: boolean; keepApart?: boolean },
  context: Context,
): Promise<void> {
  const filter = filterOf(flags);
  if (edgeIds.length > 0 === (filter !== undefined)) {
    throw new InvalidInput("exclude", "takes either edge ids, or a filter such as --flag loses_words");
  }
  const client = connect(flags, context, context.interrupted);
  const stored = await client.changeExclusions(
    id,
    flags.remove
      ? { remove: edgeIds, remove_matching: filter }
      : { add: edgeIds, add_matching: filter, keep_apart: flags.keepApart },
  );
  if (flags.json) return printJson(stored);
  const decided =
    stored.decided === undefined ? "" : ` Stored ${count(stored.decided, "decision")} to keep pairs apart.`;
  print(`Every apply of this plan leaves out ${count(stored.excluded, "change")}.${decided}`);
}

export async function history(id: string, flags: Flags & { project: string }, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const listing = client.edgeHistory(flags.project, id, { limit: 1000 });
  const { items, next_cursor, now } = await listing.page();
  const steps = (next_cursor === null ? items : await listing.all()).toReversed();
  // A misspelt id must not pass for an edge that is gone.
  if (steps.length === 0) await client.edge(flags.project, id);
  if (flags.json) return printJson({ changes: steps, now });
  const last = now.edge_id === id ? "" : ` It was last in [${shorten(now.edge_id, 40)}].`;
  print(
    ...describeHistory(steps),
    now.edge ? `Now: + ${describe(now.edge_id, now.edge)}` : `Now: no live edge holds this fact.${last}`,
  );
}
