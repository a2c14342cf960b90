import { and, eq } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { unsettledBatches } from "./schema.ts";

export type UnsettledBatch = typeof unsettledBatches.$inferSelect;

export async function insertBatch(tx: Tx, batch: UnsettledBatch): Promise<void> {
  await tx.insert(unsettledBatches).values(batch);
}

export async function findUnsettledBatch(tx: Tx, project: string): Promise<UnsettledBatch | undefined> {
  return (await tx.select().from(unsettledBatches).where(eq(unsettledBatches.project, project)))[0];
}

/** Removes an unsettled batch, in the transaction that records its outcome. Returns false if another has done so. */
export async function takeBatch(tx: Tx, project: string, fence: string): Promise<boolean> {
  const isIt = and(eq(unsettledBatches.project, project), eq(unsettledBatches.fence, fence));
  return (await tx.delete(unsettledBatches).where(isIt)).count > 0;
}
