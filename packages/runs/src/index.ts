export type { RunContext } from "./context.ts";
export * from "./exclusions.ts";
export * from "./finish.ts";
export * from "./forget.ts";
export * from "./reconcile.ts";
export * from "./schedules.ts";
export * from "./start.ts";
export { callTemporal, type Heartbeat, runIdOf, startDelivery } from "./workflows.ts";
