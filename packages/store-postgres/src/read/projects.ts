import type { EdgeCounts, Instant } from "@compactor/contract";
import { followIndexes, type Paging, query, queryOne, type Slice, sliceOf, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { isIn, namespacePattern } from "../table/keys.ts";
import { isProjectIndexed } from "../table/project-index.ts";
import { DEFAULT_PROJECT, Row } from "../table/row.ts";
import { keyOfName, type Slot } from "../table/slot.ts";

/** The projects that have edges: all of them, or those `among` some names. It reads one index entry for each. */
export async function listProjectNames(
  tx: Tx,
  table: EdgeTable,
  among: readonly string[] | "all",
  paging: Paging,
): Promise<Slice<string>> {
  await followIndexes(tx);
  const { project } = table.mapped;
  const names =
    among === "all" && project
      ? await listAll(tx, table, project, paging)
      : await probe(tx, table, among === "all" ? [DEFAULT_PROJECT] : among, paging);
  return sliceOf(names, paging, (name) => name);
}

/** Names that share a key of the index come together, the key's own first. */
async function listAll(tx: Tx, table: EdgeTable, project: Slot, { after, limit }: Paging): Promise<string[]> {
  const { sharedKey } = project;
  if (!sharedKey) return skipScan(tx, table, project, { after, limit });
  const lastKey = after && keyOfName(after, sharedKey);
  const keys = await skipScan(tx, table, sharedKey.slot, { after: lastKey, limit });
  const ambiguous = new RegExp(sharedKey.ambiguous);
  // The page before may have ended between the two names of a key.
  if (after !== undefined && after === lastKey && ambiguous.test(after)) keys.unshift(after);
  const shared = keys.filter((key) => ambiguous.test(key));
  if (shared.length === 0) return keys;
  const e = Row.of(table, "e");
  const rows = await query<{ name: string }>(
    tx,
    sql`select distinct ${e.project} as name from ${table.sql} e where ${isIn(e.column, sharedKey.slot, shared)}`,
  );
  const names = rows.map(({ name }) => name).sort((one, other) => one.length - other.length);
  const namesOf = (key: string): string[] =>
    names.filter((name) => keyOfName(name, sharedKey) === key && name !== after);
  return keys.flatMap((key) => (ambiguous.test(key) ? namesOf(key) : key));
}

async function skipScan(tx: Tx, table: EdgeTable, key: Slot, { after, limit }: Paging): Promise<string[]> {
  const project = Row.of(table, "e").column(key);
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
