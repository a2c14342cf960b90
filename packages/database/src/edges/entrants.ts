import type { EdgeSummary } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { query, queryOne, type Tx } from "../connection.ts";
import { changes } from "../schema.ts";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import { toInstant } from "../values.ts";

/** An edge that may yet merge: live, not stale, and not planned away as a copy. */
export interface Entrant extends EdgeSummary {
  hash: string;
  match: string;
}

export function isEntrant({ project, run, policy }: Scope, e: Row): SQL {
  return sql`${e.inProject(project)} and ${e.isLive} and ${e.isWhole} and not ${e.isStale(policy.staleBefore)}
    and not exists (select from ${changes} c where c.run = ${run} and c.stage = 'exact' and c.edge_id = ${e.id})`;
}

/** Equal for two edges that may be compared. */
export function groupOf(e: Row, sameNodes: boolean): SQL {
  const [source, , target] = e.contentFields;
  return sameNodes
    ? sql`array[least(${source}, ${target}), greatest(${source}, ${target}), ${e.match}]::text`
    : e.match;
}

/** Those of the ids that are entrants, newest first. */
export async function readEntrants(tx: Tx, scope: Scope, ids: string[]): Promise<Entrant[]> {
  if (ids.length === 0) return [];
  const e = Row.of(scope.table, "e");
  const [source, relation, target, fact] = e.contentFields;
  const entrants = await query<Entrant>(
    tx,
    sql`select ${e.id} as id, ${source} as source, ${relation} as relation, ${target} as target, ${fact} as fact,
        ${e.time("t_valid")} as t_valid, ${e.end} as t_invalid, ${e.time("created_at")} as created_at,
        ${e.hash} as hash, ${e.match} as match
      from ${scope.table.sql} e where ${isEntrant(scope, e)} and ${e.hasIdIn(ids)} order by ${e.newestFirst}`,
  );
  for (const entrant of entrants) {
    entrant.t_valid = toInstant(entrant.t_valid);
    entrant.t_invalid = toInstant(entrant.t_invalid);
    entrant.created_at = toInstant(entrant.created_at);
  }
  return entrants;
}

/** The ids of the entrants that share their two nodes with another, group by group. */
export async function readSameNodeGroups(tx: Tx, scope: Scope): Promise<string[][]> {
  const e = Row.of(scope.table, "e");
  const groups = await query<{ ids: string[] }>(
    tx,
    sql`select array_agg(${e.id}) as ids from ${scope.table.sql} e where ${isEntrant(scope, e)}
      group by ${groupOf(e, true)} having count(*) > 1`,
  );
  return groups.map(({ ids }) => ids);
}

export interface Census {
  edges: number;
  live: number;
  unsetEnds: number;
}

export function takeCensus(tx: Tx, { table, project }: Scope): Promise<Census> {
  const e = Row.of(table, "e");
  return queryOne<Census>(
    tx,
    sql`select count(*)::float8 as edges, count(*) filter (where ${e.isLive})::float8 as live,
        count(*) filter (where ${e.hasUnsetEnd})::float8 as "unsetEnds"
      from ${table.sql} e where ${e.inProject(project)}`,
  );
}
