import type { ChangeStage, ChangeState, Instant, RunKind } from "@compactor/contract";
import { eq, sql } from "drizzle-orm";
import { query, queryOne, type Tx } from "./connection.ts";
import type { RunRow } from "./runs.ts";
import { type Baseline, changes, decisions, keptPairs, runs } from "./schema.ts";
import { toInstant } from "./values.ts";

export async function storeBaseline(tx: Tx, id: string, baseline: Baseline): Promise<void> {
  await tx.update(runs).set({ baseline }).where(eq(runs.id, id));
}

/**
 * What the requester's last run of a kind left in the project. Nothing if that run, or any since, is unfinished, has
 * failed, or did anything but plan and carry out changes.
 */
export async function readBaseline(
  tx: Tx,
  project: string,
  requestedBy: string | null,
  kind: RunKind,
): Promise<string | undefined> {
  const isOwn = sql`requested_by is not distinct from ${requestedBy} and kind = ${kind} and baseline is not null`;
  const stands = sql`status = 'succeeded' and (baseline -> 'isPlan' is null or undoable_until > now())`;
  const [newest] = await query<{ digest: string | null }>(
    tx,
    sql`select case when ${stands} then baseline ->> 'left' end as digest from ${runs}
      where project >= ${project} and project <= ${project}
        and (${isOwn} or status <> 'succeeded' or kind not in ('compact', 'nodes'))
      order by project desc, number desc limit 1`,
  );
  return newest?.digest ?? undefined;
}

/** The clock that gives a run its `as_of`. */
export async function readClock(tx: Tx): Promise<Instant> {
  return toInstant((await queryOne<{ now: string }>(tx, sql`select now()::text`)).now);
}

export interface OwnChange {
  stage: ChangeStage;
  state: ChangeState;
  edge_id: string;
  survivor_id: string | null;
  /** What the survivor took, once the change is carried out. */
  start: Instant | null;
  vector: boolean | null;
}

export function readOwnChanges(tx: Tx, run: number): Promise<OwnChange[]> {
  return query(
    tx,
    sql`select stage, state, edge_id, survivor_id, inherited #>> '{t_valid,to}' as start, inherited -> 'embedding' is not null as vector
      from ${changes} where run = ${run} order by seq`,
  );
}

/** Whether a run's own changes may give the next one something to plan, ask or list. `listed` bounds its kept pairs. */
export async function mayLeadToMore(
  tx: Tx,
  { number, project, input, details }: RunRow,
  listed: number,
): Promise<boolean> {
  const own = sql`${changes} where run = ${number}`;
  const kept = sql`${keptPairs} where run = ${number}`;
  const reworded = sql`${own} and stage = 'semantic'`;
  const isFullest = input.keep === "fullest";
  const { more } = await queryOne<{ more: boolean }>(
    tx,
    sql`select
      -- Decided merges make no chain in one run.
      exists (select unnest(array[edge_id, hash, survivor_id, survivor_hash]) from ${own} intersect
        select unnest(array[keep_id, keep_hash, drop_id, drop_hash]) from ${decisions}
        where project = ${project} and verdict <> 'distinct')
      -- An end rests on the starts of two edges, or of their copies.
      or exists (select from ${own} and inherited -> 't_valid' is not null)
        and exists (select from ${decisions} where project = ${project} and verdict = 'supersedes')
      -- Claude is shown an edge's start.
      or exists (select unnest(array[edge_id, survivor_id]) from ${kept} and stage = 'semantic' and reason <> 'merged_elsewhere'
        intersect select survivor_id from ${reworded} and inherited -> 't_valid' is not null)
      -- Whether two dated edges merge rests on the starts that they inherit, and on the edges that lie between them.
      or exists (select from ${own}) and exists (select from ${kept} and reason in ('may_be_two_events', 'separate_periods'))
      -- Events pair with their nearest in time, and only the newest is scanned.
      or exists (select from ${reworded}) and ${Boolean(details.kept_as_events)}::boolean
      -- Copies that stay are listed beside the newest of them.
      or exists (select survivor_id from ${kept} and stage = 'exact' intersect select edge_id from ${reworded})
      -- An edge that took another in may give way next time; and a list that was cut short proves nothing.
      or exists (select from ${reworded})
        and (${isFullest}::boolean or exists (select from ${kept} group by stage, reason having count(*) >= ${listed}))
      as more`,
  );
  return more;
}
