import { type Companions, DatabaseError, type Image, type Tx, withoutData, withSavepoint } from "@compactor/ledger/sql";
import type { AppliedChange, SurvivorChains } from "@compactor/rules";
import { runDeferredTriggers, watchTriggers } from "../edges/side-effects.ts";
import { insertImages, updateLockedRows } from "../edges/write.ts";
import type { Scope } from "../scope.ts";
import { findRelation } from "../table/catalog.ts";
import { jsonForms } from "../table/json-path.ts";
import { type Neighbour, readNeighbour } from "../table/neighbours.ts";
import { findSlot } from "../table/slot.ts";
import { byIndex, hasKey, idIn, itemLike, LockedTable } from "./locked-table.ts";
import { type Recorded, readMovesTo, recordCompanions } from "./record.ts";

type Entry<Part extends "rows" | "cells" | "items"> = NonNullable<Companions[Part]>[number];

/** Puts back what changes did to the rows around their edges, once the edges are back. */
export class CompanionRestoration {
  /** The changes of which something could not be put back, by `seq`. */
  readonly partial = new Set<number>();
  private readonly tables = new Map<string, Neighbour | undefined>();
  /** The merges that stay applied and moved a reference to the same survivors, oldest first. */
  private staying: Recorded[] = [];
  private readonly putBack = new Set<string>();
  private readonly restated = new Set<Recorded>();

  /** `undone` is newest first. */
  constructor(
    private readonly tx: Tx,
    private readonly scope: Scope,
    private readonly undone: Recorded[],
  ) {}

  async restore(onward: SurvivorChains["onward"]): Promise<void> {
    const { tx, undone } = this;
    for (const { seq, companions } of undone) if (companions?.lossy) this.partial.add(seq);
    const rows = this.entries("rows");
    const edits = [...this.entries("cells"), ...this.entries("items")];
    if (rows.length + edits.length === 0) return;
    for (const { table } of [...rows, ...edits]) await this.open(table);
    if (edits.length > 0) await this.readStaying(onward);
    await byIndex(tx, async () => {
      await this.insert(rows.toReversed());
      for (const table of new Set(edits.map(({ table }) => table))) await this.revert(table);
    });
    await recordCompanions(tx, [...this.restated]);
  }

  private entries<Part extends "rows" | "cells" | "items">(part: Part): (Entry<Part> & { seq: number })[] {
    return this.undone.flatMap(({ seq, companions }) =>
      ((companions?.[part] ?? []) as Entry<Part>[]).map((entry) => ({ ...entry, seq })).reverse(),
    );
  }

  /** Reads a table's definition, from the catalog if the description no longer names it. */
  private async open(name: string): Promise<void> {
    if (this.tables.has(name)) return;
    const known = [...this.scope.table.neighbours.byOid.values()].find((table) => table.name === name);
    const relation = known ? undefined : await findRelation(this.tx, name);
    this.tables.set(name, known ?? (relation && (await readNeighbour(this.tx, relation))));
  }

  private async readStaying(onward: Map<string, AppliedChange>): Promise<void> {
    const survivors = new Set(this.undone.flatMap(({ survivor_id }) => survivor_id ?? []));
    for (const id of survivors) survivors.add(onward.get(id)?.survivor_id ?? id);
    const run = Number(this.undone[0]?.run);
    const seqs = new Set(this.undone.map(({ seq }) => seq));
    const moves = await readMovesTo(this.tx, this.scope, run, [...survivors]);
    this.staying = moves.filter((move) => move.run !== run || !seqs.has(move.seq)).reverse();
  }

  /** Inserts in rounds, since a row may be refused merely because it came before one that it refers to. */
  private async insert(rows: (Entry<"rows"> & { seq: number })[]): Promise<void> {
    await runDeferredTriggers(this.tx);
    let left = rows;
    for (let before = Infinity; left.length > 0 && left.length < before; ) {
      before = left.length;
      const refused: typeof rows = [];
      for (const name of new Set(left.map(({ table }) => table))) {
        const table = this.tables.get(name);
        const own = left.filter((row) => row.table === name);
        for (const row of table ? await this.insertWhatFits(table, own) : own) refused.push(row);
      }
      left = refused;
    }
    const lacksColumn = ({ table, image }: Entry<"rows">): boolean =>
      Object.keys(image).some(
        (name) => image[name] !== null && !this.tables.get(table)?.columns.some((c) => c.name === name),
      );
    for (const { seq } of [...left, ...rows.filter(lacksColumn)]) this.partial.add(seq);
  }

  /** Returns the rows that were refused. An error does not say which it is about, so they are halved until it is alone. */
  private async insertWhatFits<Kept extends { image: Image }>(table: Neighbour, rows: Kept[]): Promise<Kept[]> {
    try {
      const images = rows.map(({ image }) => image);
      await withSavepoint(this.tx, (tx) => writeBack(tx, this.scope, table, images));
      return [];
    } catch (error) {
      const cause = withoutData(error);
      if (!(cause instanceof DatabaseError && cause.isRefusal)) throw error;
      if (rows.length === 1) return rows;
      const first = rows.slice(0, rows.length >> 1);
      const second = rows.slice(rows.length >> 1);
      return [...(await this.insertWhatFits(table, first)), ...(await this.insertWhatFits(table, second))];
    }
  }

