import type { ChangeStage, ChangeState, Instant, SkipReason } from "@compactor/contract";
import {
  type ChangeToCheck,
  type Ending,
  type InheritedFields,
  type Move,
  type OfferedFields,
  timingOf,
  type Words,
} from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { query, type Tx, write } from "../connection.ts";
import type { Run } from "../fence.ts";
import { changes } from "../schema.ts";
import { integerArray, records, textArray, toInstant } from "../values.ts";

/** Positions in a run's ledger, both ends included. */
export interface Range {
  from: number;
  to: number;
}

/** A fact may be 64 KiB, so a batch of changes also ends with the one whose words take it past this size. */
export const BATCH_BYTES = 8 * 2 ** 20;

const wordBytes = sql.raw(
  ["content", "survivor_content"]
    .map((words) => `coalesce(octet_length(array_to_string(${words}, '')), 0)`)
    .join(" + "),
);

/** The start of the range, or with `backward` its end, up to the change that fills a batch. */
export async function shortenRange(tx: Tx, run: number, range: Range, backward = false): Promise<Range> {
  const order = backward ? sql`seq desc` : sql`seq`;
  const [last] = await query<{ seq: number }>(
    tx,
    sql`select seq from (
        select seq, sum(${wordBytes}) over (order by ${order} rows unbounded preceding) as total
        from ${changes} where run = ${run} and seq between ${range.from} and ${range.to}
      ) sized where total > ${BATCH_BYTES} limit 1`,
  );
  if (!last) return range;
  return backward ? { from: last.seq, to: range.to } : { from: range.from, to: last.seq };
}

/** The changes of one stage that are in one state. */
export interface Tally extends Range {
  stage: ChangeStage;
  state: ChangeState;
  count: number;
}

/**
 * Counts a run's changes by stage and state, in plan order. Every count of a run comes from here, so no retry counts
 * twice.
 */
export function tallyChanges(tx: Tx, run: number): Promise<Tally[]> {
  return query<Tally>(
    tx,
    sql`select stage, state, count(*)::integer as count, min(seq) as "from", max(seq) as "to"
      from ${changes} where run = ${run} group by stage, state order by min(seq)`,
  );
}

export const plannedIn = (run: number, { from, to }: Range): SQL =>
  sql`run = ${run} and seq between ${from} and ${to} and state = 'planned'`;

/** The parent's changes that an undo run has yet to revert. */
export const yetToUndo = ({ number, ancestors }: Run, range: Range): SQL =>
  sql`run = ${ancestors[0]} and seq between ${range.from} and ${range.to}
    and seq in (select seq from ${changes} where ${plannedIn(number, range)})`;

export const decidedBy: SQL = sql`coalesce(decided_by, case when stage in ('semantic', 'node') then 'claude' else 'rule' end)`;

/** Restates `beginningOf`, for the survivor as planned. */
export const endsAt: SQL = sql`case when stage = 'end' then coalesce(survivor_t_valid, survivor_created_at) end`;

export const plannedColumns: SQL = sql`seq, stage, edge_id, hash, t_invalid, survivor_id, survivor_hash, survivor_t_invalid,
  interrupted, ${decidedBy} as decided_by, ${endsAt} as ends_at`;

export async function readPlannedChanges(tx: Tx, run: number, range: Range): Promise<ChangeToCheck[]> {
  const rows = await query<Omit<ChangeToCheck, "timing"> & Words>(
    tx,
    sql`select ${plannedColumns}, t_valid, survivor_t_valid,
        content[1] as source, content[2] as relation, content[3] as target, content[4] as fact
      from ${changes} where ${plannedIn(run, range)} order by seq`,
  );
  return rows.map((row) => ({
    run,
    seq: row.seq,
    stage: row.stage,
    decided_by: row.decided_by,
    interrupted: row.interrupted,
    edge_id: row.edge_id,
    hash: row.hash,
    survivor_id: row.survivor_id,
    survivor_hash: row.survivor_hash,
    timing: row.stage === "exact" || row.stage === "semantic" ? timingOf(row) : "other",
    ends_at: toInstant(row.ends_at),
    t_valid: toInstant(row.t_valid),
    t_invalid: toInstant(row.t_invalid),
    survivor_t_valid: toInstant(row.survivor_t_valid),
    survivor_t_invalid: toInstant(row.survivor_t_invalid),
  }));
}

