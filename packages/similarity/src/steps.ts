import { createFullCheck } from "./full-check.ts";
import { PairList, type Pairs } from "./pairs.ts";
import { type Plan, planScan } from "./plan.ts";
import type { Sides } from "./request.ts";
import { BLOCK_ROWS, rowAt, rowsInBlock } from "./rows.ts";
import { Sieve } from "./sieve.ts";
import { createSketcher } from "./sketch.ts";

/** What every thread of one scan holds. The counters are shared, and hold one number each. */
export interface Job extends Sides {
  module: WebAssembly.Module;
  threshold: number;
  maxPairs: number;
  blocksTaken: Uint32Array;
  tilesTaken: Uint32Array;
  pairsFound: Uint32Array;
}

/** A plan, and the shared memory that holds each block's sketches. */
export interface Sketches {
  plan: Plan;
  left: Int16Array[];
  right?: Int16Array[];
}

/**
 * Shares a list among threads that all walk it. Called once for each item, the function says whether it is this
 * thread's.
 */
function takeTurns(taken: Uint32Array): () => boolean {
  let position = 0;
  let mine = -1;
  return () => {
    if (mine < position) mine = Atomics.add(taken, 0, 1);
    return mine === position++;
  };
}

function plan(job: Job): Plan {
  return planScan(job.module, job, job.threshold);
}

function sketch(job: Job, sketches: Sketches): void {
  const write = createSketcher(job.module, sketches.plan);
  const isMine = takeTurns(job.blocksTaken);
  for (const side of ["left", "right"] as const) {
    const rows = job[side];
    for (const [block, out] of sketches[side]?.entries() ?? []) {
      if (!rows || !isMine()) continue;
      const vectors = Array.from({ length: rowsInBlock(rows, block) }, (_, i) => rowAt(rows, block * BLOCK_ROWS + i));
      write(vectors, out);
    }
  }
}

/** Returns the pairs of each tile that had any, stopping once the threads together have found too many. */
function scan(job: Job, { plan, left, right }: Sketches): Pairs[] {
  const sieve = new Sieve(job.module, plan.width);
  const cosineOf = createFullCheck(job.module, job.left, job.right ?? job.left);
  const isMine = takeTurns(job.tilesTaken);
  const found = new PairList();
  const parts: Pairs[] = [];
  for (const [columnBlock, columns] of (right ?? left).entries()) {
    for (const [rowBlock, rows] of (right ? left : left.slice(0, columnBlock + 1)).entries()) {
      if (!isMine()) continue;
      for (const candidate of sieve.sift(rows, columns, plan)) {
        const first = rowBlock * BLOCK_ROWS + (candidate >>> 16);
        const second = columnBlock * BLOCK_ROWS + (candidate & 0xffff);
        const similarity = cosineOf(first, second);
        if (similarity > job.threshold) found.add(first, second, similarity);
      }
      if (Atomics.add(job.pairsFound, 0, found.length) + found.length > job.maxPairs) return [];
      if (found.length > 0) parts.push(found.take());
    }
  }
  return parts;
}

/** The steps of a bounded scan, as a thread runs them. */
export const steps = { plan, sketch, scan };
