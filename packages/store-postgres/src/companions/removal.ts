import { type Companions, type Image, refusal, type Tx } from "@compactor/ledger/sql";
import type { PlannedChange } from "@compactor/rules";
import { deleteLockedRows, updateLockedRows } from "../edges/write.ts";
import type { Scope } from "../scope.ts";
import type { Reference } from "../table/references.ts";
import { byIndex, idIn, itemLike, type LockedRow, type LockedTable, pick } from "./locked-table.ts";
import { type Parent, Surroundings } from "./surroundings.ts";

interface RemovedRow {
  locked: LockedTable;
  row: LockedRow;
  record: Companions;
  /** False if a foreign key's cascade will delete the row. */
  isOursToDelete: boolean;
}

/**
 * What dropping a batch of edges does to the rows around them. It is worked out one change after another, so that
 * each record holds true whichever way undo cuts its batches.
 */
export class CompanionRemoval {
  readonly records = new Map<PlannedChange, Companions>();
  private readonly removedRows: RemovedRow[] = [];
  private readonly around: Surroundings;
  private readonly taken = new Map<LockedTable, Set<string>>();

  private constructor(private readonly scope: Scope) {
    this.around = new Surroundings(scope);
  }

  /** `leave` is false for soft deletes, which only move references. */
  static async plan(tx: Tx, scope: Scope, drops: PlannedChange[], leave: boolean): Promise<CompanionRemoval> {
    const removal = new CompanionRemoval(scope);
    const { references, neighbours, storage } = scope.table;
    if (neighbours.byOid.size === 0) return removal;
    await byIndex(tx, () => removal.around.lock(tx, drops, leave));
    const isBlind =
      leave && scope.table.lossyCascades.length > 0 && [...neighbours.byOid.values()].some(({ flaw }) => flaw);
    for (const change of drops) {
      const record: Companions = isBlind ? { lossy: true } : {};
      const edge = removal.around.edges.get(change.edge_id);
      const own = edge && removal.around.lockedTables.get(storage.oid)?.find(edge.values);
      if (own) own.isGone = true;
      for (const reference of references) removal.move(reference, change, record);
      if (edge) removal.cascade(edge, record);
      removal.records.set(change, record);
    }
    return removal;
  }

  /** How many rows, besides the dropped edges, will be deleted anywhere or changed among the edges. */
  get overwrites(): number {
    const own = this.around.lockedTables.get(this.scope.table.storage.oid);
    return this.removedRows.length + (own?.all.filter(({ changed }) => changed).length ?? 0);
  }

  /** Must come just before the edges are dropped. */
  async write(tx: Tx): Promise<void> {
    const lockedTables = [...this.around.lockedTables.values()];
    if (this.removedRows.length === 0 && !lockedTables.some(({ all }) => all.some(({ changed }) => changed))) return;
    const leaving = (locked: LockedTable, removedRows = this.removedRows): LockedRow[] =>
      removedRows.flatMap((removed) => (removed.locked === locked ? removed.row : []));
    await byIndex(tx, async () => {
      const images = new Map<LockedRow, Image>();
      for (const locked of lockedTables) await updateLockedRows(tx, locked);
      for (const locked of lockedTables)
        for (const read of await locked.readImages(tx, leaving(locked))) images.set(...read);
      for (const { locked, row, record } of this.removedRows) {
        const image = images.get(row);
        if (!image) throw refusal(`A row of ${locked.table.name} could not be kept.`);
        append(record, "rows", { table: locked.table.name, image });
      }
      const ours = this.removedRows.filter(({ isOursToDelete }) => isOursToDelete);
      for (const locked of lockedTables) await deleteLockedRows(tx, locked, leaving(locked, ours));
    });
  }

  private move(reference: Reference, change: PlannedChange, record: Companions): void {
    const locked = this.around.lockedTableOf(reference.table);
    const naming = this.around.naming.get(reference);
    const { edge_id, survivor_id } = change;
    for (const row of naming?.get(edge_id) ?? []) {
      if (row.isGone) continue;
      if (row.lists[reference.slot.name]) this.moveInList(locked, row, reference, change, record);
      else this.moveOne(locked, row, reference, survivor_id, record);
      if (survivor_id !== null) naming?.set(survivor_id, (naming.get(survivor_id) ?? new Set()).add(row));
    }
  }

