// What `RUN_RETENTION_DAYS` removes.
import { eq, type SQL, sql } from "drizzle-orm";
import type { Range } from "./changes/outcomes.ts";
import { query, type Tx } from "./connection.ts";
import { isOnTable } from "./fingerprint.ts";
import { noteOnRun, type RunRow } from "./runs.ts";
import {
  changePlaces,
  changes,
  embeddings,
  keptPairs,
  reviews,
  runs,
  scanCache,
  sweepMembers,
  sweeps,
  verdicts,
} from "./schema.ts";

export type OldRun = Pick<RunRow, "id" | "number" | "project" | "edge_table">;

const ago = (days: number): SQL => sql`now() - ${days}::float8 * interval '24 hours'`;

/**
 * Lists runs to prune, oldest first. A run waits for the earlier ones of its project, as their undo reads its changes.
 */
export function listRunsToPrune(tx: Tx, days: number, limit: number): Promise<OldRun[]> {
  return query(
    tx,
    sql`select id, number::float8, project, edge_table from ${runs} r
      where not pruned and not holds_content and finished_at < ${ago(days)}
        and (select true from ${runs} where project = r.project and number < r.number and holds_content limit 1) is null
      order by finished_at limit ${limit}`,
  );
}

const prunedBefore = ({ project, number, edge_table }: OldRun): SQL =>
  sql`array(select number from ${runs}
    where project = ${project} and number < ${number} and pruned and ${isOnTable(sql`edge_table`, edge_table)})`;

const wasCarriedOut = sql`(state = 'applied' and applied_at is not null)`;

/** An edge that this run dropped or erased is no longer soft-deleted by an earlier one, so that record may go. */
export async function pruneOutdatedMerges(tx: Tx, run: OldRun): Promise<void> {
  await tx.execute(sql`delete from ${changes} where run = any(${prunedBefore(run)}) and stage <> 'node' and edge_id in (
    select edge_id from ${changes} where run = ${run.number} and ${wasCarriedOut} and stage <> 'end' and hash <> 'node')`);
}

/**
 * Deletes a range of an old run's changes and kept pairs. Four kinds stay: a merge of nodes, as decisions follow it; an
 * end, as it holds off the edge's erasure; a soft delete, as a purge erases only what the ledger shows to be ours; and a
 * pair that waits for a person.
 */
export async function pruneRange(tx: Tx, run: number, { from, to }: Range, softDeleted: boolean): Promise<void> {
  const inRange = sql`run = ${run} and seq between ${from} and ${to}`;
  const lasting = softDeleted ? sql`('node', 'end', 'exact', 'semantic')` : sql`('node', 'end')`;
  await tx.execute(sql`delete from ${changes} where ${inRange} and not (${wasCarriedOut} and stage in ${lasting})`);
  await tx.execute(sql`delete from ${keptPairs} where ${inRange} and seq not in (
    select seq from ${reviews} where project = (select project from ${runs} where number = ${run}) and run = ${run})`);
}

/** The last step of pruning a run. It also frees the pairs of earlier runs whose reviews have since moved on. */
export async function markPruned(tx: Tx, run: OldRun): Promise<void> {
  await tx.execute(sql`delete from ${keptPairs} k where run = any(${prunedBefore(run)})
    and not exists (select from ${reviews} r where r.project = ${run.project} and r.run = k.run and r.seq = k.seq)`);
  await tx.delete(changePlaces).where(eq(changePlaces.run, run.number));
  await tx.update(runs).set({ pruned: true }).where(eq(runs.id, run.id));
  const message = "The run is older than RUN_RETENTION_DAYS, so its changes and kept pairs are no longer listed.";
  await noteOnRun(tx, run.id, {}, [{ code: "past_retention", message }]);
}

/** Deletes cache entries that no run has used for this many days, but none that an unfinished run has used. */
export async function pruneCaches(tx: Tx, days: number): Promise<void> {
  const cutoff = sql`least(${ago(days)}, (select min(created_at) from ${runs} where finished_at is null))`;
  for (const cache of [verdicts, embeddings]) {
    await tx.execute(sql`delete from ${cache} where key = any(array(
      select key from ${cache} where used_at < ${cutoff} limit 1000000 for update skip locked))`);
  }
  await tx.execute(sql`delete from ${scanCache} where project not in (
    select project from ${runs} where kind = 'compact' and input ->> 'tier' = '2' and coalesce(finished_at, now()) >= ${ago(days)})`);
}

/** Marks cache entries as used now. It skips locked ones, which someone else is marking or deleting. */
export async function markUsed(tx: Tx, cache: typeof verdicts | typeof embeddings, keys: SQL): Promise<void> {
  await tx.execute(sql`update ${cache} set used_at = now() where key = any(array(
    select key from ${cache} where key = any(array(${keys})) for update skip locked))`);
}

/** Removes the list of projects from the oldest sweep that is due. Its totals stay. False if none is due. */
export async function pruneOldestSweep(tx: Tx, days: number): Promise<boolean> {
  const message = "The sweep is older than RUN_RETENTION_DAYS, so its projects are no longer listed.";
  const [sweep] = await query<{ id: string }>(
    tx,
    sql`update ${sweeps} set pruned = true, warnings = warnings || jsonb_build_object('past_retention', ${message}::text)
      where id = (select id from ${sweeps} s
        where not pruned and finished_at < ${ago(days)} and coalesce(undoable_until, finished_at) < now()
          and not exists (select from ${sweeps} where parent_id = s.id and finished_at is null)
        order by number limit 1 for update skip locked)
      returning id`,
  );
  if (sweep) await tx.delete(sweepMembers).where(eq(sweepMembers.sweep_id, sweep.id));
  return sweep !== undefined;
}
