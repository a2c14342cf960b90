import { OUTCOMES, type Outcome, type Outcomes, type RunDetails, type StageCounts } from "@compactor/contract";
import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { query, queryOne, type Tx } from "../connection.ts";
import { audits, runs, sweepMembers, sweeps } from "../schema.ts";
import type { SweepEnding, SweepRow } from "./sweeps.ts";

export interface SweepTotals extends Pick<SweepRow, "details" | "warnings"> {
  outcomes: Outcomes;
  result: StageCounts;
}

/** A sweep that has ended keeps its totals, so that a list of sweeps need not read all their runs. */
export async function readSweepTotals(tx: Tx, sweep: SweepRow): Promise<SweepTotals> {
  const { outcomes, result, details, warnings } = sweep;
  if (outcomes && result) return { outcomes, result, details, warnings };
  return {
    outcomes: await countOutcomes(tx, sweep),
    result: await sumResults(tx, sweep),
    details: await sumDetails(tx, sweep),
    warnings: await gatherWarnings(tx, sweep),
  };
}

/** No member may be waiting or under way. */
export async function endSweepIfUnfinished(tx: Tx, sweep: SweepRow, { status, error }: SweepEnding): Promise<void> {
  const totals = await readSweepTotals(tx, sweep);
  // Forgetting a project closes its runs' windows, which must not close the sweep's.
  const undoable_until = sql`(select min(undoable_until) from ${runs}
    where sweep_id = ${sweep.id} and warnings -> 'forgotten' is null)`;
  await tx
    .update(sweeps)
    .set({ ...totals, status, error, finished_at: sql`now()`, undoable_until })
    .where(and(eq(sweeps.id, sweep.id), isNull(sweeps.finished_at)));
}

async function countOutcomes(tx: Tx, { id }: SweepRow): Promise<Outcomes> {
  const rows = await query<{ outcome: Outcome; count: number }>(
    tx,
    sql`select outcome, count(*)::integer as count from ${sweepMembers} where sweep_id = ${id} group by outcome`,
  );
  const countOf = (outcome: Outcome): number => rows.find((row) => row.outcome === outcome)?.count ?? 0;
  return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, countOf(outcome)])) as Outcomes;
}

function sumResults(tx: Tx, { id }: SweepRow): Promise<StageCounts> {
  const sum = (name: keyof StageCounts): SQL =>
    sql`coalesce(sum(${audits[name]}), 0)::float8 as ${sql.identifier(name)}`;
  return queryOne(
    tx,
    sql`select ${sum("exact_deduped")}, ${sum("stale_gc")}, ${sum("semantic_merged")}
      from ${runs} join ${audits} on ${audits.run_id} = ${runs.id} where sweep_id = ${id}`,
  );
}

/** Sums each number, also within an object such as `estimate`. A cost that is null in one run is null in the sum. */
async function sumDetails(tx: Tx, { id, kind }: SweepRow): Promise<Partial<RunDetails>> {
  // A project's edges are counted once, although its run on nodes has read them too.
  const counted =
    kind === "compact"
      ? sql`case kind when 'nodes' then details - 'edges_scanned' - 'live_edges' else details end`
      : sql`details`;
  const rows = await query<{ name: string; part: string | null; total: number | null; text: string | null }>(
    tx,
    sql`select name, part,
        case when bool_and(type = 'number') then sum(case type when 'number' then value::numeric end)::float8 end as total,
        max(value #>> '{}') filter (where type = 'string') as text
      from (select whole.key as name, inside.key as part, coalesce(inside.value, whole.value) as value
        from ${runs} cross join jsonb_each(${counted}) whole
          left join jsonb_each(case jsonb_typeof(whole.value) when 'object' then whole.value end) inside on true
        where sweep_id = ${id}) found, jsonb_typeof(value) as type
      where type in ('number', 'null', 'string') group by name, part`,
  );
  const details: Record<string, unknown> = {};
  for (const { name, part, total, text } of rows) {
    details[name] = part === null ? (text ?? total) : { ...(details[name] as object), [part]: total };
  }
  return details;
}

/** For each code, how many projects have the warning, and its words in the first of them. */
async function gatherWarnings(tx: Tx, { id }: SweepRow): Promise<Record<string, string>> {
  const rows = await query<{ code: string; count: number; first: [project: string, message: string] }>(
    tx,
    sql`select key as code, count(distinct project)::integer as count, min(array[project, value]) as first
      from ${runs}, jsonb_each_text(warnings) where sweep_id = ${id} group by key`,
  );
  return Object.fromEntries(
    rows.map(({ code, count, first: [project, message] }) => {
      const others = count === 1 ? "" : ` (and ${count - 1} more)`;
      return [code, `In project ${JSON.stringify(project)}${others}: ${message}`];
    }),
  );
}
