import type { RunStatus } from "@compactor/contract";
import { and, desc, eq, gte, isNull, type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import { type Paging, type Slice, sliceOf } from "../read/slices.ts";
import { type SweepEnding, sweeps } from "../schema.ts";
import { jsonb } from "../values.ts";

export type { SweepEnding };
export type SweepRow = typeof sweeps.$inferSelect;
export type NewSweep = typeof sweeps.$inferInsert;

/** Undefined if the idempotency key has a sweep already, or the schedule has one that is unfinished. */
export async function insertSweepIfNew(tx: Tx, sweep: NewSweep): Promise<SweepRow | undefined> {
  const [row] = await tx.insert(sweeps).values(sweep).onConflictDoNothing().returning();
  return row;
}

type Lookup = { id: string } | { idempotency_key: string } | { unfinishedOf: string };

export async function findSweep(tx: Tx, by: Lookup): Promise<SweepRow | undefined> {
  const condition =
    "id" in by
      ? eq(sweeps.id, by.id)
      : "idempotency_key" in by
        ? eq(sweeps.idempotency_key, by.idempotency_key)
        : and(eq(sweeps.schedule, by.unfinishedOf), isNull(sweeps.finished_at));
  const [row] = await tx.select().from(sweeps).where(condition);
  return row;
}

export function listUnfinishedSweeps(tx: Tx): Promise<SweepRow[]> {
  return tx.select().from(sweeps).where(isNull(sweeps.finished_at));
}

export interface SweepFilter {
  /** Only sweeps that lie within these projects. */
  within: readonly string[] | "all";
  schedule?: string;
  status?: RunStatus;
  since?: string;
}

/** Newest first. A position is a sweep's id: its number would tell how many sweeps other projects have had. */
export async function listSweeps(tx: Tx, filter: SweepFilter, paging: Paging): Promise<Slice<SweepRow>> {
  const { within, schedule, status, since } = filter;
  const { after, limit } = paging;
  const wanted = and(
    within === "all" ? undefined : liesWithin(within),
    schedule === undefined ? undefined : eq(sweeps.schedule, schedule),
    status && eq(sweeps.status, status),
    since === undefined ? undefined : gte(sweeps.created_at, since),
    after === undefined ? undefined : sql`number < (select number from ${sweeps} where id = ${after}::uuid)`,
  );
  const rows = await tx
    .select()
    .from(sweeps)
    .where(wanted)
    .orderBy(desc(sweeps.number))
    .limit(limit + 1);
  return sliceOf(rows, paging, ({ id }) => id);
}

/** The type is checked because, to PostgreSQL, a list that names a project "all" contains the word `all`. */
const liesWithin = (projects: readonly string[]): SQL =>
  sql`jsonb_typeof(definition -> 'projects') = 'array' and definition -> 'projects' <@ ${jsonb(projects)}`;

export async function beginSweepIfQueued(tx: Tx, id: string): Promise<void> {
  await tx
    .update(sweeps)
    .set({ status: "running" })
    .where(and(eq(sweeps.id, id), eq(sweeps.status, "queued")));
}

/** From now on no project gets its turn. The first ending that is given stands. */
export async function stopSweep(tx: Tx, id: string, ending: SweepEnding): Promise<void> {
  await tx
    .update(sweeps)
    .set({ ending })
    .where(and(eq(sweeps.id, id), isNull(sweeps.ending)));
}

/** Keeps the sweep from being stopped until this transaction ends. False if it already is. */
export async function holdIfNotStopped(tx: Tx, id: string): Promise<boolean> {
  const held = await tx.select({ ending: sweeps.ending }).from(sweeps).where(eq(sweeps.id, id)).for("share");
  return held[0]?.ending === null;
}

/** The request was refused, so the same `Idempotency-Key` may try again. */
export async function freeSweepKey(tx: Tx, id: string): Promise<void> {
  await tx.update(sweeps).set({ idempotency_key: null }).where(eq(sweeps.id, id));
}

export type SweepCount = Pick<SweepRow, "kind" | "status"> & { count: number };

export function countSweeps(tx: Tx): Promise<SweepCount[]> {
  return query(tx, sql`select kind, status, count(*)::float8 as count from ${sweeps} group by kind, status`);
}
