import { query, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";

const ROWS_AT_ONCE = 2000;

/** Reads the rows of a query through a cursor, so that memory stays bounded. */
export async function* batchesOf<Row>(tx: Tx, statement: SQL): AsyncGenerator<Row[]> {
  await tx.execute(sql`declare batches no scroll cursor for ${statement}`);
  for (let isFull = true; isFull; ) {
    const rows = await query<Row>(tx, sql.raw(`fetch ${ROWS_AT_ONCE} from batches`));
    isFull = rows.length === ROWS_AT_ONCE;
    yield rows;
  }
  await tx.execute(sql`close batches`);
}
