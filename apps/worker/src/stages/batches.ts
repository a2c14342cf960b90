import { setTimeout as sleep } from "node:timers/promises";
import type { ChangeStage, SkipReason, StageCounts } from "@compactor/contract";
import {
  DatabaseError,
  type Range,
  type Run,
  replanRefused,
  shortenRange,
  type Tally,
  tallyChanges,
} from "@compactor/ledger";
import { stageCountsOf } from "@compactor/runs";
import { BatchSize } from "./batch-size.ts";
import type { Ports } from "./ports.ts";

export type BatchPorts = Ports<"store" | "ledger" | "limits" | "signal" | "report">;

/** Applying and undoing go through a plan in the same way. This holds what differs between them. */
export interface Pass {
  backward: boolean;
  /** Settles the planned changes of a range in one transaction. Returns how many wait for a lock instead. */
  settle(range: Range, lastTry: boolean): Promise<number>;
  skip(range: Range, reason: SkipReason): Promise<unknown>;
  /** Whether changes of this stage may be settled out of order. */
  mayReorder(stage: ChangeStage): boolean;
}

const LOCK_WAITS_MS = [20, 50, 130, 300, 500, 1000, 1000];
const MOST_ROUNDS = 20;
/** This many fit in memory whatever their size, so a small project is spared the query that measures them. */
const FEW_CHANGES = 125;

/** Settles every planned change, stage by stage. Returns what was skipped. */
export async function settlePlan(ports: BatchPorts, run: Run, tally: Tally[], pass: Pass): Promise<StageCounts> {
  const total = sum(tally);
  let done = total - sum(tally.filter(({ state }) => state === "planned"));
  const stages = [...new Set(tally.map(({ stage }) => stage))];
  for (const stage of pass.backward ? stages.reverse() : stages) {
    const parts = tally.filter((part) => part.stage === stage);
    const planned = parts.find(({ state }) => state === "planned");
    if (planned) {
      await settleInBatches(ports, run, planned, pass, (share) =>
        ports.report({ done: done + Math.floor(share * planned.count), total }),
      );
      done += planned.count;
    }
    if (pass.mayReorder(stage)) await retryRefused(ports, run, parts, pass);
  }
  return stageCountsOf(await ports.ledger.readLong((tx) => tallyChanges(tx, run.number)), "skipped");
}

const sum = (tally: Tally[]): number => tally.reduce((total, { count }) => total + count, 0);

async function settleInBatches(
  ports: BatchPorts,
  run: Run,
  whole: Range,
  pass: Pass,
  onProgress?: (share: number) => void,
): Promise<void> {
  const length = whole.to - whole.from + 1;
  const batchSize = new BatchSize(ports.limits.batchChanges);
  for (let covered = 0; covered < length; ) {
    onProgress?.(covered / length);
    const size = Math.min(batchSize.next, length - covered);
    const from = pass.backward ? whole.to - covered - size + 1 : whole.from + covered;
    const most = { from, to: from + size - 1 };
    const range =
      size <= FEW_CHANGES ? most : await ports.ledger.read((tx) => shortenRange(tx, run.number, most, pass.backward));
    const began = performance.now();
    await settleOrSkip(ports, range, pass);
    covered += range.to - range.from + 1;
    batchSize.took((performance.now() - began) * (ports.store.heldShare ?? 1));
  }
}

/** An error does not say which row it is about, so a batch that meets one is halved until that row is alone. */
async function settleOrSkip(ports: BatchPorts, range: Range, pass: Pass): Promise<void> {
  for (const wait of [...LOCK_WAITS_MS, undefined]) {
    ports.signal.throwIfAborted();
    try {
      if ((await pass.settle(range, wait === undefined)) === 0) return;
    } catch (error) {
      if (!(error instanceof DatabaseError && (error.isRefusal || error.isLockWait || error.isTimeout))) throw error;
      if (range.from < range.to) {
        for (const half of halves(range, pass.backward)) await settleOrSkip(ports, half, pass);
        return;
      }
      if (error.isTimeout) throw error;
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

/**
 * Tries refused changes again, since a row may be refused merely because it came before one that it refers to, or that
 * refers to it.
 */
async function retryRefused(ports: BatchPorts, run: Run, parts: Tally[], pass: Pass): Promise<void> {
  const stage = { from: Math.min(...parts.map(({ from }) => from)), to: Math.max(...parts.map(({ to }) => to)) };
  let before = sum(parts);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const refused = await ports.ledger.writeLong((tx) => replanRefused(tx, run.number, stage, before));
    if (refused === 0) return;
    await settleInBatches(ports, run, stage, pass);
    before = refused;
  }
}
