import type { Audit, Delivery } from "@compactor/contract";
import { readPendingAudits, settleDeliveriesIfPending } from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import { Context } from "@temporalio/activity";
import type { Services } from "../services.ts";

const POSTED_AT_ONCE = 10;

/** Posts each pending audit of a delivery. It throws, to be tried again, if any of them may yet get through. */
export async function deliverAudit(services: Services, id: string): Promise<void> {
  const { database, memoryService } = services;
  const pending = await database.transaction((tx) => readPendingAudits(tx, id));
  if (!memoryService) return settle(services, pending, "not_configured");
  const outages: unknown[] = [];
  while (pending.length > 0) {
    const delivered: Audit[] = [];
    const refused: Audit[] = [];
    const post = (audit: Audit): Promise<unknown> =>
      memoryService.post(audit, Context.current().cancellationSignal).then(
        () => delivered.push(audit),
        (err) => {
          if (!(err instanceof Failure)) return outages.push(err);
          services.logger.warn({ audit_id: audit.audit_id, err }, "an audit was refused");
          return refused.push(audit);
        },
      );
    await Promise.all(pending.splice(0, POSTED_AT_ONCE).map(post));
    await settle(services, delivered, "delivered");
    await settle(services, refused, "failed");
    // The memory service seems to be down, and the rest can wait.
    if (delivered.length + refused.length === 0) break;
  }
  if (outages.length > 0) throw outages[0];
}

export async function abandonDelivery(services: Services, id: string): Promise<void> {
  await settle(services, await services.database.transaction((tx) => readPendingAudits(tx, id)), "failed");
}

async function settle({ database, logger }: Services, audits: Audit[], delivery: Delivery): Promise<void> {
  if (audits.length === 0) return;
  const ids = audits.map(({ audit_id }) => audit_id);
  await database.transaction((tx) => settleDeliveriesIfPending(tx, ids, delivery));
  if (delivery === "failed") for (const audit_id of ids) logger.error({ audit_id }, "gave up delivering an audit");
}
