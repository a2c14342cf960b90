export { findSimilarPairs } from "./find.ts";
export { findNearest, type Neighbour, unitCopyOf } from "./nearest.ts";
export { type Pairs, TooManyPairs } from "./pairs.ts";
export { LOWEST_THRESHOLD, type ScanRequest } from "./request.ts";
export { SixBitCodec, widenThreshold } from "./six-bit.ts";
export { SPELLING_DIMENSIONS, spellingOf } from "./spelling.ts";
export { Vectors } from "./vectors.ts";
