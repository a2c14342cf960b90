import { list } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Column } from "./catalog.ts";
import { type JsonForm, type JsonPath, jsonForms, literal, valueAt } from "./json-path.ts";

/** Gives a slot of one row, as an expression. */
export type Reader = (slot: Slot) => SQL;

/** Where a row keeps a field: a column, or something made from columns that is read as if it were one. */
export interface Slot extends Column {
  /** Absent for a column. */
  read?(row: Reader): SQL;
  path?: JsonPath;
  /** The slots that it is made from. */
  parts?: Slot[];
  lookup?: Lookup;
  sharedKey?: SharedKey;
}

/**
 * The user `agent:x` and the agent `x` would have one name, so the user's is `user:agent:x`. An index still lists both
 * under the key `agent:x`. The patterns are read alike by PostgreSQL and JavaScript.
 */
export interface SharedKey {
  /** What the index holds. */
  slot: Slot;
  /** Matches the names and the keys that this concerns. */
  ambiguous: string;
  /** Matches the start of a name that is no part of its key. */
  addedPrefix: string;
}

export const keyOfName = (name: string, shared?: SharedKey): string =>
  shared ? name.replace(new RegExp(shared.addedPrefix), "") : name;

/** The slot as an index lists it. */
export const indexKeyOf = (slot: Slot): Slot => slot.sharedKey?.slot ?? slot;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The rows of another table that belong to an edge. */
export interface Lookup {
  table: string;
  /** That table's column, and the edge's slot that it equals. */
  on: [Column, Slot][];
  column: Column;
  per?: Column;
}

export const nameOf = (column: Column): SQL => sql`${sql.identifier(column.name)}`;

export const castTo = (column: Column, value: SQL): SQL => sql`(${value})::${sql.raw(column.plainType)}`;

export function readerOf(column: (column: Column) => SQL): Reader {
  const reader: Reader = (slot) => (slot.read ? slot.read(reader) : column(slot));
  return reader;
}

export const readerOfAlias = (alias: string): Reader =>
  readerOf((column) => sql`${sql.identifier(alias)}.${nameOf(column)}`);

function derived(name: string, { type, baseType }: Pick<Column, "type" | "baseType">, read: Slot["read"]): Slot {
  return { name, number: 0, type, plainType: type, baseType, writable: false, notNull: false, stored: null, read };
}

export function atPath(path: JsonPath, mayWrite: boolean): Slot {
  const { base, keys, form } = path;
  // Writing into `json`, unlike `jsonb`, would reformat all the rest of it.
  const writable = mayWrite && base.writable && base.baseType === "jsonb";
  return { ...derived([base.name, ...keys].join("."), form, (row) => valueAt(row(base), path)), writable, path };
}

/** A column of this name, or else a path into a JSON column. */
export function findSlot(columns: Column[], name: string, form: JsonForm, mayWrite: boolean): Slot | undefined {
  const base = columns.findLast((column) => column.baseType.startsWith("json") && name.startsWith(`${column.name}.`));
  return (
    columns.find((column) => column.name === name) ??
    (base && atPath({ base, keys: name.slice(base.name.length + 1).split("."), form }, mayWrite))
  );
}

/** The slot as its row spells it, which is what undo must put back. */
export const spelled = (slot: Slot): Slot => (slot.path ? atPath({ ...slot.path, form: jsonForms.json }, true) : slot);

const namesOf = (parts: Slot[]): string => parts.map(({ name }) => name).join(", ");

/** An id of several parts, as the text of a JSON list. */
export function tupleOf(parts: Slot[]): Slot {
  const read = (row: Reader): SQL =>
    sql`(case when num_nulls(${list(parts.map(row))}) = 0
      then to_json(array[${list(parts.map((part) => sql`${row(part)}::text collate "C"`))}])::text end)`;
  return { ...derived(namesOf(parts), jsonForms.text, read), parts };
}

interface Choice {
  slot: Slot;
  prefix?: string;
  prefix_if_ambiguous?: string;
}

/** The first of the choices that is set, as text. */
export function firstOf(choices: Choice[]): Slot {
  const prefixed = (text: SQL, { prefix }: Choice): SQL => (prefix ? sql`${literal(prefix)} || ${text}` : text);
  const key = firstSet(choices, prefixed);
  const added = choices.find((choice) => choice.prefix_if_ambiguous)?.prefix_if_ambiguous;
  const prefixes = choices.flatMap(({ prefix }) => (prefix ? escapeRegExp(prefix) : []));
  if (!added || prefixes.length === 0) return key;

  // A value that already begins with the added prefix gets it again, so that no two values share a name.
  const start = `(?:${escapeRegExp(added)})*(?:${prefixes.join("|")})`;
  const name = firstSet(choices, (text, choice) =>
    choice.prefix_if_ambiguous
      ? sql`case when ${text} collate "C" ~ ${literal(`^${start}`)} then ${literal(added)} || ${text} else ${text} end`
      : prefixed(text, choice),
  );
  return {
    ...name,
    sharedKey: { slot: key, ambiguous: `^${start}`, addedPrefix: `^${escapeRegExp(added)}(?=${start})` },
  };
}

function firstSet(choices: Choice[], spell: (text: SQL, choice: Choice) => SQL): Slot {
  const parts = choices.map(({ slot }) => slot);
  const read = (row: Reader): SQL =>
    sql`coalesce(${list(choices.map((choice) => spell(sql`nullif(${row(choice.slot)}::text, '')`, choice)))})`;
  return { ...derived(namesOf(parts), jsonForms.text, read), parts };
}

const found = readerOfAlias("looked_up");

function rowsOf({ table, on, column }: Lookup, row: Reader): SQL {
  const keys = on.map(([theirs, ours]) => sql`${found(theirs)} = ${ours.path ? castTo(theirs, row(ours)) : row(ours)}`);
  return sql`from ${sql.raw(table)} looked_up where ${sql.join(keys, sql` and `)} and ${found(column)} is not null`;
}

/** Of several rows, the first by `per`, or else by value. */
export function lookedUp(lookup: Lookup): Slot {
  const { table, column, per = column } = lookup;
  const read = (row: Reader): SQL =>
    sql`(select ${found(column)} ${rowsOf(lookup, row)} order by ${found(per)} limit 1)`;
  return { ...derived(`${table}.${column.name}`, column, read), lookup };
}

/** The `per` of each row that the edge has there, as an array. */
export function heldIn(lookup: Lookup, row: Reader): SQL {
  return sql`array(select ${lookup.per ? found(lookup.per) : sql`''`}::text collate "C" ${rowsOf(lookup, row)} order by 1)`;
}
