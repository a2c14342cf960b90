import { queryOne, type Tx } from "@compactor/ledger/sql";
import { Failure } from "@compactor/runtime";
import { sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";

/**
 * A plan names edges by id. Where no index makes ids unique, as in a table partitioned by time, the rows are checked.
 */
export async function requireUniqueIds(tx: Tx, { table, project }: Scope): Promise<void> {
  if (table.hasUniqueIds) return;
  const e = Row.of(table, "e");
  const { repeats } = await queryOne<{ repeats: number }>(
    tx,
    sql`select (count(${e.id}) - count(distinct ${e.id}))::float8 as repeats
      from ${table.sql} e where ${e.inProject(project)}`,
  );
  if (repeats === 0) return;
  throw new Failure(
    "id_not_unique",
    `Rows of this project that repeat another's "${table.mapped.id.name}" in ${table.name}: ${repeats}. ` +
      "Nothing was changed. In EDGE_TABLE, map id to a column that is unique within a project.",
  );
}
