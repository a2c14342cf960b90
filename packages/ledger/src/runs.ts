import type { FinalStatus, Notice, RunDetails } from "@compactor/contract";
import type { FieldCounts } from "@compactor/rules";
import { and, eq, isNull, lt, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { audits, runs } from "./schema.ts";
import { jsonb } from "./values.ts";

export type RunRow = typeof runs.$inferSelect;
export type NewRun = typeof runs.$inferInsert;
export type AuditRow = typeof audits.$inferSelect;

/** A run has an audit exactly when it has finished. */
export interface StoredRun extends RunRow {
  audit: AuditRow | null;
}

/** Undefined if the project has an unfinished run, or the idempotency key or workflow already has a run. */
export async function insertRunIfProjectIsFree(tx: Tx, run: NewRun): Promise<RunRow | undefined> {
  const [row] = await tx.insert(runs).values(run).onConflictDoNothing().returning();
  return row;
}

type Lookup = { id: string } | { idempotency_key: string } | { workflow_run_id: string } | { unfinishedIn: string };

export async function findRun(tx: Tx, by: Lookup): Promise<StoredRun | undefined> {
  const condition =
    "id" in by
      ? eq(runs.id, by.id)
      : "idempotency_key" in by
        ? eq(runs.idempotency_key, by.idempotency_key)
        : "workflow_run_id" in by
          ? eq(runs.workflow_run_id, by.workflow_run_id)
          : and(eq(runs.project, by.unfinishedIn), isNull(runs.finished_at));
  const [row] = await tx.select().from(runs).leftJoin(audits, eq(audits.run_id, runs.id)).where(condition);
  return row && { ...row.runs, audit: row.audits };
}

export function listUnfinishedRuns(tx: Tx): Promise<RunRow[]> {
  return tx.select().from(runs).where(isNull(runs.finished_at));
}

/** Marks a queued run as running, and fixes its `as_of`. A run that is carried out in process has no workflow. */
export async function beginIfQueued(tx: Tx, id: string, workflowRunId: string | null): Promise<void> {
  await tx
    .update(runs)
    .set({ status: "running", workflow_run_id: workflowRunId, as_of: sql`now()` })
    .where(and(eq(runs.id, id), eq(runs.status, "queued")));
}

/**
 * Fences out every earlier attempt, having waited for any transaction of theirs that holds the run. With `from`, only
 * if the run is still at that fence.
 */
export async function claimIfLatest(tx: Tx, id: string, fence: number, from?: number): Promise<RunRow | undefined> {
  const isDue = from === undefined ? lt(runs.fence, fence) : eq(runs.fence, from);
  const [row] = await tx
    .update(runs)
    .set({ fence })
    .where(and(eq(runs.id, id), isDue, isNull(runs.finished_at)))
    .returning();
  return row;
}

/** Keeps the run from finishing or changing hands until this transaction ends. False if it already has. */
export async function holdIfClaimed(tx: Tx, { id, fence }: Pick<RunRow, "id" | "fence">): Promise<boolean> {
  const held = await tx
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.id, id), eq(runs.fence, fence), isNull(runs.finished_at)))
    .for("no key update");
  return held.length > 0;
}

export async function noteOnRun(
  tx: Tx,
  id: string,
  details: Partial<RunDetails>,
  notices: Notice[] = [],
): Promise<void> {
  const warnings = Object.fromEntries(notices.map(({ code, message }) => [code, message]));
  await tx
    .update(runs)
    .set({ details: sql`details || ${jsonb(details)}`, warnings: sql`warnings || ${jsonb(warnings)}` })
    .where(eq(runs.id, id));
}

/**
 * A retried stage replaces its own counts. The run's are the sums of its stages' merges, but the larger of their counts
 * of kept edges, as the copies that the exact stage keeps are among those that tier 2 does not compare.
 */
export async function noteFieldCounts(tx: Tx, id: string, stage: string, counts: FieldCounts): Promise<void> {
  const stages = sql`(field_counts || ${jsonb({ [stage]: counts })})`;
  const total = (name: string, combine: "sum" | "max") => sql`jsonb_build_object(${name}::text, (
    select coalesce(jsonb_object_agg(key, total), '{}') from (
      select f.key, ${sql.raw(combine)}(f.value::bigint) as total
      from jsonb_each(${stages}) s, jsonb_each(s.value -> ${name}::text) f group by f.key) totals))`;
  await tx
    .update(runs)
    .set({
      field_counts: stages,
      details: sql`details || ${total("kept_by_field", "max")} || ${total("differing_fields", "sum")}`,
    })
    .where(eq(runs.id, id));
}

export interface Ending {
  status: FinalStatus;
  error?: Notice;
  /** End the run only if no workflow has begun it. */
  onlyIfQueued?: boolean;
  /** End the run only if no later attempt has taken it over. */
  onlyAtFence?: number;
  /** The request was refused, so the same `Idempotency-Key` may try again. */
  freeIdempotencyKey?: boolean;
}

/** Ends the run and frees its project. Undefined if it had ended already. */
export async function endIfUnfinished(
  tx: Tx,
  id: string,
  ending: Ending,
  windowDays: number,
): Promise<RunRow | undefined> {
  const [row] = await tx
    .update(runs)
    .set({
      status: ending.status,
      error: ending.error,
      idempotency_key: ending.freeIdempotencyKey ? null : undefined,
      finished_at: sql`now()`,
      undoable_until: sql`now() + ${windowDays}::float8 * interval '24 hours'`,
    })
    .where(
      and(
        eq(runs.id, id),
        isNull(runs.finished_at),
        ending.onlyIfQueued ? eq(runs.status, "queued") : undefined,
        ending.onlyAtFence === undefined ? undefined : eq(runs.fence, ending.onlyAtFence),
      ),
    )
    .returning();
  return row;
}
