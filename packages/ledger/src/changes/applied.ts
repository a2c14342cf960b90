import type { AppliedChange } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import type { Run } from "../fence.ts";
import { runsOn } from "../fingerprint.ts";
import { changes } from "../schema.ts";
import { integerArray, records, textArray, toInstant } from "../values.ts";
import { plannedColumns, type Range, yetToUndo } from "./outcomes.ts";

/** Newest first. */
export async function readChangesToUndo(tx: Tx, run: Run, range: Range): Promise<AppliedChange[]> {
  return (await readApplied(tx, yetToUndo(run, range))).reverse();
}

/** The merges, still applied, that dropped these edges in the run `since` or a later one. */
export function readMergesOf(
  tx: Tx,
  { edge_table, project }: Run,
  since: number,
  edgeIds: string[],
): Promise<AppliedChange[]> {
  return readApplied(
    tx,
    sql`run = any(${runsOn(edge_table, project, since)}) and survivor_id is not null and stage <> 'end' and edge_id = any(${textArray(edgeIds)})`,
  );
}

/** The merges, still applied, that offered something to these survivors, from the change `first` on. */
export function readMergesInto(
  tx: Tx,
  { edge_table, project }: Run,
  first: AppliedChange,
  survivors: string[],
): Promise<AppliedChange[]> {
  return readApplied(
    tx,
    sql`(run = ${first.run} and seq >= ${first.seq} or run = any(${runsOn(edge_table, project, first.run + 1)}))
      and offered is not null and survivor_id = any(${textArray(survivors)})`,
  );
}

/** In the order in which they were applied. */
async function readApplied(tx: Tx, condition: SQL): Promise<AppliedChange[]> {
  const rows = await query<AppliedChange>(
    tx,
    sql`select run::float8, ${plannedColumns}, applied_at, image is not null as removed, was_merged_into, offered, inherited,
        survivor_retired, ending
      from ${changes} where state = 'applied' and applied_at is not null and ${condition} order by run, seq`,
  );
  return rows.map((row) => ({
    ...row,
    t_invalid: toInstant(row.t_invalid),
    survivor_t_invalid: toInstant(row.survivor_t_invalid),
    applied_at: toInstant(row.applied_at),
  }));
}

/** Stores what the survivors of these merges inherit from them, now that other merges have been undone. */
export async function restateInheritance(tx: Tx, merges: AppliedChange[]): Promise<void> {
  if (merges.length === 0) return;
  await tx.execute(sql`update ${changes} c set offered = v.offered, inherited = v.inherited
    from ${records(merges, "run bigint, seq integer, offered jsonb, inherited jsonb")}
    where ${isAmong(merges)} and c.run = v.run and c.seq = v.seq`);
}

/** A condition that the index of `c` can serve. It may let other changes through, so a join must pick these exactly. */
export function isAmong(positions: { run: number; seq: number }[]): SQL {
  const runs = [...new Set(positions.map(({ run }) => run))];
  return sql`c.run = any(${integerArray(runs)}) and c.seq = any(${integerArray(positions.map(({ seq }) => seq))})`;
}
