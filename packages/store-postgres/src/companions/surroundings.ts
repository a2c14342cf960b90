import { type Image, query, type Tx, textArray } from "@compactor/ledger/sql";
import type { PlannedChange } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { canHold, isIn } from "../table/keys.ts";
import { type Neighbour, whyNotKept } from "../table/neighbours.ts";
import { mayNameAny, type Reference } from "../table/references.ts";
import { Row } from "../table/row.ts";
import type { Slot } from "../table/slot.ts";
import type { ForeignKey, Storage } from "../table/storage.ts";
import { hasKey, idIn, imageOf, type LockedRow, LockedTable, n, pick } from "./locked-table.ts";

/** A row that a foreign key ties to another. */
export interface Child {
  key: ForeignKey;
  locked: LockedTable;
  row: LockedRow;
  /** The key's columns, as they were found. */
  tie: Image;
  /** Whether undo could not take back what the key does. */
  isLossy: boolean;
}

/** An edge, or a neighbour's row. */
export type Parent = Pick<LockedRow, "values">;

/** Every row that dropping a batch of edges could change or take along, under our lock. */
export class Surroundings {
  readonly lockedTables = new Map<number, LockedTable>();
  /** The edges that leave the table, with their columns by stored name. */
  readonly edges = new Map<string, Parent>();
  readonly children = new Map<Parent, Child[]>();
  /** For each reference, the rows that name an id. */
  readonly naming = new Map<Reference, Map<string, Set<LockedRow>>>();

  constructor(private readonly scope: Scope) {}

  async lock(tx: Tx, drops: PlannedChange[], leave: boolean): Promise<void> {
    const { table } = this.scope;
    const e = Row.of(table, "e");
    const dropped = sql`from ${table.sql} e
      where ${e.inProject(this.scope.project)} and ${e.hasIdIn(drops.map(({ edge_id }) => edge_id))}`;
    for (const reference of table.references) {
      if (reference.indexed || (await mayNameAny(tx, reference, sql`select * ${dropped}`))) {
        await this.lockNaming(tx, reference, drops);
      }
    }
    const names = [...keysTo(table, table.storage).flatMap((key) => key.parentColumns), ...this.ownKey];
    if (!leave || names.length === 0) return;
    const tied = table.columns.filter(({ stored }) => names.includes(String(stored)));
    const byStoredName = tied.map((column) => ({
      ...column,
      name: String(column.stored),
      read: () => e.column(column),
    }));
    const rows = await query<Parent & { id: string }>(
      tx,
      sql`select ${e.id} as id, ${imageOf(byStoredName)} as "values" ${dropped}`,
    );
    for (const row of rows) this.edges.set(row.id, row);
    await this.lockChildren(tx, table.storage, rows);
  }

  private get ownKey(): string[] {
    const { neighbours, storage } = this.scope.table;
    return neighbours.byOid.get(storage.oid)?.key.map(({ name }) => name) ?? [];
  }

  lockedTableOf(table: Neighbour): LockedTable {
    const locked = this.lockedTables.get(table.oid) ?? new LockedTable(table, slotsThatTie(this.scope.table, table));
    this.lockedTables.set(table.oid, locked);
    return locked;
  }

  private async lockNaming(tx: Tx, reference: Reference, drops: PlannedChange[]): Promise<void> {
    const { table, slot, isList, project, deletesEmpty } = reference;
    // A row that names the survivor may be in the way of one that is to.
    const ids = drops.flatMap(({ edge_id, survivor_id }) => (isList ? edge_id : [edge_id, survivor_id ?? edge_id]));
    const inProject = project ? sql`${n(project)}::text collate "C" = ${this.scope.project}` : sql`true`;
    const found = await this.lockedTableOf(table).lock(tx, sql`${inProject} and ${namesAny(reference, ids)}`);
    const lockedRows = found.map(({ row }) => row);
    const byId = new Map<string, Set<LockedRow>>();
    for (const row of lockedRows) for (const id of idsIn(row, slot)) byId.set(id, (byId.get(id) ?? new Set()).add(row));
    this.naming.set(reference, byId);
    // JSON may hold one id in place of a list, and the row may then go with it.
    const mayLeave = lockedRows.filter(({ lists }) => deletesEmpty || !lists[slot.name]);
    await this.lockChildren(tx, table.storage, mayLeave);
  }

