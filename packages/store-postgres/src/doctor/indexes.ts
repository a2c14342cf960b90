import { followIndexes, type Tx } from "@compactor/ledger/sql";
import { type Finding, passed, warning } from "@compactor/store";
import { sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { EdgeTable } from "../table/edge-table.ts";
import { integerTypes } from "../table/field-types.ts";
import { keysSetOff } from "../table/neighbours.ts";
import { isProjectIndexed } from "../table/project-index.ts";
import { mayNameAny, type Reference } from "../table/references.ts";
import { indexKeyOf, readerOf, type Slot } from "../table/slot.ts";
import type { Storage } from "../table/storage.ts";

const SAMPLE_ROWS = 50_000;

/** For statements that a person will paste. */
export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export async function checkIndexes(tx: Tx, table: EdgeTable): Promise<Finding[]> {
  const references: Reference[] = [];
  for (const reference of table.references) {
    if (await mayNameAny(tx, reference, sql`select * from ${table.sql} limit ${SAMPLE_ROWS}`))
      references.push(reference);
  }
  await followIndexes(tx);
  const hasProjectIndex = await isProjectIndexed(tx, table);
  return [...onUniqueIds(table), ...onEdges(table, hasProjectIndex), ...onNeighbours({ ...table, references })];
}

/** Project first, as every run asks for it. */
function keyOf({ mapped: { project, id } }: EdgeTable): Slot[] {
  const parts = (id.parts ?? [id]).filter(({ name }) => name !== project?.name);
  return project ? [indexKeyOf(project), ...parts] : parts;
}

const startsWith = ({ indexes }: Storage, ...slots: Slot[]): boolean =>
  indexes.some(({ columns, definition }) =>
    slots.every((slot, place) =>
      slot.path ? definition.includes(`->> '${slot.path.keys.at(-1)}'`) : columns[place] === slot.stored,
    ),
  );

function* onUniqueIds(table: EdgeTable): Generator<Finding> {
  const { name } = table.mapped.id;
  if (table.hasUniqueIds) return yield passed("id", `an index keeps "${name}" unique`);
  yield warning("id", {
    what: `no index keeps "${name}" unique in a project, so each run checks, and fails if an id repeats`,
    fix: `if the table allows it, ${createIndex("UNIQUE INDEX", table.storage.name, keyOf(table))}`,
  });
}

function* onEdges(table: EdgeTable, hasProjectIndex: boolean): Generator<Finding> {
  const { storage, mapped } = table;
  const key = keyOf(table);
  const { project } = mapped;
  const id = key[mapped.project ? 1 : 0] ?? mapped.id;
  const fix = createIndex("INDEX", storage.name, key);
  if ((id.stored || id.path) && !startsWith(storage, id) && !(project && startsWith(storage, project, id))) {
    yield warning("indexes", { what: `no index finds a row by "${id.name}", so each batch scans its project`, fix });
  } else if (!hasProjectIndex && project && expressionOf(project)) {
    const what = `no index starts with ${project.read ? "the project" : `"${project.name}"`}, so each run reads all projects`;
    yield warning("indexes", { what, fix });
  }
}

function* onNeighbours({ storage, neighbours, references, mapped }: EdgeTable): Generator<Finding> {
  const reached = [...keysSetOff([storage], neighbours)].map(([key]) => key);
  for (const { name, table, columns, indexed } of new Set([...storage.foreignKeys, ...reached])) {
    if (indexed) continue;
    yield warning("indexes", {
      what: `no index serves the foreign key ${name}, so each deleted row costs a scan of ${table}`,
      fix: `CREATE INDEX ON ${table} (${columns.map(quoted).join(", ")})`,
    });
  }
  for (const { table, slot, isList, indexed } of references) {
    if (indexed || (slot.baseType === "jsonb" && integerTypes.includes(mapped.id.baseType))) continue;
    yield warning("indexes", {
      what: `no index finds an edge's id in "${slot.name}", so each batch reads all of ${table.name}`,
      fix: createIndex("INDEX", isList ? `${table.name} USING gin` : table.name, [slot]),
    });
  }
  for (const { lookup } of Object.values(mapped)) {
    const other = [...neighbours.named.values()].find(({ name }) => name === lookup?.table);
    const keys = lookup?.on.map(([theirs]) => theirs) ?? [];
    if (!other || keys.some((key) => startsWith(other.storage, key))) continue;
    const what = `no index serves the keys into ${other.name}, so each edge costs a scan of it`;
    yield warning("indexes", { what, fix: createIndex("INDEX", other.name, keys) });
  }
}

/** On the table that holds the rows; undefined for what a view computes. */
function expressionOf(slot: Slot): string | undefined {
  let isStored = true;
  const read = readerOf(({ stored }) => {
    isStored &&= stored !== null;
    return sql.raw(quoted(String(stored)));
  });
  const text = new PgDialect().sqlToQuery(read(slot)).sql;
  return isStored ? (slot.read ? `(${text})` : text) : undefined;
}

function createIndex(kind: string, table: string, slots: Slot[]): string {
  const keys = slots.flatMap((slot) => expressionOf(slot) ?? []);
  return keys.length > 0 ? `CREATE ${kind} ON ${table} (${keys.join(", ")})` : "map id to a stored column";
}
