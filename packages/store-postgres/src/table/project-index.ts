import { query, type Tx } from "@compactor/ledger/sql";
import { sql } from "drizzle-orm";
import type { EdgeTable } from "./edge-table.ts";
import { Row } from "./row.ts";
import { indexKeyOf } from "./slot.ts";

/** Whether an index lists the rows by project. Only the planner can match an expression. Call `followIndexes` first. */
export async function isProjectIndexed(tx: Tx, table: EdgeTable): Promise<boolean> {
  if (table.isBuiltIn || !table.mapped.project) return true;
  const project = Row.of(table, "e").column(indexKeyOf(table.mapped.project));
  const plan = await query(tx, sql`explain (format json) select from ${table.sql} e order by ${project} limit 1`);
  return !JSON.stringify(plan).includes('"Node Type":"Sort"');
}
