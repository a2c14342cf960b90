import { and, eq, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { scanCache } from "./schema.ts";
import { textArray } from "./values.ts";

export async function readScanCache(tx: Tx, project: string, key: string): Promise<Buffer | undefined> {
  const [row] = await tx
    .select()
    .from(scanCache)
    .where(and(eq(scanCache.project, project), eq(scanCache.key, key)));
  return row?.data;
}

export async function writeScanCache(tx: Tx, project: string, key: string, data: Buffer): Promise<void> {
  await tx
    .insert(scanCache)
    .values({ project, key, data })
    .onConflictDoUpdate({
      target: [scanCache.project, scanCache.key],
      set: { data: sql`excluded.data`, written_at: sql`now()` },
    });
}

export async function pruneScanCache(tx: Tx, project: string, keep: string[] = []): Promise<void> {
  await tx.delete(scanCache).where(sql`project = ${project} and key not in (select unnest(${textArray(keep)}))`);
}
