import type { Change, Edge, EdgeSummary, IncomingEdge, NodeSummary } from "@compactor/contract";
import { csvLines } from "./csv/cells.ts";
import type { Batches } from "./rows.ts";

const SUMMARY = ["source", "relation", "target", "fact", "t_valid", "t_invalid", "created_at"] as const;
const EDGE = ["id", ...SUMMARY, "deleted_at", "merged_into", "provenance", "attributes", "embedding"] as const;
const CHANGE = ["stage", "state", "edge_id", "survivor_id", "reason", "similarity"] as const;

async function* toNdjson(batches: Batches<unknown>): AsyncGenerator<string> {
  for await (const batch of batches) {
    if (batch.length > 0) yield `${batch.map((item) => JSON.stringify(item)).join("\n")}\n`;
  }
}

async function* toCsv<Item>(
  batches: Batches<Item>,
  header: readonly string[],
  cells: (item: Item) => unknown[],
): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads UTF-8 as the local code page.
  yield `\ufeff${csvLines([[...header]])}`;
  for await (const batch of batches) {
    if (batch.length > 0) yield csvLines(batch.map(cells));
  }
}

/** Takes whole edges or incoming ones; a field that is absent stays absent. */
export const edgesToNdjson = (batches: Batches<IncomingEdge>): AsyncGenerator<string> => toNdjson(batches);

export const edgesToCsv = (batches: Batches<Edge>): AsyncGenerator<string> =>
  toCsv(batches, EDGE, (edge) => EDGE.map((field) => edge[field]));

export const changesToNdjson = (batches: Batches<Change>): AsyncGenerator<string> => toNdjson(batches);

export function changesToCsv(batches: Batches<Change>): AsyncGenerator<string> {
  const sides = ["edge", "survivor"].flatMap((side) => SUMMARY.map((field) => `${side}_${field}`));
  const summary = (edge: EdgeSummary | null, node?: NodeSummary | null): unknown[] => {
    const side: Partial<EdgeSummary> | null = node ? { source: node.name, fact: node.facts.join("\n") } : edge;
    return SUMMARY.map((field) => side?.[field] ?? null);
  };
  return toCsv(batches, [...CHANGE, ...sides], (change) => [
    ...CHANGE.map((field) => change[field]),
    ...summary(change.edge, change.node),
    ...summary(change.survivor, change.surviving_node),
  ]);
}
