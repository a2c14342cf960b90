// What a query needs: the connection of an open transaction, and the ways to run a statement on it.
import { type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import type { PendingQuery, Sql } from "postgres";
import { DatabaseError, withoutData } from "./errors.ts";

const ROWS_PER_FETCH = 64;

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

/** The driver's own query, which can hand over its rows before the last has come. */
function streaming(tx: Tx, statement: SQL): PendingQuery<object[]> {
  const { sql: text, params } = new PgDialect().sqlToQuery(statement);
  return tx.$client.unsafe(text, params as never[]);
}

/** Hands over each row as it arrives, so that only what the caller keeps of it stays in memory. */
export async function queryEach<Row>(tx: Tx, statement: SQL, onRow: (row: Row) => void): Promise<void> {
  // An error that was thrown inside the driver would break its connection.
  const thrown: unknown[] = [];
  await streaming(tx, statement)
    .forEach((row) => {
      try {
        if (thrown.length === 0) onRow(row as Row);
      } catch (error) {
        thrown.push(error);
      }
    })
    .catch((error) => Promise.reject(withoutData(error, true)));
  if (thrown.length > 0) throw thrown[0];
}

/** Fetches a few rows at a time. The server does no work for those that the caller does not wait for. */
export async function* queryLazily<Row>(tx: Tx, statement: SQL): AsyncGenerator<Row> {
  try {
    for await (const rows of streaming(tx, statement).cursor(ROWS_PER_FETCH)) yield* rows as Row[];
  } catch (error) {
    throw withoutData(error, true);
  }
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
