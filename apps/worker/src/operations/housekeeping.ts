import { setTimeout as sleep } from "node:timers/promises";
import {
  forgetCachedContent,
  forgetContent,
  holdIfUnused,
  ledgerLength,
  listExpiredRuns,
  listUnfinishedRuns,
  listUnfinishedSweeps,
  samplePendingDeliveries,
} from "@compactor/ledger";
import { reconcile, reconcileSweep, startDelivery, upgradeTemporal } from "@compactor/runs";
import type { Services } from "../services.ts";
import { pruneOldRuns, pruneOldSweeps, pruneUnusedCaches } from "./retention.ts";

type Chore = (services: Services, signal: AbortSignal) => Promise<void>;

const PAUSE_MS = 10_000;
const HOUR_MS = 3_600_000;
const RUNS_PER_ROUND = 1000;
const AUDITS_PER_ROUND = 20;
const ROWS_AT_ONCE = 5000;

/** Does what no workflow is left to do, until the signal aborts. Any number of workers may do so at once. */
export async function keepHouse(services: Services, signal: AbortSignal): Promise<void> {
  // Side by side: one chore may be long, or wait for a lock that another has to free.
  const repeat = async (chore: Chore, pauseMs = PAUSE_MS): Promise<void> => {
    while (!signal.aborted) {
      await chore(services, signal).catch((err) => {
        if (!signal.aborted) services.logger.warn({ err }, "housekeeping failed");
      });
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  };
  const often: Chore[] = [
    endAbandonedTransactions,
    reconcileRuns,
    reconcileSweeps,
    resumeDeliveries,
    forgetExpiredRuns,
    pruneOldRuns,
    pruneOldSweeps,
    untilDone(upgradeTemporal),
  ];
  // This one reads the caches whole: hourly, unless they are kept for under a day.
  const cachesMs = Math.max(Math.min(services.retentionDays ?? 1, 1) * HOUR_MS, PAUSE_MS);
  await Promise.all([...often.map((chore) => repeat(chore)), repeat(pruneUnusedCaches, cachesMs)]);
}

/** A chore that is tried until it has succeeded once. */
function untilDone(chore: Chore): Chore {
  let isDone = false;
  return async (services, signal) => {
    if (!isDone) await chore(services, signal);
    isDone = true;
  };
}

async function endAbandonedTransactions({ database, logger }: Services): Promise<void> {
  const count = await database.endAbandonedTransactions();
  if (count > 0) logger.warn({ count }, "ended transactions whose client had gone silent");
}

async function reconcileRuns(services: Services, signal: AbortSignal): Promise<void> {
  for (const run of await services.database.transaction(listUnfinishedRuns)) {
    if (!signal.aborted) await reconcile(services, { ...run, audit: null });
  }
}

async function reconcileSweeps(services: Services, signal: AbortSignal): Promise<void> {
  for (const sweep of await services.database.transaction(listUnfinishedSweeps)) {
    if (!signal.aborted) await reconcileSweep(services, sweep);
  }
}

async function resumeDeliveries({ database, temporal }: Services, signal: AbortSignal): Promise<void> {
  for (const id of await database.transaction((tx) => samplePendingDeliveries(tx, AUDITS_PER_ROUND))) {
    if (!signal.aborted) await startDelivery(temporal, id);
  }
}

/** Once a run's undo window has closed, no copy of its edges' content may stay. */
export async function forgetExpiredRuns({ database }: Pick<Services, "database">, signal?: AbortSignal): Promise<void> {
  for (const run of await database.transaction((tx) => listExpiredRuns(tx, RUNS_PER_ROUND))) {
    if (!(await database.transaction((tx) => holdIfUnused(tx, run.id)))) continue;
    const length = await database.transaction((tx) => ledgerLength(tx, run.number));
    for (let from = 1; from <= length && !signal?.aborted; from += ROWS_AT_ONCE) {
      await database.transaction((tx) => forgetContent(tx, run.number, { from, to: from + ROWS_AT_ONCE - 1 }));
    }
    if (signal?.aborted) return;
    await database.longTransaction((tx) => forgetCachedContent(tx, run));
  }
}
