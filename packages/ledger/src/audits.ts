import type { Audit, Delivery } from "@compactor/contract";
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import type { AuditRow, RunRow } from "./runs.ts";
import { audits, runs } from "./schema.ts";

export async function insertAudit(tx: Tx, audit: typeof audits.$inferInsert): Promise<void> {
  await tx.insert(audits).values(audit);
}

export async function findAudit(tx: Tx, id: string): Promise<Audit | undefined> {
  const [row] = await tx.select().from(audits).innerJoin(runs, eq(runs.id, audits.run_id)).where(eq(audits.id, id));
  return row && auditOf(row);
}

/** The pending audits of a delivery, in random order. A delivery has the id of its one audit, or of a batch. */
export async function readPendingAudits(tx: Tx, deliveryId: string): Promise<Audit[]> {
  const ofDelivery = sql`array(select run_id from ${audits} where id = ${deliveryId}
    union all select id from ${runs} where audit_batch = ${deliveryId})`;
  const rows = await tx
    .select()
    .from(audits)
    .innerJoin(runs, eq(runs.id, audits.run_id))
    .where(sql`${runs.id} = any(${ofDelivery})`)
    .orderBy(sql`random()`);
  return rows.map(auditOf).filter(({ delivery }) => delivery === "pending");
}

function auditOf(row: { audits: AuditRow; runs: RunRow }): Audit {
  const { id, exact_deduped, stale_gc, semantic_merged, duration, delivery } = row.audits;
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

export async function settleDeliveriesIfPending(tx: Tx, auditIds: string[], delivery: Delivery): Promise<void> {
  await tx
    .update(audits)
    .set({ delivery })
    .where(and(inArray(audits.id, auditIds), eq(audits.delivery, "pending")));
}

/** A random share, so that a long backlog hides none of them for good. */
export async function samplePendingDeliveries(tx: Tx, limit: number): Promise<string[]> {
  const rows = await tx
    .select({ id: sql<string>`coalesce(${runs.audit_batch}, ${audits.id})` })
    .from(audits)
    .innerJoin(runs, eq(runs.id, audits.run_id))
    .where(eq(audits.delivery, "pending"))
    .orderBy(sql`random()`)
    .limit(limit);
  return [...new Set(rows.map(({ id }) => id))];
}