/** Both sides of each planned merge or end between differing words. */
export function readPlannedWords(tx: Tx, run: number, range: Range): Promise<(Words & { hash: string })[]> {
  return query(
    tx,
    sql`select side.hash, words[1] as source, words[2] as relation, words[3] as target, words[4] as fact
      from ${changes} c, lateral (values (c.hash, content), (survivor_hash, survivor_content)) side (hash, words)
      where ${plannedIn(run, range)} and stage in ('exact', 'semantic', 'end') and survivor_content is not null`,
  );
}

export interface Outcome {
  seq: number;
  state: ChangeState;
  skip_reason?: SkipReason;
  was_merged_into?: string;
  offered?: OfferedFields;
  inherited?: InheritedFields;
  survivor_retired?: boolean;
  ending?: Ending;
  move?: Move;
}

/** Records what became of changes, in the same transaction that carried them out. */
export async function recordOutcomes(
  tx: Tx,
  run: number,
  range: Range,
  outcomes: Outcome[],
  appliedAt?: Instant,
): Promise<void> {
  if (outcomes.length === 0) return;
  await tx.execute(sql`update ${changes} c
    set state = v.state, skip_reason = v.skip_reason, was_merged_into = v.was_merged_into, offered = v.offered, inherited = v.inherited,
      survivor_retired = v.survivor_retired, ending = v.ending, move = v.move,
      applied_at = case when v.state = 'applied' then coalesce(${appliedAt ?? null}::timestamptz, now()) end
    from ${records(outcomes, "seq integer, state text, skip_reason text, was_merged_into text, offered jsonb, inherited jsonb, survivor_retired boolean, ending jsonb, move jsonb")}
    where c.run = ${run} and c.seq between ${range.from} and ${range.to} and c.seq = v.seq`);
}

export function skipRange(tx: Tx, run: number, range: Range, reason: SkipReason): Promise<number> {
  return skipWhere(tx, plannedIn(run, range), reason);
}

export function skipExcluded(tx: Tx, run: number, edgeIds: string[] = []): Promise<number> {
  return skipWhere(
    tx,
    sql`run = ${run} and state = 'planned' and (excluded or edge_id = any(${textArray(edgeIds)}))`,
    "excluded",
  );
}

export function skipCascading(tx: Tx, run: number, stages: ChangeStage[]): Promise<number> {
  return skipWhere(tx, sql`run = ${run} and state = 'planned' and stage = any(${textArray(stages)})`, "would_cascade");
}

/** In an undo, skips the changes that erased an edge. Those that merged one depend on their survivor. */
export function skipErasures(tx: Tx, run: number, reason: SkipReason): Promise<number> {
  return skipWhere(tx, sql`run = ${run} and state = 'planned' and survivor_id is null`, reason);
}

function skipWhere(tx: Tx, condition: SQL, reason: SkipReason): Promise<number> {
  return write(tx, sql`update ${changes} set state = 'skipped', skip_reason = ${reason} where ${condition}`);
}

/** Puts the changes that a constraint refused back in the plan, if there are fewer than `bound`. Returns how many. */
export function replanRefused(tx: Tx, run: number, { from, to }: Range, bound: number): Promise<number> {
  const isRefused = sql`run = ${run} and seq between ${from} and ${to} and skip_reason = 'constraint'`;
  return write(
    tx,
    sql`update ${changes} set state = 'planned', skip_reason = null
      where ${isRefused} and (select count(*) from ${changes} where ${isRefused}) < ${bound}`,
  );
}

/** Copies the states of a run's changes to the runs that its plan was copied from. */
export async function reportToAncestors(
  tx: Tx,
  run: number,
  ancestors: number[],
  states: ChangeState[],
  { from, to }: Range = { from: 0, to: 2 ** 31 - 1 },
): Promise<void> {
  if (ancestors.length === 0) return;
  await tx.execute(sql`update ${changes} p set state = c.state, skip_reason = c.skip_reason from ${changes} c
    where c.run = ${run} and c.seq between ${from} and ${to} and c.state = any(${textArray(states)})
      and p.run = any(${integerArray(ancestors)}) and p.seq between ${from} and ${to} and p.seq = c.seq and p.state <> c.state`);
}
