import type { IncomingMessage } from "node:http";
import { type ImportResult, type Notice, OneOf, requireReachableName, Text } from "@compactor/contract";
import { IdClashes, ReadOptions, Screening } from "@compactor/formats";
import type { IncomingRow, Stored } from "@compactor/store";
import pLimit from "p-limit";
import Type, { type Static } from "typebox";
import { Refusal } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { withUpload } from "./upload.ts";

export const ImportOptions = Strict({
  dry_run: Type.Optional(Type.Boolean({ description: "Say what the import would do, and store nothing." })),
  on_error: Type.Optional(
    OneOf(["fail", "skip"], { description: "`skip` stores the good rows of a file with bad ones. Default: `fail`." }),
  ),
  on_repeated_id: Type.Optional(
    OneOf(["fail", "last"], {
      description:
        "Where one id stands on different nodes, words or owners, `last` stores only its last row. Default: `fail`.",
    }),
  ),
  group: Type.Optional(
    Text({ description: "Store only the edges of this project or group of the file; if empty, those that name none." }),
  ),
  ...ReadOptions.properties,
});

const IMPORTS_PER_LANE = 4;

/**
 * Limits how many imports run at once, since each has a connection of its own. Uploads that are still arriving have a
 * separate limit, so that slow senders cannot hold up those that have arrived whole.
 */
export class Importer {
  private readonly arrived = pLimit(IMPORTS_PER_LANE);
  private readonly arriving = pLimit(IMPORTS_PER_LANE);

  constructor(private readonly services: Services) {}

  async import(
    request: IncomingMessage,
    project: string,
    options: Static<typeof ImportOptions>,
  ): Promise<ImportResult> {
    requireReachableName(project);
    const { name, importEdges } = await this.services.store();
    if (!importEdges) {
      throw new Refusal("import_refused", `This service compacts ${name} in place, and does not import into it.`);
    }
    return withUpload(request, async ({ bytes, isWhole, signal }) => {
      const rows = new Screening(bytes, options, signal);
      const checkRepeats = options.on_repeated_id === "last" ? undefined : refuseClashes;
      const choices = { isDryRun: options.dry_run, checkRepeats };
      const stored = await (isWhole ? this.arrived : this.arriving)(() => importEdges(project, rows, choices));
      const { inserted, updated, unchanged } = stored;
      const result = { inserted, updated, unchanged, ...rows.outcome(), ...(rows.group && { group: rows.group }) };
      const group = rows.group ? ` Group: ${JSON.stringify(rows.group)}.` : "";
      for (const notice of warningsOf(stored)) result.warnings.push({ ...notice, message: notice.message + group });
      return options.dry_run ? { ...result, first_edges: rows.first } : result;
    });
  }
}

async function refuseClashes(repeats: AsyncIterable<IncomingRow[]>): Promise<void> {
  const clashes = new IdClashes(true);
  for await (const rows of repeats) {
    for (const { line, edge } of rows) clashes.see(line, edge);
    if (clashes.isFull) break;
  }
  clashes.refuseAny();
}

function warningsOf({ overridden, weakenedSurvivors, mergedNames, probablyStored }: Stored): Notice[] {
  const { count, lines } = overridden;
  const warnings: Notice[] = [];
  if (probablyStored > 0) {
    const message = `Rows without an id that are probably there already, and would be added again: ${probablyStored}. A stored edge has their words.`;
    warnings.push({ code: "probably_stored", message });
  }
  if (count > 0) {
    const where = [...new Set(lines)].join(", ") + (count > lines.length ? ", …" : "");
    const message = `Rows that gave way to a later row with the same id: ${count} (line ${where}).`;
    warnings.push({ code: "repeated_id", message, rows: count });
  }
  if (weakenedSurvivors > 0) {
    const message =
      `Edges that others had merged into, and that are now deleted or have other words, times, owners or states: ${weakenedSurvivors}. ` +
      "Merged edges that they no longer cover are live again if this file lists them; import the rest to bring them back.";
    warnings.push({ code: "survivor_changed", message });
  }
  if (mergedNames.length > 0) {
    const some = mergedNames
      .slice(0, 5)
      .map((name) => JSON.stringify(name))
      .join(", ");
    const message = `Names that had merged into others, and that this file brings back: ${mergedNames.length} (${some}). Merge nodes again, or rename them at the source.`;
    warnings.push({ code: "merged_node_returned", message });
  }
  return warnings;
}
