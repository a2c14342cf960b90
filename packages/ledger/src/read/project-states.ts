import type { ProjectState } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import type { RunRow, StoredRun } from "../runs.ts";
import { reviews, runs } from "../schema.ts";
import { textArray } from "../values.ts";
import { readRuns } from "./runs.ts";
import { type Paging, type Slice, sliceOf } from "./slices.ts";

/** A dry run with a limit of 0 is an estimate, and has done all that was asked of it. */
export function wasCutShort({ status, input, warnings }: RunRow): boolean {
  const isEstimate = input.dry_run && (input.max_llm_calls === 0 || input.max_cost_usd === 0);
  return status === "succeeded" && "llm_budget_spent" in warnings && !isEstimate;
}

/** The number of the newest run on the edges, or on the nodes, of the project `name`. */
function newestOn(subject: "edges" | "nodes"): SQL {
  // A range in place of equality ties the planner to the project's index.
  return sql`(select number from ${runs} where project >= name and project <= name
    and coalesce(input ->> 'subject', 'edges') = ${sql.raw(`'${subject}'`)} order by project desc, number desc limit 1)`;
}

const newestRuns = sql`${runs} where number in (${newestOn("edges")}, ${newestOn("nodes")})`;

/** For each of the projects, its newest run on edges and its newest on nodes, unless it was forgotten since. */
export function readNewestRuns(tx: Tx, projects: string[]): Promise<StoredRun[]> {
  const numbers = sql`select unnest(array[${newestOn("edges")}, ${newestOn("nodes")}])
    from unnest(${textArray(projects)}) as wanted (name)`;
  return readRuns(
    tx,
    sql`${runs.number} = any(array(${numbers})) and warnings -> 'forgotten' is null`,
    2 * projects.length,
  );
}

const mayHold: Record<ProjectState, SQL> = {
  failed: sql`select true from ${newestRuns} and status = 'failed'`,
  cut_short: sql`select true from ${newestRuns} and warnings -> 'llm_budget_spent' is not null`,
  has_reviews: sql`select true from ${reviews} where project = name`,
};

/** By name, every project that is in the state, and a few that a closer look will rule out. */
export async function listProjectsMaybeIn(
  tx: Tx,
  state: ProjectState,
  among: readonly string[] | "all",
  paging: Paging,
): Promise<Slice<string>> {
  const after = paging.after ?? "";
  // The recursion steps from name to name in the index, and stops when the page is full.
  const names =
    among === "all"
      ? sql`select min(project) from ${runs} where project > ${after}
          union all select (select min(project) from ${runs} where project > name) from names where name is not null`
      : sql`select name collate "C" from unnest(${textArray(among)}) as held (name) where name collate "C" > ${after} order by 1`;
  const rows = await query<{ name: string }>(
    tx,
    sql`with recursive names (name) as materialized (${names})
      select name from names where (${mayHold[state]} limit 1) limit ${paging.limit + 1}`,
  );
  const found = rows.map(({ name }) => name);
  return sliceOf(found, paging, (name) => name);
}

export async function findProjectsWithQueuedReviews(tx: Tx, projects: string[]): Promise<string[]> {
  const rows = await query<{ name: string }>(
    tx,
    sql`select name from unnest(${textArray(projects)}) as wanted (name) where (${mayHold.has_reviews} limit 1)`,
  );
  return rows.map(({ name }) => name);
}
