// What a query needs: the connection of an open transaction, and the ways to run a statement on it.
import { type SQL, sql } from "drizzle-orm";
import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import type { Sql } from "postgres";
import { DatabaseError } from "./errors.ts";

/** An open transaction. `$client` is the same connection, for `COPY`. */
export type Tx = PostgresJsDatabase & { $client: Sql };
export type Work<Result> = (tx: Tx) => Promise<Result>;

export async function query<Row>(tx: Tx, statement: SQL): Promise<Row[]> {
  return (await tx.execute(statement)) as unknown as Row[];
}

export async function queryOne<Row>(tx: Tx, statement: SQL): Promise<Row> {
  const [row] = await query<Row>(tx, statement);
  if (!row) throw new DatabaseError("02000", "PostgreSQL: a statement returned no row.");
  return row;
}

/** Runs a statement, and returns how many rows it wrote. */
export async function write(tx: Tx, statement: SQL): Promise<number> {
  return (await tx.execute(statement)).count;
}

export async function ping(tx: Tx): Promise<void> {
  await tx.execute(sql`select 1`);
}

/**
 * A fresh plan or import has no statistics, so the planner expects one row and nests loops over millions.
 * A run's statements narrow each side by its index, and are then best joined by hash.
 */
export async function joinByHash(tx: Tx): Promise<void> {
  await tx.execute(sql`set local enable_nestloop = off`);
}
