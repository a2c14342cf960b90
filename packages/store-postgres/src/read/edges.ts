import type { Edge, ResolvedEdge } from "@compactor/contract";
import {
  changes,
  followIndexes,
  holdsWords,
  mapSlice,
  type Paging,
  query,
  queryPage,
  runsOn,
  type Slice,
  sliceOf,
  type Tx,
} from "@compactor/ledger/sql";
import type { EdgeFilter } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { TOO_DEEP } from "../table/nesting.ts";
import { Row } from "../table/row.ts";
import { edgeJson, type StoredEdge, toEdge } from "./edge-json.ts";

/** A search first looks at this many edges, in id order, for each that it wants. Only then does it scan the project. */
const LOOKAHEAD = 50;

/** Lists edges by id, in the order of the column's own type and collation, so that its index can be used. */
export async function listEdges(tx: Tx, table: EdgeTable, filter: EdgeFilter, paging: Paging): Promise<Slice<Edge>> {
  await followIndexes(tx);
  return firstOf(tx, table, listed(table, filter, paging), paging);
}

/**
 * A common word fills its page from the next few ids. A rare one is found by a scan, as following the index would jump
 * about the table.
 */
export async function searchEdges(tx: Tx, table: EdgeTable, filter: EdgeFilter, paging: Paging): Promise<Slice<Edge>> {
  const e = Row.of(table, "e");
  const all = listed(table, filter, paging);
  const isFound = holdsWords([e.id, ...e.contentFields], filter.search?.words ?? []);
  await tx.execute(sql`savepoint in_order`);
  await followIndexes(tx);
  const next = sql`${all} order by ${e.idColumns} limit ${LOOKAHEAD * (paging.limit + 1)}`;
  const near = await firstOf(tx, table, sql`select * from (${next}) e where ${isFound}`, paging);
  if (near.next !== null) return near;
  // This takes back the planner's settings.
  await tx.execute(sql`rollback to savepoint in_order`);
  return firstOf(tx, table, sql`select * from (${all} and ${isFound} offset 0) e`, paging);
}

function listed(table: EdgeTable, { project, includeDeleted, isExport }: EdgeFilter, { after }: Paging): SQL {
  const e = Row.of(table, "e");
  const id = e.raw("id");
  return sql`select * from ${table.sql} e where ${e.inProject(project)} and ${includeDeleted ? sql`true` : e.isLive}
    and ${after === undefined ? sql`${id} is not null` : e.isAfter(after)}
    and ${isExport ? sql`not ${e.hasTooDeepAttributes}` : sql`true`}`;
}

export async function explainUnexported(tx: Tx, table: EdgeTable, filter: EdgeFilter): Promise<string | undefined> {
  const e = Row.of(table, "e");
  const found = await query<{ id: string; count: number }>(
    tx,
    sql`select left(${e.id}, 80) as id, count(*) over ()::integer as count
      from (${listed(table, { ...filter, isExport: false }, { limit: 0 })}) e where ${e.hasTooDeepAttributes} order by 1 limit 10`,
  );
  const examples = found.map(({ id }) => JSON.stringify(id)).join(", ");
  return found[0] && `Edges left out because their attributes are ${TOO_DEEP}: ${found[0].count}, such as ${examples}.`;
}

async function firstOf(tx: Tx, table: EdgeTable, among: SQL, paging: Paging): Promise<Slice<Edge>> {
  const e = Row.of(table, "e");
  const rows = await queryPage<{ edge: StoredEdge }>(
    tx,
    sql`select ${edgeJson(e)} as edge from (${among} order by ${e.idColumns} limit ${paging.limit + 1}) e`,
  );
  const slice = sliceOf(rows, paging, ({ edge }) => edge.id);
  return mapSlice(slice, ({ edge }) => toEdge(edge));
}

/** Also finds an edge that a merge took out of a table with no `deleted_at`, while the ledger holds its row. */
export async function findEdge(
  tx: Tx,
  table: EdgeTable,
  project: string,
  id: string,
): Promise<ResolvedEdge | undefined> {
  await followIndexes(tx);
  const first = await trace(tx, table, project, id);
  if (!first.edge) return undefined;
  const seen = new Set<string>();
  let last = first;
  while (last.into !== null && !seen.has(last.into)) {
    seen.add(last.into);
    last = await trace(tx, table, project, last.into);
  }
  return { ...first.edge, resolved_id: last !== first && last.edge?.deleted_at === null ? last.edge.id : null };
}

/** An edge, and the one that it merged into. The ledger knows that where the table does not. */
async function trace(
  tx: Tx,
  table: EdgeTable,
  project: string,
  id: string,
): Promise<{ edge?: Edge; into: string | null }> {
  const e = Row.of(table, "e");
  const [row] = await query<{ edge: StoredEdge }>(
    tx,
    sql`select ${edgeJson(e)} as edge from ${table.sql} e where ${e.inProject(project)} and ${e.hasIdIn([id])} limit 1`,
  );
  if (row?.edge.deleted_at === null) return { edge: toEdge(row.edge), into: null };
  if (row?.edge.merged_into) return { edge: toEdge(row.edge), into: row.edge.merged_into };

  const [merge] = await query<{ survivor_id: string; edge: StoredEdge | null }>(
    tx,
    sql`select c.survivor_id,
        case when c.image is not null then ${edgeJson(Row.ofImage(table, sql`c.image`), sql`c.applied_at`)} end as edge
      from ${changes} c
      where c.run = any(${runsOn(table.fingerprint, project)}) and c.edge_id = ${id} and c.state = 'applied'
        and c.survivor_id is not null and c.stage <> 'end' and ${row ? sql`c.applied_at = ${row.edge.deleted_at}::timestamptz` : sql`c.image is not null`}
      order by c.applied_at desc limit 1`,
  );
  const stored = row?.edge ?? merge?.edge;
  const into = merge?.survivor_id ?? null;
  return { edge: stored ? { ...toEdge(stored), merged_into: into } : undefined, into };
}
