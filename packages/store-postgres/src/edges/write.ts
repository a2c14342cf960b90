// Every statement by which a run changes, deletes or restores an edge or a row beside it. Each expects its rows to be
// locked and rechecked in the same transaction, and its outcome to be recorded there.
import type { Instant } from "@compactor/contract";
import {
  changes,
  type Image,
  isAmong,
  list,
  query,
  queryOne,
  records,
  refusal,
  type Tx,
  toInstant,
  write,
} from "@compactor/ledger/sql";
import type { AppliedChange, ChangeRef, Ending, PlannedChange, SurvivorUpdate, Version } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { hasKey, imageOf, type LockedRow, type LockedTable, n, pick } from "../companions/locked-table.ts";
import type { Scope } from "../scope.ts";
import type { Neighbour } from "../table/neighbours.ts";
import { Row } from "../table/row.ts";
import { castTo, nameOf, type Slot, spelled } from "../table/slot.ts";
import {
  type Assignment,
  byColumn,
  setClause,
  survivorAssignments,
  survivorColumns,
  survivorRecord,
} from "./assignments.ts";
import { writeExactly } from "./side-effects.ts";

/** Returns the `deleted_at` that the table stored, which may be rounded. */
export async function softDeleteLocked(tx: Tx, scope: Scope, merges: PlannedChange[]): Promise<Instant | undefined> {
  if (merges.length === 0) return undefined;
  const { table } = scope;
  const rows = merges.map(({ edge_id, survivor_id }) => ({ id: edge_id, survivor_id }));
  const update = updateById(scope, rows, "survivor_id text", [
    [table.mapped.deleted_at, sql`now()`],
    [table.mapped.merged_into, sql`v.survivor_id`],
  ]);
  const { stored } = await writeExactly(tx, scope, "UPDATE", merges, () =>
    queryOne<{ count: number; stored: string }>(
      tx,
      sql`with dropped as (${update} returning ${Row.of(table, "e").time("deleted_at")} as stored)
        select count(stored)::integer as count, min(stored) as stored from dropped`,
    ),
  );
  return toInstant(stored);
}

/** Returns each edge's `t_invalid` as it was, and as the table stored it, which may be rounded. */
export async function endLocked(tx: Tx, scope: Scope, ends: PlannedChange[]): Promise<Map<string, Ending>> {
  const { table, project } = scope;
  const e = Row.of(table, "e");
  const o = Row.of(table, "o");
  const was = table.mapped.t_invalid && o.column(spelled(table.mapped.t_invalid));
  const rows = ends.map(({ edge_id, ends_at }) => ({ id: edge_id, ends_at }));
  const update = updateById(scope, rows, "ends_at timestamptz", [[table.mapped.t_invalid, sql`v.ends_at`]]);
  const { endings } = await writeExactly(tx, scope, "UPDATE", ends, () =>
    queryOne<{ count: number; endings: [string, string | null, string][] }>(
      tx,
      sql`with ended as (${update} returning ${e.id} as id, case when ${e.end} < v.ends_at + '1 second' then ${e.end} end as stored)
        select count(stored)::integer as count, json_agg(array[ended.id, ${was}::text, stored::text]) as endings
        from ended join ${table.sql} o on ${o.id} = ended.id
        where ${o.inProject(project)} and ${o.hasIdIn(rows.map(({ id }) => id))}`,
    ),
  );
  return new Map(endings.map(([id, was, is]) => [id, { was, is: toInstant(is) }]));
}

export async function reopenLocked(tx: Tx, scope: Scope, ends: AppliedChange[]): Promise<void> {
  if (ends.length === 0) return;
  const rows = ends.map(({ edge_id, ending }) => ({ id: edge_id, was: ending?.was }));
  const { t_invalid } = scope.table.mapped;
  const update = updateById(scope, rows, "was text", [[t_invalid && spelled(t_invalid), sql`v.was`]]);
  await writeExactly(tx, scope, "UPDATE", ends, () => tx.execute(update));
}

/** Gives edges other nodes; null leaves an end as it is. Returns their new hashes. */
export async function moveLocked(
  tx: Tx,
  scope: Scope,
  moves: { id: string; source: string | null; target: string | null; live: boolean }[],
): Promise<Version[]> {
  if (moves.length === 0) return [];
  const e = Row.of(scope.table, "e");
  const { mapped } = scope.table;
  const update = updateById(scope, moves, "source text, target text, live boolean", [
    [mapped.source, sql`coalesce(v.source, ${e.text("source")})`],
    [mapped.target, sql`coalesce(v.target, ${e.text("target")})`],
  ]);
  const isAsWritten = sql`(v.source <> ${e.text("source")} or v.target <> ${e.text("target")}) is not true and ${e.isLive} = v.live`;
  const { edges } = await writeExactly(tx, scope, "UPDATE", moves, () =>
    queryOne<{ count: number; edges: Version[] }>(
      tx,
      sql`with moved as (${update} returning ${e.id} as id, ${e.hash} as hash, ${isAsWritten} as as_written)
        select count(*) filter (where as_written)::integer as count, json_agg(moved) as edges from moved`,
    ),
  );
  return edges;
}

