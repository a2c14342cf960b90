import { setImmediate } from "node:timers/promises";
import { boundedScan } from "./bounded-scan.ts";
import type { Pairs } from "./pairs.ts";
import { plainScan } from "./plain-scan.ts";
import { checkRequest, countComparisons, type ScanRequest } from "./request.ts";

/** This many multiplications take about as long as starting a thread, so smaller scans run inline. */
const INLINE_WORK = 40_000_000;
/** What a call and a comparison cost beyond their multiplications, in the same unit. */
const CALL_WORK = 4_000;
const COMPARISON_WORK = 16;
/** Blocks of longer rows would not fit WebAssembly's memory. */
const MAX_KERNEL_DIMENSIONS = 2 ** 18;

let workSinceYield = 0;

async function inlineScan(request: ScanRequest, work: number): Promise<Pairs> {
  // Awaiting many small scans in a row would otherwise never let timers, and so heartbeats, run.
  workSinceYield += work + CALL_WORK;
  if (workSinceYield > INLINE_WORK) {
    workSinceYield = 0;
    await setImmediate();
  }
  return plainScan(request);
}

/** All pairs whose float64 cosine is strictly above the threshold. Throws `TooManyPairs` early past `maxPairs`. */
export async function findSimilarPairs(request: ScanRequest): Promise<Pairs> {
  checkRequest(request);
  request.signal?.throwIfAborted();
  const { dimensions } = request.left;
  const work = countComparisons(request) * (dimensions + COMPARISON_WORK);
  const inline = work <= INLINE_WORK || dimensions > MAX_KERNEL_DIMENSIONS;
  const pairs = await (inline ? inlineScan(request, work) : boundedScan(request));
  request.onProgress?.(1);
  return pairs;
}
