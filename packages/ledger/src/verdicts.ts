import { hash } from "node:crypto";
import { sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { markUsed } from "./retention.ts";
import { verdicts } from "./schema.ts";
import { textArray } from "./values.ts";

export type CachedVerdict = Omit<typeof verdicts.$inferSelect, "used_at">;

/** Each project has verdicts of its own, as Claude's reason for one pair can quote any fact in the same request. */
export const verdictKey = (project: string, questionKey: string): string => hash("sha256", questionKey + project);

export async function readCachedVerdicts(tx: Tx, keys: string[]): Promise<CachedVerdict[]> {
  await markUsed(tx, verdicts, sql`select unnest(${textArray(keys)})`);
  return tx
    .select()
    .from(verdicts)
    .where(sql`key = any(${textArray(keys)})`);
}

/** The first verdict on a pair stands. */
export async function cacheVerdicts(tx: Tx, rows: CachedVerdict[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.insert(verdicts).values(rows).onConflictDoNothing();
}
