import { type Image, list, query, records, type Tx, textArray } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Column } from "../table/catalog.ts";
import type { Neighbour } from "../table/neighbours.ts";
import { castTo, readerOfAlias, type Slot } from "../table/slot.ts";

/** A locked row of a neighbouring table, with the changes that the batch has made to it so far. */
export interface LockedRow {
  /** The row's key as the database still has it. `values` may hold a new one. */
  key: Image;
  values: Image;
  /** The slots that hold a list, with each item as JSON. */
  lists: Record<string, string[] | null>;
  isGone?: boolean;
  changed?: Set<string>;
}

/** Every statement on a neighbouring table calls its row `n`. */
export const n = readerOfAlias("n");

export const imageOf = (slots: Slot[], row = n): SQL =>
  sql`jsonb_object(${textArray(slots.map(({ name }) => name))}, array[${list(slots.map((slot) => sql`${row(slot)}::text`))}]::text[])`;

export const pick = (image: Image, names: string[]): Image =>
  Object.fromEntries(names.map((name) => [name, image[name] ?? null]));

/** Matches the rows `n` with the images `v.key`. */
export const hasKey = (columns: Column[]): SQL =>
  sql.join(
    columns.map((column) => sql`${n(column)} = ${castTo(column, sql`v.key ->> ${column.name}::text`)}`),
    sql` and `,
  );

const system = (name: string, type: string): Column => ({
  ...{ name, type, plainType: type, baseType: type },
  ...{ number: 0, writable: false, notNull: true, stored: name },
});

/** The key for a table that has none: a row keeps its `ctid` while it is locked and not changed. */
const PLACE = [system("tableoid", "oid"), system("ctid", "tid")];

/**
 * The rows of one neighbouring table that a batch has locked. They are changed in memory, edge by edge, and written at
 * once.
 */
export class LockedTable {
  readonly key: Column[];
  private readonly lockedRows = new Map<string, LockedRow>();

  /** Only the key and `slots` are read. */
  constructor(
    readonly table: Neighbour,
    readonly slots: Slot[],
  ) {
    this.key = table.key.length > 0 ? table.key : PLACE;
  }

  keyOf(values: Image): Image {
    return pick(values, this.keyNames);
  }

  find(values: Image): LockedRow | undefined {
    return this.lockedRows.get(this.identify(values));
  }

  get all(): LockedRow[] {
    return [...this.lockedRows.values()];
  }

  /** Locks the rows that meet the condition. With `keys`, it pairs them with `v.key`, and `at` is that key's place. */
  async lock(tx: Tx, condition: SQL, keys?: Image[]): Promise<{ row: LockedRow; at: number }[]> {
    const lists = this.slots.filter(({ baseType }) => baseType === "jsonb" || baseType.startsWith("_"));
    const items = lists.map(
      (slot) => sql`${slot.name}::text, case when jsonb_typeof(to_jsonb(${n(slot)})) = 'array'
        then array(select jsonb_array_elements(to_jsonb(${n(slot)}))::text) end`,
    );
    const wanted = (keys ?? [null]).map((key, at) => ({ key, at }));
    const rows = await query<Pick<LockedRow, "values" | "lists"> & { at: number }>(
      tx,
      sql`select v.at, ${imageOf([...this.key, ...this.slots])} as "values", json_build_object(${list(items)}) as lists
        from ${sql.raw(this.table.name)} n, ${keys ? records(wanted, "key jsonb, at integer") : sql`(select 0 as at) v`}
        where ${condition} for update of n`,
    );
    return rows.map(({ at, values, lists }) => {
      const row = this.find(values) ?? { key: this.keyOf(values), values, lists };
      this.lockedRows.set(this.identify(values), row);
      return { row, at };
    });
  }

  set(row: LockedRow, values: Image): void {
    this.lockedRows.delete(this.identify(row.values));
    row.values = { ...row.values, ...values };
    row.changed = new Set([...(row.changed ?? []), ...Object.keys(values)]);
    this.lockedRows.set(this.identify(row.values), row);
  }

  setList(row: LockedRow, slot: Slot, items: string[]): void {
    row.lists[slot.name] = items;
    this.set(row, { [slot.name]: slot.baseType === "jsonb" ? `[${items.join()}]` : `{${items.map(inArray).join()}}` });
  }

  /** Every column of these rows, as they are in the database. */
  async readImages(tx: Tx, lockedRows: LockedRow[]): Promise<Map<LockedRow, Image>> {
    const wanted = lockedRows.map(({ values }, at) => ({ key: this.keyOf(values), at }));
    const rows = await query<{ at: number; image: Image }>(
      tx,
      sql`select v.at, ${imageOf(this.table.columns.filter(({ writable }) => writable))} as image
        from ${sql.raw(this.table.name)} n, ${records(wanted, "key jsonb, at integer")} where ${hasKey(this.key)}`,
    );
    return new Map(rows.map(({ at, image }) => [lockedRows[at] as LockedRow, image]));
  }

  identify(values: Image): string {
    return JSON.stringify(this.keyNames.map((name) => values[name]));
  }

  private get keyNames(): string[] {
    return this.key.map(({ name }) => name);
  }
}

const inArray = (item: string): string =>
  item.startsWith('"') ? `"${JSON.parse(item).replace(/["\\]/g, "\\$&")}"` : item;

/** The id that an item of a list names. */
export const idIn = (item: string): string => (item.startsWith('"') ? JSON.parse(item) : item);

/** Another id, written as the item is: as text or as a number. */
export const itemLike = (item: string, id: string): string =>
  item.startsWith('"') || !/^-?\d+$/.test(id) ? JSON.stringify(id) : id;

/**
 * Allows nested loops for some work. A run otherwise joins by hash, but this work finds a few rows by key, in a table
 * that holds every project's.
 */
export async function byIndex<Result>(tx: Tx, work: () => Promise<Result>): Promise<Result> {
  await tx.execute(sql`set local enable_nestloop = on`);
  const result = await work();
  await tx.execute(sql`set local enable_nestloop = off`);
  return result;
}
