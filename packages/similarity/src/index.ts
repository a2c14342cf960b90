export { findSimilarPairs } from "./find.ts";
export { type Pairs, TooManyPairs } from "./pairs.ts";
export type { ScanRequest } from "./request.ts";
export { Vectors } from "./vectors.ts";
