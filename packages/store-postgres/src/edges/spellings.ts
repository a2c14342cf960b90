// Inside JSON, one value has many spellings: a time in any zone, a null or no key at all. Undo puts back the row's own.
import { type Companions, type Image, query, type Tx } from "@compactor/ledger/sql";
import type { ClearedChange, PlannedChange } from "@compactor/rules";
import { sql } from "drizzle-orm";
import { imageOf } from "../companions/locked-table.ts";
import type { Recorded } from "../companions/record.ts";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { type Slot, spelled } from "../table/slot.ts";
import { sourceSlots } from "../table/sources.ts";
import { respellLocked } from "./write.ts";

function writtenPaths(table: EdgeTable): Slot[] {
  const { t_valid, created_at, deleted_at, merged_into } = table.mapped;
  return [t_valid, created_at, deleted_at, merged_into, ...sourceSlots(table)].flatMap((slot) =>
    slot?.path && slot.writable ? slot : [],
  );
}

/** Reads the JSON as it is spelled now, in each edge that a change is about to write to. */
export async function readSpellings(
  tx: Tx,
  { table, project }: Scope,
  cleared: ClearedChange[],
  isSoft: boolean,
): Promise<Map<PlannedChange, Companions["spellings"]>> {
  const slots = writtenPaths(table).map(spelled);
  const e = Row.of(table, "e");
  if (slots.length === 0) return new Map();
  const writtenBy = ({ change, inherited }: ClearedChange): string[] => [
    ...(isSoft ? [change.edge_id] : []),
    ...(inherited ? [String(change.survivor_id)] : []),
  ];
  const rows = await query<{ id: string; was: Image }>(
    tx,
    sql`select ${e.id} as id, ${imageOf(slots, e.column)} as was from ${table.sql} e
      where ${e.inProject(project)} and ${e.hasIdIn(cleared.flatMap(writtenBy))}`,
  );
  const byId = new Map(rows.map((row) => [row.id, row]));
  const writers = cleared.filter((one) => writtenBy(one).length > 0);
  return new Map(writers.map((one) => [one.change, writtenBy(one).flatMap((id) => byId.get(id) ?? [])]));
}

/** `undone` is newest first, so that the oldest spelling of each edge wins. */
export async function restoreSpellings(tx: Tx, scope: Scope, undone: Recorded[]): Promise<void> {
  const rows = new Map(undone.flatMap(({ companions }) => companions?.spellings ?? []).map((row) => [row.id, row]));
  if (rows.size > 0)
    for (const slot of writtenPaths(scope.table)) await respellLocked(tx, scope, slot, [...rows.values()]);
}
