import { sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { markUsed } from "./retention.ts";
import { verdicts } from "./schema.ts";
import { textArray } from "./values.ts";

export type CachedVerdict = Omit<typeof verdicts.$inferSelect, "used_at">;

export async function readCachedVerdicts(tx: Tx, keys: string[]): Promise<CachedVerdict[]> {
  await markUsed(tx, verdicts, sql`select unnest(${textArray(keys)})`);
  return tx
    .select()
    .from(verdicts)
    .where(sql`key = any(${textArray(keys)})`);
}

/** The first verdict on a pair stands. Rows go in by key, so that two runs that write the same keys cannot deadlock. */
export async function cacheVerdicts(tx: Tx, rows: CachedVerdict[]): Promise<void> {
  if (rows.length === 0) return;
  await tx
    .insert(verdicts)
    .values(rows.toSorted((a, b) => (a.key < b.key ? -1 : 1)))
    .onConflictDoNothing();
}
