import { once, setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { packageFile } from "@compactor/runtime/package-file";
import { THREAD_FILE } from "./built-files.ts";
import { loadKernel } from "./load-kernel.ts";
import { joinPairs, type Pairs, TooManyPairs } from "./pairs.ts";
import { countComparisons, type ScanRequest } from "./request.ts";
import { type Rows, rowsInBlock } from "./rows.ts";
import { sharedArray } from "./shared-memory.ts";
import type { Job, Sketches, steps } from "./steps.ts";

type Steps = typeof steps;

/** Another thread is worth starting for each this many multiplications that a plain scan would make. */
const WORK_PER_THREAD = 100_000_000;
const PROGRESS_INTERVAL_MS = 100;

function counter(): Uint32Array {
  return new Uint32Array(new SharedArrayBuffer(4));
}

function plainRows({ dimensions, length, blocks }: Rows): Rows {
  return { dimensions, length, blocks: [...blocks] };
}

function roomForSketches(rows: Rows, width: number): Int16Array[] {
  return rows.blocks.map((_, block) => sharedArray(Int16Array, rowsInBlock(rows, block) * width));
}

function countTiles({ left, right }: Job): number {
  return right ? left.blocks.length * right.blocks.length : (left.blocks.length * (left.blocks.length + 1)) / 2;
}

async function runSteps(job: Job, threads: Worker[], signal: AbortSignal): Promise<Pairs> {
  async function run<Step extends keyof Steps>(
    thread: Worker,
    step: Step,
    sketches?: Sketches,
  ): Promise<ReturnType<Steps[Step]>> {
    thread.postMessage({ step, sketches });
    const [result] = await once(thread, "message", { signal });
    return result;
  }

  setMaxListeners(threads.length, signal);
  const plan = await run(threads[0] as Worker, "plan");
  const left = roomForSketches(job.left, plan.width);
  const sketches = { plan, left, right: job.right && roomForSketches(job.right, plan.width) };
  await Promise.all(threads.map((thread) => run(thread, "sketch", sketches)));
  const parts = await Promise.all(threads.map((thread) => run(thread, "scan", sketches)));
  if (Atomics.load(job.pairsFound, 0) > job.maxPairs) throw new TooManyPairs(job.maxPairs);
  return joinPairs(parts.flat());
}

/**
 * Shrinks each vector to a short int16 sketch that can only understate distances, compares all sketches in
 * WebAssembly SIMD, and takes the full cosine only of pairs whose sketches are near. It all happens on threads,
 * which end with the scan and so give their memory back.
 */
export async function boundedScan(request: ScanRequest): Promise<Pairs> {
  const { left, right, threshold, maxPairs, signal, onProgress } = request;
  const kernel = await loadKernel();
  signal?.throwIfAborted();
  const job: Job = {
    module: kernel,
    left: plainRows(left),
    right: right && plainRows(right),
    threshold,
    maxPairs,
    blocksTaken: counter(),
    tilesTaken: counter(),
    pairsFound: counter(),
  };
  const tiles = countTiles(job);
  const useful = Math.min(tiles, Math.ceil((countComparisons(job) * left.dimensions) / WORK_PER_THREAD));
  const stopper = new AbortController();
  const stop = (reason: unknown): void => stopper.abort(reason);
  const stopped = AbortSignal.any(signal ? [signal, stopper.signal] : [stopper.signal]);
  const ticker = setInterval(() => {
    try {
      onProgress?.(Math.min(1, Atomics.load(job.tilesTaken, 0) / tiles));
    } catch (error) {
      stop(error);
    }
  }, PROGRESS_INTERVAL_MS);
  const threads: Worker[] = [];
  try {
    do {
      // No execArgv: the script is plain JavaScript, and the parent's loaders would only slow its start.
      threads.push(new Worker(packageFile("dist", THREAD_FILE), { workerData: job, execArgv: [] }).on("error", stop));
    } while (threads.length < Math.min(useful, request.threads ?? availableParallelism()));
    return await runSteps(job, threads, stopped);
  } catch (error) {
    throw stopped.aborted ? stopped.reason : error;
  } finally {
    clearInterval(ticker);
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}
