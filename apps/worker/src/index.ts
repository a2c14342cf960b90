export { createVerifier } from "./claude/index.ts";
export * from "./evaluation/index.ts";
export { type RunningWorker, startWorker } from "./worker.ts";
