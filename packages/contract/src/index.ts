export * from "./compaction.ts";
export * from "./edge.ts";
export * from "./ledger.ts";
export * from "./parse.ts";
export * from "./primitives.ts";
export * from "./problem.ts";
export * from "./project.ts";
export * from "./run.ts";
