import { setTimeout as sleep } from "node:timers/promises";
import type { SkipReason } from "@compactor/contract";
import { DatabaseError, type Range, replanRefused, type Tally } from "@compactor/database";
import type { Attempt } from "../activities/attempt.ts";

/** Applying and undoing go through a plan in the same way, and differ in this. */
export interface Pass {
  backward: boolean;
  /** Settles the planned changes of a range in one transaction. Returns how many wait for a lock instead. */
  settle(range: Range, lastTry: boolean): Promise<number>;
  skip(range: Range, reason: SkipReason): Promise<unknown>;
  /** Whether changes of this stage may be settled out of order. */
  mayReorder(stage: Tally): boolean;
}

const FIRST_BATCH = 500;
const SMALLEST_BATCH = 50;
/** About how long a batch holds its rows. */
const BATCH_MS = 250;
const LOCK_WAITS_MS = [20, 50, 130, 300, 500, 1000, 1000];
const MOST_ROUNDS = 20;

/** Settles every planned change, stage by stage. */
export async function settlePlan(attempt: Attempt, tally: Tally[], pass: Pass): Promise<void> {
  const planned = tally.filter(({ state }) => state === "planned");
  const total = sum(tally);
  let done = total - sum(planned);
  for (const stage of pass.backward ? planned.toReversed() : planned) {
    await sweep(attempt, stage, pass, (share) =>
      attempt.report({ done: done + Math.floor(share * stage.count), total }),
    );
    if (pass.mayReorder(stage)) await retryRefused(attempt, stage, pass);
    done += stage.count;
  }
}

const sum = (tally: Tally[]): number => tally.reduce((total, { count }) => total + count, 0);

/** Goes through a range in batches, sized by how long the last one took. */
async function sweep(attempt: Attempt, whole: Range, pass: Pass, onProgress?: (share: number) => void): Promise<void> {
  const length = whole.to - whole.from + 1;
  let size = FIRST_BATCH;
  for (let covered = 0; covered < length; ) {
    onProgress?.(covered / length);
    size = Math.min(size, attempt.services.limits.batchChanges, length - covered);
    const from = pass.backward ? whole.to - covered - size + 1 : whole.from + covered;
    const began = performance.now();
    await settleOrSkip(attempt, { from, to: from + size - 1 }, pass);
    covered += size;
    size = Math.max(SMALLEST_BATCH, Math.floor(size * Math.min(2, BATCH_MS / (performance.now() - began))));
  }
}

/** An error does not say which row it is about, so a batch that meets one is halved until that row is alone. */
async function settleOrSkip(attempt: Attempt, range: Range, pass: Pass): Promise<void> {
  for (const wait of [...LOCK_WAITS_MS, undefined]) {
    attempt.signal.throwIfAborted();
    try {
      if ((await pass.settle(range, wait === undefined)) === 0) return;
    } catch (error) {
      if (!(error instanceof DatabaseError && (error.isRefusal || error.isLockWait))) throw error;
      if (range.from < range.to) {
        for (const half of halves(range, pass.backward)) await settleOrSkip(attempt, half, pass);
        return;
      }
      if (error.isRefusal) return void (await pass.skip(range, "constraint"));
    }
    if (wait !== undefined) await sleep(wait);
  }
  await pass.skip(range, "busy");
}

function halves({ from, to }: Range, backward: boolean): Range[] {
  const middle = Math.floor((from + to) / 2);
  const both = [
    { from, to: middle },
    { from: middle + 1, to },
  ];
  return backward ? both.reverse() : both;
}

/** A row may be refused only because it came before one that it refers to, or that refers to it. */
async function retryRefused(attempt: Attempt, stage: Tally, pass: Pass): Promise<void> {
  let before = stage.count;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const refused = await attempt.writeLong((tx) => replanRefused(tx, attempt.run.number, stage, before));
    if (refused === 0) return;
    await sweep(attempt, stage, pass);
    before = refused;
  }
}
