import { type Companions, type Image, refusal, type Tx } from "@compactor/ledger/sql";
import type { PlannedChange } from "@compactor/rules";
import { deleteLines, updateLines } from "../edges/write.ts";
import type { Scope } from "../scope.ts";
import type { Reference } from "../table/references.ts";
import { byIndex, idIn, itemLike, type Line, pick, type Sheet } from "./sheet.ts";
import { type Parent, Surroundings } from "./surroundings.ts";

interface Leaver {
  sheet: Sheet;
  line: Line;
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
  private readonly leavers: Leaver[] = [];
  private readonly around: Surroundings;
  private readonly taken = new Map<Sheet, Set<string>>();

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
      const own = edge && removal.around.sheets.get(storage.oid)?.find(edge.values);
      if (own) own.isGone = true;
      for (const reference of references) removal.move(reference, change, record);
      if (edge) removal.cascade(edge, record);
      removal.records.set(change, record);
    }
    return removal;
  }

  /** How many rows, besides the dropped edges, will be deleted anywhere or changed among the edges. */
  get overwrites(): number {
    const own = this.around.sheets.get(this.scope.table.storage.oid);
    return this.leavers.length + (own?.all.filter(({ changed }) => changed).length ?? 0);
  }

  /** Must come just before the edges are dropped. */
  async write(tx: Tx): Promise<void> {
    const sheets = [...this.around.sheets.values()];
    if (this.leavers.length === 0 && !sheets.some(({ all }) => all.some(({ changed }) => changed))) return;
    const leaving = (sheet: Sheet, leavers = this.leavers): Line[] =>
      leavers.flatMap((leaver) => (leaver.sheet === sheet ? leaver.line : []));
    await byIndex(tx, async () => {
      const images = new Map<Line, Image>();
      for (const sheet of sheets) await updateLines(tx, sheet);
      for (const sheet of sheets) for (const read of await sheet.readImages(tx, leaving(sheet))) images.set(...read);
      for (const { sheet, line, record } of this.leavers) {
        const image = images.get(line);
        if (!image) throw refusal(`A row of ${sheet.table.name} could not be kept.`);
        append(record, "rows", { table: sheet.table.name, image });
      }
      const ours = this.leavers.filter(({ isOursToDelete }) => isOursToDelete);
      for (const sheet of sheets) await deleteLines(tx, sheet, leaving(sheet, ours));
    });
  }

  private move(reference: Reference, change: PlannedChange, record: Companions): void {
    const sheet = this.around.sheetOf(reference.table);
    const naming = this.around.naming.get(reference);
    const { edge_id, survivor_id } = change;
    for (const line of naming?.get(edge_id) ?? []) {
      if (line.isGone) continue;
      if (line.lists[reference.slot.name]) this.moveInList(sheet, line, reference, change, record);
      else this.moveOne(sheet, line, reference, survivor_id, record);
      if (survivor_id !== null) naming?.set(survivor_id, (naming.get(survivor_id) ?? new Set()).add(line));
    }
  }

  private moveInList(sheet: Sheet, line: Line, reference: Reference, change: PlannedChange, record: Companions): void {
    const { slot, deletesEmpty } = reference;
    const { edge_id, survivor_id } = change;
    const items = [...(line.lists[slot.name] ?? [])];
    const placeOf = (id: string): number => items.findIndex((item) => idIn(item) === id);
    for (let place = placeOf(edge_id); place >= 0; place = placeOf(edge_id)) {
      const item = String(items[place]);
      const survivor = survivor_id !== null && placeOf(survivor_id) < 0 ? [itemLike(item, survivor_id)] : [];
      items.splice(place, 1, ...survivor);
      const table = sheet.table.name;
      const key = sheet.keyOf(line.values);
      append(record, "items", { table, key, slot: slot.name, place, item, replaced: survivor.length > 0 });
    }
    sheet.setList(line, slot, items);
    if (items.length === 0 && deletesEmpty) this.remove(sheet, line, record, true);
  }

  private moveOne(sheet: Sheet, line: Line, { slot }: Reference, survivor: string | null, record: Companions): void {
    const isJson = slot.baseType === "jsonb";
    if (survivor === null) {
      // If the row has a foreign key to the erased edge, that key decides what becomes of it.
      const isTied = this.scope.table.storage.foreignKeys.some(
        ({ tableOid, columns }) => tableOid === sheet.table.oid && columns.includes(slot.name),
      );
      if (isTied) return;
      if (slot.notNull) this.remove(sheet, line, record, true);
      else this.set(sheet, line, { [slot.name]: isJson ? "null" : null }, record);
      return;
    }
    const moved = { [slot.name]: isJson ? itemLike(String(line.values[slot.name]), survivor) : survivor };
    const taken = this.taken.get(sheet) ?? new Set(sheet.all.flatMap(({ values }) => uniqueValues(sheet, values)));
    this.taken.set(sheet, taken);
    const wanted = uniqueValues(sheet, { ...line.values, ...moved }, slot.name);
    if (wanted.some((value) => taken.has(value))) {
      this.remove(sheet, line, record, true);
      return;
    }
    for (const value of wanted) taken.add(value);
    this.set(sheet, line, moved, record);
  }

  private cascade(parent: Parent, record: Companions): void {
    for (const { key, sheet, line, tie, isLossy } of this.around.children.get(parent) ?? []) {
      if (line.isGone || key.columns.some((name) => line.values[name] !== tie[name])) continue;
      if (isLossy) record.lossy = true;
      else if (key.onDelete === "SET NULL") this.set(sheet, line, pick({}, key.cleared), record);
      else this.remove(sheet, line, record, this.scope.table.impliedKeys.includes(key));
    }
  }

  private set(sheet: Sheet, line: Line, is: Image, record: Companions): void {
    const was = pick(line.values, Object.keys(is));
    sheet.set(line, is);
    append(record, "cells", { table: sheet.table.name, key: sheet.keyOf(line.values), was, is });
  }

  private remove(sheet: Sheet, line: Line, record: Companions, isOursToDelete: boolean): void {
    if (sheet.table.oid === this.scope.table.storage.oid) throw refusal("A reference would take another edge along.");
    line.isGone = true;
    this.leavers.push({ sheet, line, record, isOursToDelete });
    this.cascade(line, record);
  }
}

/** What the row holds in each unique index, or in each that covers `column`. */
function uniqueValues({ table }: Sheet, values: Image, column?: string): string[] {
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
