import type { Audit, Delivery } from "@compactor/contract";
import { and, eq, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { audits, runs } from "./schema.ts";

export async function insertAudit(tx: Tx, audit: typeof audits.$inferInsert): Promise<void> {
  await tx.insert(audits).values(audit);
}

export async function findAudit(tx: Tx, id: string): Promise<Audit | undefined> {
  const [row] = await tx.select().from(audits).innerJoin(runs, eq(runs.id, audits.run_id)).where(eq(audits.id, id));
  if (!row) return undefined;
  const { exact_deduped, stale_gc, semantic_merged, duration, delivery } = row.audits;
  const { project, kind, status, input, requested_by, details } = row.runs;
  return {
    audit_id: id,
    compaction_id: row.runs.id,
    project,
    kind,
    status,
    dry_run: input.dry_run,
    tier: input.tier,
    exact_deduped,
    stale_gc,
    semantic_merged,
    duration,
    requested_by,
    delivery,
    ...(input.subject === "nodes" && { nodes_merged: details.nodes_merged ?? 0 }),
  };
}

export async function settleDeliveryIfPending(tx: Tx, id: string, delivery: Delivery): Promise<void> {
  await tx
    .update(audits)
    .set({ delivery })
    .where(and(eq(audits.id, id), eq(audits.delivery, "pending")));
}

/** Picks pending audits at random, so that a long backlog cannot hide any of them for good. */
export async function samplePendingAudits(tx: Tx, limit: number): Promise<string[]> {
  const rows = await tx
    .select({ id: audits.id })
    .from(audits)
    .where(eq(audits.delivery, "pending"))
    .orderBy(sql`random()`)
    .limit(limit);
  return rows.map(({ id }) => id);
}