  private moveInList(
    locked: LockedTable,
    row: LockedRow,
    reference: Reference,
    change: PlannedChange,
    record: Companions,
  ): void {
    const { slot, deletesEmpty } = reference;
    const { edge_id, survivor_id } = change;
    const items = [...(row.lists[slot.name] ?? [])];
    const placeOf = (id: string): number => items.findIndex((item) => idIn(item) === id);
    for (let place = placeOf(edge_id); place >= 0; place = placeOf(edge_id)) {
      const item = String(items[place]);
      const survivor = survivor_id !== null && placeOf(survivor_id) < 0 ? [itemLike(item, survivor_id)] : [];
      items.splice(place, 1, ...survivor);
      const table = locked.table.name;
      const key = locked.keyOf(row.values);
      append(record, "items", { table, key, slot: slot.name, place, item, replaced: survivor.length > 0 });
    }
    locked.setList(row, slot, items);
    if (items.length === 0 && deletesEmpty) this.remove(locked, row, record, true);
  }

  private moveOne(
    locked: LockedTable,
    row: LockedRow,
    { slot }: Reference,
    survivor: string | null,
    record: Companions,
  ): void {
    const isJson = slot.baseType === "jsonb";
    if (survivor === null) {
      // If the row has a foreign key to the erased edge, that key decides what becomes of it.
      const isTied = this.scope.table.storage.foreignKeys.some(
        ({ tableOid, columns }) => tableOid === locked.table.oid && columns.includes(slot.name),
      );
      if (isTied) return;
      if (slot.notNull) this.remove(locked, row, record, true);
      else this.set(locked, row, { [slot.name]: isJson ? "null" : null }, record);
      return;
    }
    const moved = { [slot.name]: isJson ? itemLike(String(row.values[slot.name]), survivor) : survivor };
    const taken = this.taken.get(locked) ?? new Set(locked.all.flatMap(({ values }) => uniqueValues(locked, values)));
    this.taken.set(locked, taken);
    const wanted = uniqueValues(locked, { ...row.values, ...moved }, slot.name);
    if (wanted.some((value) => taken.has(value))) {
      this.remove(locked, row, record, true);
      return;
    }
    for (const value of wanted) taken.add(value);
    this.set(locked, row, moved, record);
  }

  private cascade(parent: Parent, record: Companions): void {
    for (const { key, locked, row, tie, isLossy } of this.around.children.get(parent) ?? []) {
      if (row.isGone || key.columns.some((name) => row.values[name] !== tie[name])) continue;
      if (isLossy) record.lossy = true;
      else if (key.onDelete === "SET NULL") this.set(locked, row, pick({}, key.cleared), record);
      else this.remove(locked, row, record, this.scope.table.impliedKeys.includes(key));
    }
  }

  private set(locked: LockedTable, row: LockedRow, is: Image, record: Companions): void {
    const was = pick(row.values, Object.keys(is));
    locked.set(row, is);
    append(record, "cells", { table: locked.table.name, key: locked.keyOf(row.values), was, is });
  }

  private remove(locked: LockedTable, row: LockedRow, record: Companions, isOursToDelete: boolean): void {
    if (locked.table.oid === this.scope.table.storage.oid) throw refusal("A reference would take another edge along.");
    row.isGone = true;
    this.removedRows.push({ locked, row, record, isOursToDelete });
    this.cascade(row, record);
  }
}

/** What the row holds in each unique index, or in each that covers `column`. */
function uniqueValues({ table }: LockedTable, values: Image, column?: string): string[] {
  return table.storage.indexes.flatMap(({ unique, columns }, index) => {
    const held = columns.map((name) => (name === null ? null : (values[name] ?? null)));
    return unique && !held.includes(null) && (!column || columns.includes(column)) ? JSON.stringify([index, held]) : [];
  });
}

function append<Part extends "rows" | "cells" | "items">(
  record: Companions,
  part: Part,
  entry: NonNullable<Companions[Part]>[number],
): void {
  record[part] ??= [];
  (record[part] as unknown[]).push(entry);
}