  private async revert(name: string): Promise<void> {
    const table = this.tables.get(name);
    const editsOf = ({ companions }: Recorded) =>
      [...(companions?.cells ?? []), ...(companions?.items ?? [])].filter((edit) => edit.table === name);
    const edits = [...this.undone, ...this.staying].flatMap(editsOf);
    const names = new Set(edits.flatMap((edit) => ("was" in edit ? Object.keys(edit.was) : edit.slot)));
    const slots = [...names].flatMap((slot) => findSlot(table?.columns ?? [], slot, jsonForms.json, true) ?? []);
    const locked =
      table && table.key.length > 0 && slots.length === names.size ? new LockedTable(table, slots) : undefined;
    await locked?.lock(this.tx, hasKey(locked.key), [
      ...new Map(edits.map(({ key }) => [locked.identify(key), key])).values(),
    ]);
    for (const change of this.undone) {
      for (const edit of editsOf(change).reverse()) {
        const isBack =
          locked && ("was" in edit ? this.revertCell(locked, change, edit) : this.revertItem(locked, change, edit));
        if (!isBack) this.partial.add(change.seq);
      }
    }
    if (locked) await updateLockedRows(this.tx, locked);
  }

  /**
   * Reverts a cell, unless its owner has changed it since. If a later merge moved it on, it is taken back from there.
   */
  private revertCell(locked: LockedTable, { survivor_id }: Recorded, cell: Entry<"cells">): boolean {
    const isNext = ({ table, key, was }: Entry<"cells">): boolean =>
      table === cell.table && holds(was, cell.is) && holds({ ...key, ...was }, cell.key);
    const onward = this.takeOnward(survivor_id, "cells", isNext);
    if (onward) return this.revertCell(locked, onward.change, { ...onward.entry, was: cell.was });
    const row = locked.find(cell.key);
    if (row && holds(row.values, cell.is)) locked.set(row, cell.was);
    return row !== undefined;
  }

  private revertItem(locked: LockedTable, { survivor_id }: Recorded, edit: Entry<"items">): boolean {
    const row = locked.find(edit.key);
    const slot = locked.slots.find(({ name }) => name === edit.slot);
    const items = row?.lists[edit.slot]?.slice();
    if (!row || !slot || !items) return false;
    // A writer that read the list before the merge has put the id back itself.
    if (items.includes(edit.item) && !this.putBack.has(JSON.stringify([edit.key, edit.slot, edit.item]))) return true;
    this.putBack.add(JSON.stringify([edit.key, edit.slot, edit.item]));
    const standIn = edit.replaced ? this.release(survivor_id, edit) : null;
    const place = standIn === null ? -1 : items.indexOf(itemLike(edit.item, standIn));
    if (place >= 0) items[place] = edit.item;
    else items.splice(edit.place, 0, edit.item);
    locked.setList(row, slot, items);
    return true;
  }

  /** Returns the id that took the restored edge's place in a list, or null if another merge still needs it there. */
  private release(survivor: string | null, edit: Entry<"items">): string | null {
    const isSameList = ({ table, slot, key }: Entry<"items">): boolean =>
      table === edit.table && slot === edit.slot && holds(key, edit.key);
    for (const change of this.staying) {
      const other = change.survivor_id === survivor ? change.companions?.items?.find(isSameList) : undefined;
      if (!other) continue;
      other.replaced = true;
      this.restated.add(change);
      return null;
    }
    const onward = this.takeOnward(survivor, "items", (next) => isSameList(next) && idIn(next.item) === survivor);
    if (!onward) return survivor;
    return onward.entry.replaced ? this.release(onward.change.survivor_id, edit) : null;
  }

  /** Takes an entry out of the record of the merge that has since dropped this survivor. */
  private takeOnward<Part extends "cells" | "items">(
    survivor: string | null,
    part: Part,
    isWanted: (entry: Entry<Part>) => boolean,
  ): { change: Recorded; entry: Entry<Part> } | undefined {
    const change = this.staying.find(({ edge_id }) => edge_id === survivor);
    const entries = (change?.companions?.[part] ?? []) as Entry<Part>[];
    const entry = entries.find(isWanted);
    if (!change || !entry) return undefined;
    entries.splice(entries.indexOf(entry), 1);
    this.restated.add(change);
    return { change, entry };
  }
}

const writeBack = (tx: Tx, scope: Scope, table: Neighbour, images: Image[]): Promise<unknown> =>
  watchTriggers(tx, scope, 0, () => insertImages(tx, table, images));

const holds = (values: Image, part: Image): boolean => Object.entries(part).every(([name, is]) => values[name] === is);
