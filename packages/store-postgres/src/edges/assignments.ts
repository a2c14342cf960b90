import { list } from "@compactor/ledger/sql";
import type { SurvivorUpdate } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { Column } from "../table/catalog.ts";
import { jsonAt, withJsonAt } from "../table/json-path.ts";
import type { Row } from "../table/row.ts";
import { castTo, nameOf, type Reader, type Slot } from "../table/slot.ts";
import { shareOf, sourceSlots } from "../table/sources.ts";
import { vectorOf } from "./lock.ts";

/**
 * A new value for a slot. The slot is undefined for a field that is not mapped, and the assignment is then left out.
 */
export type Assignment = [Slot | undefined, SQL];

/** The new value of each column. Inside JSON, a value that stays the same keeps its spelling. */
export function byColumn(row: Reader, assignments: Assignment[]): [Column, SQL][] {
  const columns = new Map<string, [Column, SQL]>();
  for (const [slot, given] of assignments) {
    if (!slot) continue;
    const value = castTo(slot, given);
    const { path } = slot;
    if (!path) {
      columns.set(slot.name, [slot, value]);
      continue;
    }
    const { base, form } = path;
    const json = sql`case when ${value} is not distinct from ${row(slot)} then ${jsonAt(row(base), path)}
      else ${form.encode(value)} end`;
    columns.set(base.name, [base, withJsonAt(columns.get(base.name)?.[1] ?? row(base), path, json)]);
  }
  return [...columns.values()];
}

export const setClause = (row: Reader, assignments: Assignment[]): SQL =>
  list(byColumn(row, assignments).map(([column, value]) => sql`${nameOf(column)} = ${value}`));

export const survivorColumns = `sets_t_valid boolean, t_valid timestamptz, sets_created_at boolean, created_at timestamptz,
  sets_provenance boolean, provenance text[], embedding jsonb`;

/** An update may set a field to null, which JSON cannot tell from leaving it out. */
export function survivorRecord(update: SurvivorUpdate): SurvivorUpdate & Record<`sets_${string}`, boolean> {
  return {
    ...update,
    sets_t_valid: update.t_valid !== undefined,
    sets_created_at: update.created_at !== undefined,
    sets_provenance: update.provenance !== undefined,
  };
}

/** From the records `v`, which `survivorRecord` makes. */
export function survivorAssignments(scope: Scope, row: Row, updates: SurvivorUpdate[]): Assignment[] {
  const { table } = scope;
  const changes = (field: keyof SurvivorUpdate): boolean => updates.some((update) => update[field] !== undefined);
  const emptyVector = table.mapped.embedding?.baseType.startsWith("_") ? sql`'{}'` : sql`null`;
  return [
    ...(["t_valid", "created_at"] as const).map(
      (time): Assignment => [
        changes(time) ? table.mapped[time] : undefined,
        sql`case when v.${sql.raw(`sets_${time} then v.${time}`)} else ${row.time(time)} end`,
      ],
    ),
    ...(changes("provenance") ? sourceSlots(table) : []).map(
      (slot): Assignment => [
        slot,
        sql`case when v.sets_provenance then ${shareOf(table, slot, sql`v.provenance`)} else ${row.column(slot)}::text[] end`,
      ],
    ),
    [
      changes("embedding") ? table.mapped.embedding : undefined,
      sql`case when v.embedding is null then ${row.raw("embedding")} when v.embedding = '"none"' then null
        when v.embedding = '"empty"' then ${emptyVector} else ${vectorOf(scope, sql`v.embedding`)} end`,
    ],
  ];
}