  private async lockChildren(tx: Tx, storage: Storage, found: Parent[]): Promise<void> {
    const { table } = this.scope;
    const parents = [...new Set(found)].filter((parent) => !this.children.has(parent));
    if (parents.length === 0) return;
    for (const parent of parents) this.children.set(parent, []);
    for (const key of keysTo(table, storage)) {
      const child = table.neighbours.byOid.get(key.tableOid);
      if (!child || child.flaw) continue;
      const locked = this.lockedTableOf(child);
      const isLossy = whyNotKept(key, storage, table.storage, table.neighbours) !== null;
      const ties = parents.map(({ values }) =>
        Object.fromEntries(key.columns.map((name, place) => [name, values[String(key.parentColumns[place])] ?? null])),
      );
      const rows = await locked.lock(tx, hasKey(child.columns.filter(({ name }) => key.columns.includes(name))), ties);
      for (const { row, at } of rows) {
        const tie = pick(row.values, key.columns);
        this.children.get(parents[at] as Parent)?.push({ key, locked, row, tie, isLossy });
      }
      const lockedRows = rows.map(({ row }) => row);
      if (key.onDelete === "CASCADE" && !isLossy) await this.lockChildren(tx, child.storage, lockedRows);
    }
  }
}

/** The keys that act when a row of this table is deleted. */
function keysTo(table: EdgeTable, storage: Storage): ForeignKey[] {
  const implied = storage.oid === table.storage.oid ? table.impliedKeys : [];
  return [...storage.foreignKeys.filter(({ onDelete }) => onDelete !== null), ...implied];
}

/** The slots by which a neighbour's rows are tied to others, or kept apart from each other. */
function slotsThatTie(edges: EdgeTable, table: Neighbour): Slot[] {
  const keys = [edges.storage, ...[...edges.neighbours.byOid.values()].map(({ storage }) => storage)].flatMap(
    (storage) => keysTo(edges, storage),
  );
  const references = edges.references.filter((reference) => reference.table.oid === table.oid);
  const names = [
    ...keys.flatMap((key) => (key.tableOid === table.oid ? key.columns : [])),
    ...keysTo(edges, table.storage).flatMap((key) => key.parentColumns),
    ...table.storage.indexes.flatMap(({ unique, columns }) => (unique && references.length > 0 ? columns : [])),
  ];
  const slots = [...table.columns.filter(({ name }) => names.includes(name)), ...references.map(({ slot }) => slot)];
  return [...new Map(slots.map((slot) => [slot.name, slot])).values()];
}

function namesAny({ slot, isList, indexed }: Reference, ids: string[]): SQL {
  if (!isList) return isIn(n, slot, ids);
  const isJson = slot.baseType === "jsonb";
  const items = isJson ? sql`jsonb_path_query(${n(slot)}, 'lax $[*]')` : sql`unnest(${n(slot)})`;
  const holds = sql`exists (select from ${items} item where ${isJson ? sql`item #>> '{}'` : sql`item::text`} = any(${textArray(ids)}))`;
  // Without an index, these operators would compare every item with every id.
  if (!indexed) return holds;
  const possible = textArray(ids.filter((id) => canHold({ baseType: slot.baseType.slice(1) }, id)));
  return isJson ? sql`${n(slot)} ?| ${possible}` : sql`${n(slot)} && ${possible}::${sql.raw(slot.plainType)}`;
}

function idsIn({ values, lists }: LockedRow, { name, baseType }: Slot): string[] {
  const value = values[name] ?? null;
  return lists[name]?.map(idIn) ?? (value === null ? [] : [baseType === "jsonb" ? idIn(value) : value]);
}
