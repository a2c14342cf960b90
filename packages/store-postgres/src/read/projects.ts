import type { EdgeCounts, Instant } from "@compactor/contract";
import { followIndexes, type Paging, query, queryOne, type Slice, sliceOf, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { namespacePattern } from "../table/keys.ts";
import { isProjectIndexed } from "../table/project-index.ts";
import { DEFAULT_PROJECT, Row } from "../table/row.ts";

/** The projects that have edges: all of them, or those `among` some names. It reads one index entry for each. */
export async function listProjectNames(
  tx: Tx,
  table: EdgeTable,
  among: readonly string[] | "all",
  paging: Paging,
): Promise<Slice<string>> {
  await followIndexes(tx);
  const candidates = among === "all" && !table.mapped.project ? [DEFAULT_PROJECT] : among;
  const names = await (candidates === "all" ? skipScan(tx, table, paging) : probe(tx, table, candidates, paging));
  return sliceOf(names, paging, (name) => name);
}

async function skipScan(tx: Tx, table: EdgeTable, { after, limit }: Paging): Promise<string[]> {
  const project = Row.of(table, "e").raw("project");
  const isAhead = after === undefined ? sql`${project} is not null` : sql`${project} > ${after}`;
  const first = (condition: SQL): SQL =>
    sql`(select ${project} from ${table.sql} e where ${condition} order by ${project} limit 1)`;
  // Without an index, each step would read the whole table.
  const found = (await isProjectIndexed(tx, table))
    ? sql`select ${first(isAhead)} union all select ${first(sql`${project} > found.key`)} from found where key is not null`
    : sql`select distinct ${project} from ${table.sql} e where ${isAhead} order by 1`;
  const rows = await query<{ name: string }>(
    tx,
    sql`with recursive found (key) as (${found}) select key::text as name from found
      where key::text <> '' and key::text collate "C" ~ ${namespacePattern(table.description)} limit ${limit + 1}`,
  );
  return rows.map(({ name }) => name);
}

async function probe(tx: Tx, table: EdgeTable, among: readonly string[], { after, limit }: Paging): Promise<string[]> {
  const e = Row.of(table, "e");
  const names: string[] = [];
  for (const name of [...new Set(among)].sort()) {
    if (names.length > limit) break;
    if (after !== undefined && name <= after) continue;
    const found = await query(tx, sql`select from ${table.sql} e where ${e.inProject(name)} limit 1`);
    if (found.length > 0) names.push(name);
  }
  return names;
}

export async function hasLiveEdges(tx: Tx, table: EdgeTable, project: string): Promise<boolean> {
  const e = Row.of(table, "e");
  const found = await query(tx, sql`select from ${table.sql} e where ${e.inProject(project)} and ${e.isLive} limit 1`);
  return found.length > 0;
}

const counting = (edges: SQL): SQL =>
  sql`select count(*) filter (where live)::float8 as live, count(*) filter (where not live)::float8 as soft_deleted,
      count(*) filter (where stale)::float8 as stale, count(*) filter (where live and not vector)::float8 as without_embedding
    from (${edges}) edge`;

function edgesIn(table: EdgeTable, projects: string[], staleBefore: Instant | null): SQL {
  const e = Row.of(table, "e");
  return sql`select ${e.project} as project, ${e.isLive} as live, ${e.isStale(staleBefore)} as stale, ${e.hasVector} as vector
    from ${table.sql} e where ${sql.join([...projects.map((project) => e.inProject(project)), sql`false`], sql` or `)}`;
}

export function countEdges(
  tx: Tx,
  table: EdgeTable,
  project: string,
  staleBefore: Instant | null,
): Promise<EdgeCounts> {
  return queryOne<EdgeCounts>(tx, counting(edgesIn(table, [project], staleBefore)));
}

/** The counts of each project in turn; null for one of over `atMost` edges. */
export async function countEdgesIfFew(
  tx: Tx,
  table: EdgeTable,
  projects: string[],
  staleBefore: Instant | null,
  atMost: number,
): Promise<(EdgeCounts | null)[]> {
  await followIndexes(tx);
  const isIndexed = await isProjectIndexed(tx, table);
  const each = projects.map((project) => {
    const edges = isIndexed
      ? edgesIn(table, [project], staleBefore)
      : sql`select * from read_once where project = ${project}`;
    const counts = counting(sql`${edges} limit ${atMost + 1}`);
    return sql`(select to_json(c) from (${counts}) c where live + soft_deleted <= ${atMost})`;
  });
  const row = await queryOne<{ counts: (EdgeCounts | null)[] }>(
    tx,
    sql`with read_once as materialized (${edgesIn(table, isIndexed ? [] : projects, staleBefore)})
      select to_json(array[${sql.join(each, sql`, `)}]::json[]) as counts`,
  );
  return row.counts;
}
