export * from "./candidates.ts";
export * from "./census.ts";
export * from "./decisions.ts";
export * from "./facts.ts";
export { hideId } from "./hidden-ids.ts";
export * from "./merges.ts";
export * from "./moves.ts";
export * from "./recheck.ts";
