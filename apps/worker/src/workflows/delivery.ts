import { proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../activities/index.ts";
import { DELIVERY_QUEUE, stages } from "./proxies.ts";

const { deliverAudit } = proxyActivities<Activities>({
  taskQueue: DELIVERY_QUEUE,
  startToCloseTimeout: "1 minute",
  heartbeatTimeout: "15 seconds",
  scheduleToCloseTimeout: "7 days",
  retry: { initialInterval: "1 second", maximumInterval: "1 minute" },
});

/** A workflow of its own, so that it never holds up a run and outlives a cancelled one. */
export async function deliveryWorkflow(auditId: string): Promise<void> {
  await deliverAudit(auditId).catch(() => stages.abandonDelivery(auditId));
}
