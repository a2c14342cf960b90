import type { Rows } from "./rows.ts";
import type { Vectors } from "./vectors.ts";

export interface Sides {
  left: Rows;
  right?: Rows;
}

export interface ScanRequest {
  left: Vectors;
  /** Given, pairs have `first` in `left` and `second` here. Otherwise both are in `left`, and `first < second`. */
  right?: Vectors;
  threshold: number;
  maxPairs: number;
  /** The most threads to use. All cores by default. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

export interface NearestRequest {
  /** Unit vectors of one length, as `unitCopyOf` makes them. */
  rows: Float32Array[];
  /** Each query looks only among the first `among` rows. */
  queries: { vector: Float32Array; among: number }[];
  count: number;
  signal?: AbortSignal;
  /** The most multiplications that an exact search may take. The default is a second or two. */
  exactWork?: number;
}

export const LOWEST_THRESHOLD = 0.5;

export function checkRequest({ left, right, threshold, maxPairs, threads = 1 }: ScanRequest): void {
  if (!(threshold >= LOWEST_THRESHOLD && threshold < 1)) {
    throw new RangeError(`The threshold must be from 0.5 to below 1, not ${threshold}.`);
  }
  if (!(maxPairs >= 0)) throw new RangeError(`maxPairs must be 0 or more, not ${maxPairs}.`);
  if (!Number.isInteger(threads) || threads < 1) {
    throw new RangeError(`threads must be a whole number from 1, not ${threads}.`);
  }
  if (right && right.dimensions !== left.dimensions) {
    throw new RangeError(`Vectors of ${left.dimensions} and ${right.dimensions} dimensions cannot be compared.`);
  }
}

export function countComparisons({ left, right }: Sides): number {
  return right ? left.length * right.length : (left.length * (left.length - 1)) / 2;
}
