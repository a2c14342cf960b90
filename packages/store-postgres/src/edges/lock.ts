import {
  changes,
  DatabaseError,
  isAmong,
  list,
  query,
  records,
  refusal,
  type Tx,
  toInstant,
  withoutData,
} from "@compactor/ledger/sql";
import type { AppliedChange, ChangeRef, LockedEdge, Locks } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import { type EdgeTable, isAsOpened } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";

/**
 * Locks the table against changes to its definition, before any edge is locked. From then on the transaction gives up
 * on any lock well before PostgreSQL would look for a deadlock, and might choose the user's writer to fail.
 */
export async function enterTable(tx: Tx, { table }: Scope): Promise<void> {
  const neighbours = [...table.neighbours.byOid.values()].flatMap(({ name, flaw }) => (flaw ? [] : sql.raw(name)));
  try {
    await tx.execute(sql`lock table ${list([table.sql, ...neighbours])} in row exclusive mode`);
  } catch (error) {
    const cause = withoutData(error);
    const isHeld = cause instanceof DatabaseError && cause.isLockWait;
    throw isHeld ? new DatabaseError("TABLE_LOCKED", `Another transaction has locked ${table.name}.`) : cause;
  }
  // A column or a foreign key that was added since would be lost on a delete. The retry opens the table anew.
  if (!table.isBuiltIn && !(await isAsOpened(tx, table))) {
    throw new DatabaseError("TABLE_CHANGED", `The definition of ${table.name} has changed.`);
  }
  await tx.execute(sql`set local lock_timeout = '100ms'`);
}

export async function lockEdgesWithoutWaiting(tx: Tx, { table, project }: Scope, ids: Set<string>): Promise<Locks> {
  const e = Row.of(table, "e");
  const among = (wanted: string[]): SQL =>
    sql`from ${table.sql} e where ${e.inProject(project)} and ${e.hasIdIn(wanted)}`;
  // SKIP LOCKED: waiting could deadlock the user's writer.
  const locked = await readLocked(tx, table, sql`select ${lockedColumns(e)} ${among([...ids])} for update skip locked`);
  const edges = new Map(locked.map((edge) => [edge.id, edge]));
  if (edges.size < locked.length) throw refusal("Two rows share an id.");
  const absent = edges.size === ids.size ? [] : [...ids].filter((id) => !edges.has(id));
  const busy = absent.length === 0 ? [] : await query<{ id: string }>(tx, sql`select ${e.id} as id ${among(absent)}`);
  return { edges, busy: new Set(busy.map(({ id }) => id)) };
}

/** The rows that these merges took out of the table. */
export async function readRemovedEdges(tx: Tx, { table }: Scope, merges: AppliedChange[]): Promise<LockedEdge[]> {
  if (merges.length === 0) return [];
  return readLocked(
    tx,
    table,
    sql`select ${lockedColumns(Row.ofImage(table, sql`c.image`))}
      from ${changes} c join ${records(merges, "run bigint, seq integer")} on c.run = v.run and c.seq = v.seq
      where ${isAmong(merges)}`,
  );
}

function lockedColumns(e: Row): SQL {
  return sql`${e.id} as id, ${e.hash} as hash, ${e.traits} as traits, ${e.time("created_at")} as created_at, ${e.time("t_valid")} as t_valid, ${e.end} as t_invalid,
    ${e.time("deleted_at")} as deleted_at, ${e.text("merged_into")} as merged_into, ${e.sources} as provenance,
    case when ${e.hasVector} then 'own' when ${e.raw("embedding")} is null then 'none' else 'empty' end as embedding`;
}

async function readLocked(tx: Tx, table: EdgeTable, statement: SQL): Promise<LockedEdge[]> {
  const readTraits = traitsReader(table);
  const edges = await query<LockedEdge>(tx, statement);
  for (const edge of edges) {
    edge.traits = readTraits(String(edge.traits));
    edge.created_at = toInstant(edge.created_at);
    edge.t_valid = toInstant(edge.t_valid);
    edge.t_invalid = toInstant(edge.t_invalid);
    edge.deleted_at = toInstant(edge.deleted_at);
  }
  return edges;
}

/** The vector of the edge that a `ChangeRef`, given as JSON, names: from the ledger if its row left the table. */
export function vectorOf({ table, project }: Scope, donor: SQL): SQL {
  const image = Row.ofImage(table, sql`i.image`);
  const d = Row.of(table, "d");
  return sql`coalesce(
    (select ${image.raw("embedding")} from ${changes} i
      where i.run = (${donor} ->> 'run')::bigint and i.seq = (${donor} ->> 'seq')::integer),
    (select ${d.raw("embedding")} from ${table.sql} d where ${d.inProject(project)} and ${d.hasId(sql`${donor} ->> 'edge_id'`)}))`;
}

/** Returns the merges whose survivor still has the vector that it inherited from them. */
export async function findVectorsAsGiven(
  tx: Tx,
  scope: Scope,
  merges: AppliedChange[],
  onward: Map<string, ChangeRef>,
): Promise<AppliedChange[]> {
  if (merges.length === 0) return [];
  const pairs = merges.map((donor, place) => ({
    place,
    donor,
    survivor: onward.get(String(donor.survivor_id)) ?? { edge_id: donor.survivor_id },
  }));
  const rows = await query<{ place: number }>(
    tx,
    sql`select place from ${records(pairs, "place integer, donor jsonb, survivor jsonb")}
      where ${vectorOf(scope, sql`v.donor`)}::text = ${vectorOf(scope, sql`v.survivor`)}::text`,
  );
  return rows.flatMap(({ place }) => merges[place] ?? []);
}
