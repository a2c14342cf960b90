import type { Tx } from "@compactor/ledger/sql";
import type { Problem } from "@compactor/store";
import { type Column, findRelation, type Relation, readRelation } from "./catalog.ts";
import { Unfit } from "./problems.ts";
import { readStorage, type Storage } from "./storage.ts";

/** All that the catalog says of a table, or of a view and the table under it. */
export interface Shape {
  oid: number;
  name: string;
  isView: boolean;
  /** Every column, mapped or not. */
  columns: Column[];
  storage: Storage;
  /** The stored columns that a view leaves out. */
  hiddenColumns: string[];
}

/** Throws `Unfit` for a relation whose rows could not be locked, changed and put back with certainty. */
export async function readShape(tx: Tx, name: string): Promise<Shape> {
  const relation = await findRelation(tx, name);
  if (!relation) {
    const fix = "check DATABASE_URL, and write the name as schema.table, in the letter case that it has";
    throw new Unfit(name, [{ what: "there is no such table or view in this database", fix }]);
  }
  const { table, columns } = await traceToTable(tx, relation);
  const storage = await readStorage(tx, table);
  if (storage.foreignTables.length > 0) throw new Unfit(relation.name, storage.foreignTables.map(notStoredHere));
  const isHidden = (column: Column): boolean =>
    column.writable && !columns.some(({ stored }) => stored === column.name);
  return {
    oid: relation.oid,
    name: relation.name,
    isView: relation !== table,
    columns,
    storage,
    hiddenColumns: table.columns.filter(isHidden).map((column) => column.name),
  };
}

/** Goes down through views, and gives each column the traits of the stored column that it shows. */
async function traceToTable(tx: Tx, relation: Relation): Promise<{ table: Relation; columns: Column[] }> {
  const { name, kind, interceptors, queryTree } = relation;
  if (!["r", "p", "v"].includes(kind)) throw new Unfit(name, [notStoredHere(name)]);
  if (interceptors.length > 0) throw new Unfit(name, interceptors.map(intercepted));
  if (kind !== "v") return { table: relation, columns: relation.columns };

  const origins = originsIn(queryTree ?? "");
  const [first] = origins.values();
  if (!first) throw new Unfit(name, [{ what: "PostgreSQL cannot write through this view", fix: SIMPLE_VIEW }]);
  const below = await traceToTable(tx, await readRelation(tx, first.relation));
  const written = new Set<string | null>();
  const columns = relation.columns.map((column): Column => {
    const origin = below.columns.find(({ number }) => number === origins.get(column.number)?.column);
    const stored = origin?.stored ?? null;
    // A column that is shown twice can be assigned only once.
    const writable = origin?.writable === true && !written.has(stored);
    if (writable) written.add(stored);
    return { ...column, stored, writable, notNull: origin?.notNull ?? false };
  });
  return { table: below.table, columns };
}

const TREE_TOKEN = /\\.|[{}]|:resno (\d+)|:resorigtbl ([1-9]\d*) :resorigcol (\d+)/gs;

/**
 * The column that each of a view's columns shows, by number. The catalog has this only in the stored query, where
 * the view's own columns are the nodes right under the root, and those of subqueries lie deeper.
 */
function originsIn(queryTree: string): Map<number, { relation: number; column: number }> {
  const origins = new Map<number, { relation: number; column: number }>();
  let depth = 0;
  let current = 0;
  for (const [token, number, relation, column] of queryTree.matchAll(TREE_TOKEN)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (depth === 2 && number) current = Number(number);
    else if (depth === 2 && relation) origins.set(current, { relation: Number(relation), column: Number(column) });
  }
  return origins;
}

const SIMPLE_VIEW =
  "describe a view that selects from one table, with no join, grouping, DISTINCT, UNION or LIMIT; " +
  "a column from another table can be a subquery";

const notStoredHere = (name: string): Problem => ({
  what: `${name} is a foreign table or a materialized view, so a change and its record cannot commit together`,
  fix: "describe the table that holds the rows, in its own database",
});

const intercepted = (interceptor: string): Problem => ({
  what: `${interceptor} decides what a write does, so nothing shows that undo could take it back`,
  fix: `describe a table without rules, or ${SIMPLE_VIEW}`,
});