export async function reviveLocked(tx: Tx, scope: Scope, merges: AppliedChange[]): Promise<void> {
  if (merges.length === 0) return;
  const { table } = scope;
  const mergedInto = Row.of(table, "e").text("merged_into");
  const rows = merges.map(({ edge_id, survivor_id, was_merged_into }) => ({
    id: edge_id,
    survivor_id,
    was_merged_into,
  }));
  const update = updateById(scope, rows, "survivor_id text, was_merged_into text", [
    [table.mapped.deleted_at, sql`null`],
    [
      table.mapped.merged_into,
      sql`case when ${mergedInto} = v.survivor_id then v.was_merged_into else ${mergedInto} end`,
    ],
  ]);
  await writeExactly(tx, scope, "UPDATE", merges, () =>
    queryOne<{ count: number }>(
      tx,
      sql`with revived as (${update} returning ${Row.of(table, "e").isLive} as live)
        select count(*)::integer as count from revived where live`,
    ),
  );
}

/** Deletes rows, keeping every column in the ledger as text: the one form that restores any type exactly. */
export async function moveLockedToLedger(tx: Tx, scope: Scope, drops: PlannedChange[]): Promise<void> {
  if (drops.length === 0) return;
  const { table, project } = scope;
  const e = Row.of(table, "e");
  const move = sql`with deleted as (
        delete from ${table.sql} e where ${e.inProject(project)} and ${e.hasIdIn(drops.map(({ edge_id }) => edge_id))}
        returning ${e.id} as id, ${imageOf(table.columns, e.column)} as image
      ), kept as (
        update ${changes} c set image = deleted.image, companions = '{}' from deleted where ${isAmong(drops)} and c.edge_id = deleted.id
        returning c.seq
      )
      select (select count(*) from deleted)::integer as count, (select count(*) from kept)::integer as kept`;
  // The default compression would take four times as long as all the rest on the text of a vector.
  await tx.execute(sql`select set_config(name, 'lz4', true) from pg_settings
    where name = 'default_toast_compression' and 'lz4' = any(enumvals)`);
  const { kept } = await writeExactly(tx, scope, "DELETE", drops, () =>
    queryOne<{ count: number; kept: number }>(tx, move),
  );
  await tx.execute(sql`set local default_toast_compression to default`);
  if (kept !== drops.length) throw refusal(`${kept} rows were kept for ${drops.length} edges.`);
}

/**
 * Inserts the rows that changes of one run deleted. A column added since then gets its default. Returns the `seq` of
 * each change whose row had a value in a column that is no longer there.
 */
export async function restoreFromLedger(tx: Tx, scope: Scope, drops: AppliedChange[]): Promise<number[]> {
  if (drops.length === 0) return [];
  const { table } = scope;
  const images = sql`from ${changes} c where ${isAmong(drops)}`;
  const kept = await query<{ name: string }>(tx, sql`select distinct jsonb_object_keys(c.image) as name ${images}`);
  const columns = table.columns.filter((column) => column.writable && kept.some(({ name }) => name === column.name));
  const insert = sql`insert into ${table.sql} (${list(columns.map(nameOf))}) overriding system value
      select ${list(columns.map(Row.ofImage(table, sql`c.image`).column))} ${images}`;
  await writeExactly(tx, scope, "INSERT", drops, () => tx.execute(insert));
  const lost = kept.filter(({ name }) => !table.columns.some((column) => column.name === name));
  if (lost.length === 0) return [];
  const held = sql`num_nonnulls(${list(lost.map(({ name }) => sql`c.image ->> ${name}::text`))}) > 0`;
  return (await query<{ seq: number }>(tx, sql`select c.seq ${images} and ${held}`)).map(({ seq }) => seq);
}

export async function updateLockedSurvivors(tx: Tx, scope: Scope, updates: SurvivorUpdate[]): Promise<void> {
  if (updates.length === 0) return;
  const assignments = survivorAssignments(scope, Row.of(scope.table, "e"), updates);
  if (assignments.some(([column]) => column?.writable === false)) throw refusal("A computed column cannot inherit.");
  const update = updateById(scope, updates.map(survivorRecord), survivorColumns, assignments);
  await writeExactly(tx, scope, "UPDATE", updates, () => tx.execute(update));
}

