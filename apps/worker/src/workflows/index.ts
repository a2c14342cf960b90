// Runs in flight replay this code after an upgrade: see CONTRIBUTING.md before changing it.
export { compactionWorkflow } from "./compaction.ts";
export { deliveryWorkflow } from "./delivery.ts";
export { applyWorkflow, undoWorkflow } from "./follow-ups.ts";
export { nodesWorkflow } from "./nodes.ts";
export { firingWorkflow, sweepWorkflow } from "./sweep.ts";
