import { changes, keptEvents, list, query, queryEach, type Tx, toInstant } from "@compactor/ledger/sql";
import type { Edge } from "@compactor/rules";
import { SpilledTexts } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";

/** An edge that may yet merge: live, not stale, and not planned away as a copy or planned to end. */
export function isMergeable({ project, run, policy }: Scope, e: Row): SQL {
  return sql`${e.inProject(project)} and ${e.isLive} and ${e.isWhole} and not ${e.isStale(policy.staleBefore)}
    and not exists (select from ${changes} c where c.run = ${run} and c.stage in ('exact', 'end') and c.edge_id = ${e.id})`;
}

/** Of the copies that were kept as events, tier 2 scans only the newest. */
export function isScanned(scope: Scope, e: Row): SQL {
  return sql`${isMergeable(scope, e)}
    and not exists (select from ${keptEvents} k where k.run = ${scope.run} and k.edge_id = ${e.id} and k.edge_id <> k.newest_id)`;
}

/** An expression that is equal for two edges whose vectors may be compared. */
export function groupOf(e: Row, sameNodes: boolean): SQL {
  const [source, , target] = e.contentFields;
  return sameNodes
    ? sql`array[least(${source}, ${target}), greatest(${source}, ${target}), ${e.match}]::text`
    : e.match;
}

/** Those of the ids that are mergeable edges, newest first. */
export async function readMergeable(tx: Tx, scope: Scope, ids: string[]): Promise<Edge[]> {
  return ids.length === 0
    ? []
    : readEdgesWhere(tx, scope.table, (e) => sql`${isMergeable(scope, e)} and ${e.hasIdIn(ids)}`);
}

/** Reads edges by id, whether they are live or not. */
export async function readEdges(tx: Tx, table: EdgeTable, project: string, ids: string[]): Promise<Edge[]> {
  return ids.length === 0 ? [] : readEdgesWhere(tx, table, (e) => sql`${e.inProject(project)} and ${e.hasIdIn(ids)}`);
}

/** The mergeable edges with the same words as one of these edges. */
export async function readCopiesOf(tx: Tx, scope: Scope, ids: string[]): Promise<Edge[]> {
  if (ids.length === 0) return [];
  const o = Row.of(scope.table, "o");
  const originals = sql`select ${list(o.contentFields)} from ${scope.table.sql} o
    where ${o.inProject(scope.project)} and ${o.hasIdIn(ids)}`;
  return readEdgesWhere(
    tx,
    scope.table,
    (e) => sql`${isMergeable(scope, e)} and (${list(e.contentFields)}) in (${originals})`,
  );
}

/** An edge's id, words and traits. */
export function statementColumns(e: Row): SQL {
  const [source, relation, target, fact] = e.contentFields;
  return sql`${e.id} as id, coalesce(${source}, '') as source, ${relation} as relation, coalesce(${target}, '') as target,
    ${fact} as fact, ${e.traits} as traits`;
}

async function readEdgesWhere(tx: Tx, table: EdgeTable, condition: (e: Row) => SQL): Promise<Edge[]> {
  const e = Row.of(table, "e");
  const readTraits = traitsReader(table);
  const texts = new SpilledTexts();
  const edges: Edge[] = [];
  await queryEach<Omit<Edge, "traits"> & { traits: string }>(
    tx,
    sql`select ${statementColumns(e)}, ${e.start} as t_valid, ${e.end} as t_invalid, ${e.time("created_at")} as created_at,
        ${e.hash} as hash, ${e.isLive} as live
      from ${table.sql} e where ${condition(e)} order by ${e.newestFirst}`,
    (row) => {
      const edge = {
        ...row,
        t_valid: toInstant(row.t_valid),
        t_invalid: toInstant(row.t_invalid),
        created_at: toInstant(row.created_at),
        traits: readTraits(row.traits),
      };
      edges.push(texts.addEdge(edge));
    },
  );
  return edges;
}

/** The ids of the scanned edges that share their two nodes and agree in their fields, group by group. */
export async function readSameNodeGroups(tx: Tx, scope: Scope, withEmptyNodes: boolean): Promise<string[][]> {
  if (!scope.table.mapped.source) return [];
  const e = Row.of(scope.table, "e");
  const readTraits = traitsReader(scope.table);
  const [source, , target] = e.contentFields;
  const groups = await query<{ ids: string[]; traits: string[] }>(
    tx,
    sql`select array_agg(${e.id}) as ids, array_agg(${e.traits}) as traits from ${scope.table.sql} e
      where ${isScanned(scope, e)} and ${withEmptyNodes ? sql`true` : sql`${source} <> '' and ${target} <> ''`}
      group by ${groupOf(e, true)} having count(*) > 1`,
  );
  return groups.flatMap(({ ids, traits }) => {
    const keys = traits.map((text) => scope.policy.fields.groupOf(readTraits(text)));
    const byKey = new Map<string | undefined, string[]>(keys.map((key) => [key, []]));
    for (const [place, id] of ids.entries()) byKey.get(keys[place])?.push(id);
    return [...byKey.values()];
  });
}
