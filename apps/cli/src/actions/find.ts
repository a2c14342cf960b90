import type { Edge } from "@compactor/client";
import { InvalidInput } from "@compactor/contract";
import type { Context } from "../context.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { describe } from "../terminal/examples.ts";
import { describeHistory } from "../terminal/history.ts";
import { print, printJson, shorten } from "../terminal/text.ts";

type FindFlags = RemoteFlags & { project: string; limit: number; json?: boolean };

function describeEdge(edge: Edge): string {
  const { id, deleted_at, merged_into, t_invalid } = edge;
  // Epoch 0 and the year 1 are how programs write an end that is not set.
  const end =
    t_invalid && !/^(1970-01-01T00:00:00Z$|000[01]-)/.test(t_invalid) ? `, true until ${t_invalid.slice(0, 10)}` : "";
  if (deleted_at === null) return `+ ${describe(id, edge)}${end}`;
  return `- ${describe(id, edge)}, ${merged_into === null ? "deleted" : `merged into [${shorten(merged_into, 40)}]`}`;
}

export async function find(words: string[], flags: FindFlags, context: Context): Promise<void> {
  const { project, limit } = flags;
  if (limit < 1 || limit > 1000) throw new InvalidInput("--limit", "must be from 1 to 1000");
  const client = connect(flags, context, context.interrupted);
  const filter = { q: words.join(" "), limit };
  const [edges, changes] = await Promise.all([
    client.edges(project, { ...filter, include_deleted: true }).page(),
    client.projectChanges(project, filter).page(),
  ]);
  const isEmpty = edges.items.length + changes.items.length === 0;
  // A misspelt project must not pass for one in which nothing was found.
  if (isEmpty) await client.project(project);
  const more = edges.next_cursor !== null || changes.next_cursor !== null;
  if (flags.json) return printJson({ edges: edges.items, changes: changes.items, more });
  if (isEmpty) return print(`Nothing in project ${JSON.stringify(project)} holds these words.`);

  const section = (title: string, lines: string[], cursor: string | null): string[] => [
    `${title}:${lines.length === 0 ? " none" : ""}`,
    ...[...lines, ...(cursor === null ? [] : ["… and more; add words, or raise --limit"])].map((line) => `  ${line}`),
  ];
  print(
    ...section("Edges", edges.items.map(describeEdge), edges.next_cursor),
    "",
    ...section("Changes, newest first", [...describeHistory(changes.items)], changes.next_cursor),
  );
}
