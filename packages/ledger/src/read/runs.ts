import type { RunKind, RunStatus } from "@compactor/contract";
import { and, desc, eq, isNull, type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import type { StoredRun } from "../runs.ts";
import { audits, changes, keptPairs, runs } from "../schema.ts";
import { textArray } from "../values.ts";
import { type Paging, type Slice, sliceOf } from "./slices.ts";

export interface RunFilter {
  projects: readonly string[] | "all";
  status?: RunStatus;
  kind?: RunKind;
  parent_id?: string;
  schedule?: string;
}

const BY_SCHEDULE = "schedule:";

export const requesterOfSchedule = (name: string): string => BY_SCHEDULE + name;

/**
 * The schedule that started a run. An API key may be named like a schedule, but only a key's runs have a
 * `request_hash`.
 */
export function scheduleOf({ requested_by, request_hash }: StoredRun): string | null {
  return request_hash === null && requested_by?.startsWith(BY_SCHEDULE) ? requested_by.slice(BY_SCHEDULE.length) : null;
}

/** Newest first. A position is a run's id: its number would tell how many runs other projects have had. */
export async function listRuns(
  tx: Tx,
  { projects, status, kind, parent_id, schedule }: RunFilter,
  paging: Paging,
): Promise<Slice<StoredRun>> {
  const { after, limit } = paging;
  const wanted = and(
    sql`true`,
    status && eq(runs.status, status),
    kind && eq(runs.kind, kind),
    parent_id ? eq(runs.parent_id, parent_id) : undefined,
    schedule ? and(eq(runs.requested_by, requesterOfSchedule(schedule)), isNull(runs.request_hash)) : undefined,
    status === "queued" || status === "running" ? isNull(runs.finished_at) : undefined,
    after === undefined ? undefined : sql`${runs.number} < (select number from ${runs} where id = ${after}::uuid)`,
  );
  const found = await readRuns(tx, projects === "all" ? wanted : isNewestOf(projects, limit + 1, wanted), limit + 1);
  return sliceOf(found, paging, ({ id }) => id);
}

/** The newest run of each of the projects that has had one. */
export function readLastRuns(tx: Tx, projects: string[]): Promise<StoredRun[]> {
  return readRuns(tx, isNewestOf(projects, 1), projects.length);
}

/** The projects, in byte order, of whose facts some run still holds a copy. */
export async function listProjectsWithWords(
  tx: Tx,
  among: readonly string[] | "all",
  paging: Paging,
): Promise<Slice<string>> {
  const rows = await query<{ project: string }>(
    tx,
    sql`select distinct project from ${runs} r
      where holds_content and project > ${paging.after ?? ""} and ${among === "all" ? sql`true` : sql`project = any(${textArray(among)})`}
        and coalesce((select true from ${changes} where run = r.number limit 1), (select true from ${keptPairs} where run = r.number limit 1))
      order by project limit ${paging.limit + 1}`,
  );
  const names = rows.map(({ project }) => project);
  return sliceOf(names, paging, (name) => name);
}

/**
 * Selects each project's newest runs. A range in place of `=` makes the planner use the project's index; it would
 * otherwise walk back through all projects' runs.
 */
function isNewestOf(projects: readonly string[], count: number, condition: SQL = sql`true`): SQL {
  return sql`${runs.number} = any(array(
    select newest.number from unnest(${textArray(projects)}) as wanted (name), lateral (
      select number from ${runs} where project >= name and project <= name and ${condition}
      order by project desc, number desc limit ${count}) newest))`;
}

export async function readRuns(tx: Tx, condition: SQL | undefined, limit: number): Promise<StoredRun[]> {
  const rows = await tx
    .select()
    .from(runs)
    .leftJoin(audits, eq(audits.run_id, runs.id))
    .where(condition)
    .orderBy(desc(runs.number))
    .limit(limit);
  return rows.map((row) => ({ ...row.runs, audit: row.audits }));
}
