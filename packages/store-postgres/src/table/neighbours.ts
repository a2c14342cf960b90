import { queryOne, type Tx } from "@compactor/ledger/sql";
import type { Problem } from "@compactor/store";
import { sql } from "drizzle-orm";
import { type Column, findRelation, type Relation, readRelation } from "./catalog.ts";
import { type ForeignKey, readStorage, type Storage } from "./storage.ts";

/** A table whose rows a run reads beside the edges, or changes along with them. */
export interface Neighbour {
  name: string;
  oid: number;
  columns: Column[];
  storage: Storage;
  /** The columns that tell its rows apart; none if nothing does. */
  key: Column[];
  /** Why a row of it could not be taken away and put back; null if it can. */
  flaw: Problem | null;
}

export interface Neighbours {
  /** The existing tables that the description names, by the names that it gives them. */
  named: Map<string, Neighbour>;
  /** The named tables, and all that a delete among the edges or in a named table can reach through foreign keys. */
  byOid: Map<number, Neighbour>;
}

export async function readNeighbours(tx: Tx, edges: Storage, names: string[]): Promise<Neighbours> {
  const neighbours: Neighbours = { named: new Map(), byOid: new Map() };
  const { named, byOid } = neighbours;
  for (const name of names) {
    const relation = await findRelation(tx, name);
    if (!relation) continue;
    const table = await readNeighbour(tx, relation);
    named.set(name, table);
    byOid.set(table.oid, table);
  }
  const reached = [edges, ...[...named.values()].map(({ storage }) => storage)];
  for (const { foreignKeys } of reached) {
    for (const { tableOid, onDelete } of foreignKeys) {
      if (onDelete === null || byOid.has(tableOid)) continue;
      const table = await readNeighbour(tx, await readRelation(tx, tableOid));
      byOid.set(tableOid, table);
      reached.push(table.storage);
    }
  }
  return neighbours;
}

export async function readNeighbour(tx: Tx, relation: Relation): Promise<Neighbour> {
  const { name, oid, columns } = relation;
  const storage = await readStorage(tx, relation);
  const key = storage.indexes
    .filter(({ unique }) => unique)
    .map((index) => index.columns.map((wanted) => columns.find((column) => column.name === wanted && column.notNull)))
    .find((found): found is Column[] => !found.includes(undefined));
  return { name, oid, columns, storage, key: key ?? [], flaw: await findFlaw(tx, relation, storage) };
}

async function findFlaw(
  tx: Tx,
  { name, oid, kind, interceptors }: Relation,
  storage: Storage,
): Promise<Problem | null> {
  if (!"rp".includes(kind) || [...interceptors, ...storage.children, ...storage.foreignTables].length > 0) {
    return {
      what: `${name} is not a plain table`,
      fix: "use a table without rules, child tables or foreign partitions",
    };
  }
  const { granted, hidesRows, role } = await queryOne<{ granted: boolean; hidesRows: boolean; role: string }>(
    tx,
    sql`select has_schema_privilege(relnamespace, 'USAGE') and (select bool_and(has_table_privilege(oid, privilege))
          from unnest(array['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege) as granted,
        row_security_active(oid) as "hidesRows", quote_ident(current_user) as role
      from pg_class where oid = ${oid}`,
  );
  if (hidesRows) return { what: `row-level security hides rows of ${name}`, fix: `ALTER ROLE ${role} BYPASSRLS` };
  const fix = `GRANT SELECT, INSERT, UPDATE, DELETE ON ${name} TO ${role}`;
  return granted ? null : { what: `the role ${role} may not read, change and restore rows of ${name}`, fix };
}

/** Why undo could not take back what this key does on a delete; null if it could. */
export function whyNotKept(key: ForeignKey, parent: Storage, edges: Storage, { byOid }: Neighbours): Problem | null {
  const child = byOid.get(key.tableOid);
  if (key.onDelete === null || !child) return null;
  const does = `the foreign key ${key.name} of ${key.table} is ON DELETE ${key.onDelete}`;
  const anyway = 'to delete anyway, set "allow_cascade": true in EDGE_TABLE';
  if (child.flaw) return { what: `${does}, and ${child.flaw.what}`, fix: child.flaw.fix };
  if (key.onDelete === "SET DEFAULT") return { what: does, fix: anyway };
  if (key.parentOid !== parent.oid) return { what: `${does}, from one partition`, fix: anyway };
  if (key.onDelete === "CASCADE" && edges.family.includes(child.oid)) {
    return { what: `${does}, and would take other edges along`, fix: anyway };
  }
  const isLost = key.onDelete === "SET NULL" && child.key.length === 0;
  return isLost ? { what: `${does}, and its rows have no key`, fix: `give ${child.name} a primary key` } : null;
}

/** Every foreign key that deleting from these tables can set off, with the table that it points at. */
export function* keysSetOff(roots: Storage[], { byOid }: Neighbours): Generator<[ForeignKey, Storage]> {
  const reached = new Map(roots.map((storage) => [storage.oid, storage]));
  for (const parent of reached.values()) {
    for (const key of parent.foreignKeys) {
      if (key.onDelete !== null) yield [key, parent];
      const child = key.onDelete === "CASCADE" ? byOid.get(key.tableOid) : undefined;
      if (child && !reached.has(child.oid)) reached.set(child.oid, child.storage);
    }
  }
}
