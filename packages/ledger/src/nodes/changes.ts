import type { ChangeStage, Decider, KeptReason, NodeSummary } from "@compactor/contract";
import type { AppliedNodeMerge, NodePair, PlannedNodeMerge } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { decidedBy, plannedIn, type Range, yetToUndo } from "../changes/outcomes.ts";
import { insertPairs, NODE, type PairRow, queueReviews } from "../changes/pair.ts";
import { query, type Tx } from "../connection.ts";
import type { Run } from "../fence.ts";
import { runsOn } from "../fingerprint.ts";
import { changes, keptPairs } from "../schema.ts";

export interface ShownPair extends NodePair<NodeSummary> {
  explanation?: string | null;
  decided_by?: Decider;
}

const rowOfNodes = ({ keep, drop, explanation, decided_by }: ShownPair): PairRow => ({
  edge_id: drop.id,
  hash: NODE,
  content: [drop.name, ...drop.facts],
  survivor_id: keep.id,
  survivor_hash: NODE,
  survivor_content: [keep.name, ...keep.facts],
  explanation,
  decided_by,
});

export function planNodeChanges(tx: Tx, run: Run, stage: ChangeStage, pairs: ShownPair[]): Promise<void> {
  return insertPairs(tx, changes, run.number, stage, pairs, rowOfNodes);
}

/** Lists pairs that did not merge, and queues for a person those that only a person can settle. */
export async function recordKeptNodes(tx: Tx, run: Run, pairs: (ShownPair & { reason: KeptReason })[]): Promise<void> {
  await insertPairs(tx, keptPairs, run.number, "node", pairs, (pair) => ({ ...rowOfNodes(pair), reason: pair.reason }));
  await queueReviews(tx, run, "node");
}

const mergeColumns = sql`seq, stage, ${decidedBy} as decided_by, json_build_object('id', edge_id, 'name', content[1]) as drop,
  json_build_object('id', survivor_id, 'name', survivor_content[1]) as keep`;

export function readPlannedNodeMerges(tx: Tx, run: number, range: Range): Promise<PlannedNodeMerge[]> {
  return query(tx, sql`select ${mergeColumns} from ${changes} where ${plannedIn(run, range)} order by seq`);
}

/** Newest first. */
export function readNodeMergesToUndo(tx: Tx, run: Run, range: Range): Promise<AppliedNodeMerge[]> {
  return query(
    tx,
    sql`select ${mergeColumns}, move from ${changes} where ${yetToUndo(run, range)} and state = 'applied' order by seq desc`,
  );
}

/** A project's merges of nodes that were made and not undone, as a part of a query. */
export function standingNodeMerges(fingerprint: string, project: string, since = 0): SQL {
  const nodeRuns = runsOn(fingerprint, project, since, "nodes");
  // The count of runs is tested first, so that a project without node runs reads no changes.
  return sql`${changes} where cardinality(${nodeRuns}) > 0 and run = any(${nodeRuns}) and stage = 'node'
    and state = 'applied' and applied_at is not null`;
}

/** For each node that has merged, the one that last took its edges. */
export async function readMergedNodes(
  tx: Tx,
  { edge_table, project }: Pick<Run, "project" | "edge_table">,
): Promise<Map<string, string>> {
  const rows = await query<{ edge_id: string; survivor_id: string }>(
    tx,
    sql`select edge_id, survivor_id from ${standingNodeMerges(edge_table, project)} order by run`,
  );
  return new Map(rows.map(({ edge_id, survivor_id }) => [edge_id, survivor_id]));
}
