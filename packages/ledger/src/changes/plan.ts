import type { ChangeStage } from "@compactor/contract";
import type { Pair, Period } from "@compactor/rules";
import { eq, type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import { changes, keptPairs } from "../schema.ts";
import { textArray, toInstant } from "../values.ts";
import { insertPairs, pairColumns, rowOfEdges } from "./pair.ts";

/** A retried stage replaces what it planned before. */
export async function discardPlan(tx: Tx, run: number, stages: ChangeStage[]): Promise<void> {
  const isOfStages = sql`run = ${run} and stage = any(${textArray(stages)})`;
  await tx.execute(
    sql`with kept as (delete from ${keptPairs} where ${isOfStages}) delete from ${changes} where ${isOfStages}`,
  );
}

export function planPairs(tx: Tx, run: number, stage: ChangeStage, merges: Pair[]): Promise<void> {
  return insertPairs(tx, changes, run, stage, merges, rowOfEdges);
}

/** Reads the ids of the edges that supersede others in this run, none of which it may drop. */
export async function readPinned(tx: Tx, run: number): Promise<Set<string>> {
  const rows = await query<{ id: string }>(
    tx,
    sql`select survivor_id as id from ${changes} where run = ${run} and stage = 'end'`,
  );
  return new Set(rows.map(({ id }) => id));
}

export async function readDropped(tx: Tx, run: number, stage: ChangeStage): Promise<Set<string>> {
  const rows = await query<{ id: string }>(
    tx,
    sql`select edge_id as id from ${changes} where run = ${run} and stage = ${stage}`,
  );
  return new Set(rows.map(({ id }) => id));
}

/** What the planned exact merges pass on to these survivors in time, in plan order. */
export async function readPlannedPeriods(
  tx: Tx,
  run: number,
  survivors: string[],
): Promise<(Period & { survivor_id: string })[]> {
  const rows = await query<{ survivor_id: string; t_valid: string; t_invalid: string | null }>(
    tx,
    sql`select survivor_id, t_valid, t_invalid from ${changes}
      where run = ${run} and stage = 'exact' and t_valid < coalesce(survivor_t_valid, 'infinity') and interrupted is not true
        and survivor_id in (select unnest(${textArray(survivors)}))
      order by seq`,
  );
  return rows.map((row) => ({ ...row, t_valid: toInstant(row.t_valid), t_invalid: toInstant(row.t_invalid) }));
}

/** Makes the parent's unapplied changes the plan of an apply run. */
export function copyUnapplied(tx: Tx, run: number, parent: number): Promise<void> {
  return copyPlan(tx, run, parent, sql`state = 'planned'`);
}

/** Makes what the parent carried out, or the part that dropped `edgeIds`, the plan of an undo run. */
export function copyApplied(tx: Tx, run: number, parent: number, edgeIds?: string[]): Promise<void> {
  const chosen = edgeIds ? sql`edge_id = any(${textArray(edgeIds)})` : sql`true`;
  return copyPlan(tx, run, parent, sql`state = 'applied' and applied_at is not null and ${chosen}`);
}

async function copyPlan(tx: Tx, run: number, parent: number, condition: SQL): Promise<void> {
  await tx.delete(changes).where(eq(changes.run, run));
  const copied = sql`decided_by, interrupted, excluded, risk, flags, differences, survivor_seq, ${pairColumns}`;
  await tx.execute(sql`insert into ${changes} (run, state, ${copied})
    select ${run}, 'planned', ${copied} from ${changes} where run = ${parent} and ${condition}`);
}

/** Those of the ids that no change of the run drops. */
export async function findIdsNotInPlan(tx: Tx, run: number, ids: string[]): Promise<string[]> {
  const rows = await query<{ id: string }>(
    tx,
    sql`select unnest(${textArray(ids)}) as id
      except select edge_id from ${changes} where run = ${run} and edge_id = any(${textArray(ids)})`,
  );
  return rows.map(({ id }) => id);
}
