import { list, query, type Tx } from "@compactor/ledger/sql";
import { type Fields, fieldsOf } from "@compactor/rules";
import { sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";

/** By id, the fields that the description lists as bookkeeping, such as mem0's `updated_at`. */
export async function readBookkeeping(tx: Tx, { table, project }: Scope, ids: string[]): Promise<Map<string, Fields>> {
  const slots = table.bookkeeping;
  if (slots.length === 0 || ids.length === 0) return new Map();
  const e = Row.of(table, "e");
  const rows = await query<{ id: string; values: unknown[] }>(
    tx,
    sql`select ${e.id} as id, json_build_array(${list(slots.map((slot) => e.column(slot)))}) as values
      from ${table.sql} e where ${e.inProject(project)} and ${e.hasIdIn(ids)}`,
  );
  return new Map(rows.map(({ id, values }) => [id, fieldsOf(slots.map(({ name }, place) => [name, values[place]]))]));
}
