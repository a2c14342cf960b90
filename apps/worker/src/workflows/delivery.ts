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

/** Delivers one audit, or a sweep's batch of them. It is a workflow of its own, so that it never holds up a run and outlives a cancelled one. */
export async function deliveryWorkflow(id: string): Promise<void> {
  await deliverAudit(id).catch(() => stages.abandonDelivery(id));
}
