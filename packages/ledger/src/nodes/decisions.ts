import { hideId, type NodeDecision, NodeDecisions } from "@compactor/rules";
import { sql } from "drizzle-orm";
import { NODE } from "../changes/pair.ts";
import { query, type Tx } from "../connection.ts";
import { recordDecisions } from "../decisions.ts";
import type { Run } from "../fence.ts";
import { decisions, reviews } from "../schema.ts";
import { records } from "../values.ts";
import { readMergedNodes } from "./changes.ts";

export async function readNodeDecisions(tx: Tx, run: Pick<Run, "project" | "edge_table">): Promise<NodeDecisions> {
  const made = await query<NodeDecision>(
    tx,
    sql`select keep_id, drop_id, verdict from ${decisions} where project = ${run.project} and keep_hash = ${NODE}
      order by decided_at, pair`,
  );
  return new NodeDecisions(made, made.length > 0 ? await readMergedNodes(tx, run) : undefined);
}

export function recordNodeDecisions(
  tx: Tx,
  project: string,
  made: NodeDecision[],
  by: string | null,
): ReturnType<typeof recordDecisions> {
  const pairs = made.map(({ keep_id, drop_id, verdict }) => ({
    keep: { id: keep_id, hash: NODE },
    drop: { id: drop_id, hash: NODE },
    verdict,
  }));
  return recordDecisions(tx, project, pairs, by);
}

/** Makes the `different` decisions outlast the forgetting of their project, which takes its names and its merges. */
export async function hideNodesKeptApart(tx: Tx, run: Pick<Run, "project" | "edge_table">): Promise<void> {
  const { project } = run;
  await recordNodeDecisions(tx, project, (await readNodeDecisions(tx, run)).implied(), null);
  const apart = await query<Record<"pair" | "keep_id" | "drop_id", string>>(
    tx,
    sql`select pair, keep_id, drop_id from ${decisions} where project = ${project} and verdict = 'different'`,
  );
  const hidden = apart.map(({ pair, keep_id, drop_id }) => ({
    pair,
    keep_id: hideId(keep_id),
    drop_id: hideId(drop_id),
  }));
  await tx.execute(sql`update ${decisions} d set keep_id = v.keep_id, drop_id = v.drop_id
    from ${records(hidden, "pair text, keep_id text, drop_id text")} where d.project = ${project} and d.pair = v.pair`);
}

/** The hash of an edge, before and after its ends moved. */
export interface HashChange {
  id: string;
  was: string;
  is: string;
}

/** The edges, by hash, that people's decisions name. */
export async function readDecidedEdges(tx: Tx, project: string): Promise<Map<string, string[]>> {
  const rows = await query<{ hash: string; ids: string[] }>(
    tx,
    sql`select hash, array_agg(distinct id) as ids
      from (select keep_id, keep_hash, drop_id, drop_hash from ${decisions} where project = ${project}) d,
        lateral (values (keep_id, keep_hash), (drop_id, drop_hash)) side (id, hash) group by hash`,
  );
  return new Map(rows.map(({ hash, ids }) => [hash, ids]));
}

/**
 * Gives decisions and reviews the new hashes of moved edges. They would otherwise lapse, though the edges say the same.
 */
export async function followEdges(tx: Tx, project: string, shifts: HashChange[]): Promise<void> {
  if (shifts.length === 0) return;
  for (const table of [decisions, reviews]) {
    const shifted = (side: string) => sql`coalesce(
      (select max("is") from shifts where shifts.id = ${sql.raw(`${side}_id and was = ${side}_hash`)}), ${sql.raw(`${side}_hash`)})`;
    await tx.execute(sql`with shifts as materialized (select * from ${records(shifts, 'id text, was text, "is" text')})
      update ${table} set keep_hash = ${shifted("keep")}, drop_hash = ${shifted("drop")}
      where project = ${project}
        and ((keep_id, keep_hash) in (select s.id, was from shifts s) or (drop_id, drop_hash) in (select s.id, was from shifts s))`);
  }
}