export async function setLeasesLocked(
  tx: Tx,
  scope: Scope,
  leases: { id: string; until: Instant | null }[],
): Promise<void> {
  if (leases.length === 0) return;
  const update = updateById(scope, leases, "until timestamptz", [[scope.table.lease, sql`v.until`]]);
  await writeExactly(tx, scope, "UPDATE", leases, () => tx.execute(update));
}

/** Updates the ledger's copy of each survivor that a merge in `onward` has since taken out of the table. */
export async function updateRemovedSurvivors(
  tx: Tx,
  scope: Scope,
  updates: SurvivorUpdate[],
  onward: Map<string, ChangeRef>,
): Promise<void> {
  const rows = updates.flatMap((update) => {
    const merge = onward.get(update.id);
    return merge ? [{ ...survivorRecord(update), run: merge.run, seq: merge.seq }] : [];
  });
  if (rows.length === 0) return;
  const image = Row.ofImage(scope.table, sql`c.image`);
  const entries = byColumn(image.column, survivorAssignments(scope, image, updates)).map(
    ([column, value]) => sql`${column.name}::text, ${value}::text`,
  );
  await tx.execute(sql`update ${changes} c set image = c.image || jsonb_build_object(${list(entries)})
    from ${records(rows, `run bigint, seq integer, ${survivorColumns}`)}
    where ${isAmong(rows)} and c.run = v.run and c.seq = v.seq`);
}

/** Puts back a slot's earlier spelling, in the rows where it means the same as the present one. */
export async function respellLocked(
  tx: Tx,
  scope: Scope,
  slot: Slot,
  rows: { id: string; was: Image }[],
): Promise<void> {
  const e = Row.of(scope.table, "e");
  const was = sql`(v.was ->> ${slot.name}::text)::jsonb`;
  await tx.execute(sql`${updateById(scope, rows, "was jsonb", [[spelled(slot), was]])}
    and ${e.column(slot)} is not distinct from ${slot.path?.form.decode(was, sql`(${was} #>> '{}')`)}
    and ${e.column(spelled(slot))} is distinct from ${was}`);
}

export async function updateLockedRows(tx: Tx, { table, key, slots, all }: LockedTable): Promise<void> {
  const rows = all.flatMap(({ key, values, changed }) => (changed ? { key, new: pick(values, [...changed]) } : []));
  if (rows.length === 0) return;
  const assignments = slots
    .filter(({ name }) => rows.some((row) => name in row.new))
    .map((slot): Assignment => {
      const name = sql`${slot.name}::text`;
      return [slot, sql`case when v.new ? ${name} then v.new ->> ${name} else ${n(slot)}::text end`];
    });
  const update = sql`update ${sql.raw(table.name)} n set ${setClause(n, assignments)}
    from ${records(rows, "key jsonb, new jsonb")} where ${hasKey(key)}`;
  await writeAll(tx, table, rows, update);
}

export async function deleteLockedRows(tx: Tx, locked: LockedTable, lockedRows: LockedRow[]): Promise<void> {
  const keys = lockedRows.map(({ values }) => ({ key: locked.keyOf(values) }));
  const remove = sql`delete from ${sql.raw(locked.table.name)} n using ${records(keys, "key jsonb")} where ${hasKey(locked.key)}`;
  await writeAll(tx, locked.table, keys, remove);
}

export async function insertImages(tx: Tx, table: Neighbour, images: Image[]): Promise<void> {
  const columns = table.columns.filter(({ name, writable }) => writable && images.some((image) => name in image));
  const values = columns.map((column) => castTo(column, sql`v.image ->> ${column.name}::text`));
  const rows = images.map((image) => ({ image }));
  const insert = sql`insert into ${sql.raw(table.name)} (${list(columns.map(nameOf))}) overriding system value
    select ${list(values)} from ${records(rows, "image jsonb")}`;
  await writeAll(tx, table, rows, insert);
}

async function writeAll(tx: Tx, { name }: Neighbour, { length }: unknown[], statement: SQL): Promise<void> {
  if (length > 0 && (await write(tx, statement)) !== length) throw refusal(`${name} did not take a change.`);
}

/** Builds an update of the rows `e` that the records `v` name by id. Fields that are not mapped are left out. */
function updateById(
  { table, project }: Scope,
  rows: { id: string }[],
  columns: string,
  assignments: Assignment[],
): SQL {
  const e = Row.of(table, "e");
  return sql`update ${table.sql} e set ${setClause(e.column, assignments)} from ${records(rows, `id text, ${columns}`)}
    where ${e.inProject(project)} and ${e.hasIdIn(rows.map(({ id }) => id))} and ${e.id} = v.id`;
}
