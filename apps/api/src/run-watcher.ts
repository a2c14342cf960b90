import { setTimeout as sleep } from "node:timers/promises";
import { type Run, wholeDetails } from "@compactor/contract";
import { findRun, type StoredRun, scheduleOf, type Work } from "@compactor/ledger";
import { atRest, type ObservedRun, type RunContext, reconcile, resultOf } from "@compactor/runs";
import pLimit from "p-limit";
import { SharedCalls } from "./shared-calls.ts";

const ROW_MS = 20;
const WORKFLOW_MS = 400;
const SLOWEST_POLL_MS = 250;
const DESCRIBED_AT_ONCE = 16;

/** Follows runs for any number of callers, at the cost to PostgreSQL and Temporal of about one. */
export class RunWatcher {
  private readonly rows = new SharedCalls<StoredRun | undefined>(ROW_MS);
  private readonly workflows = new SharedCalls<ObservedRun>(WORKFLOW_MS);
  /** Once the API stops, nobody waits any longer. */
  isStopped = false;

  constructor(private readonly services: RunContext & { transaction<Result>(work: Work<Result>): Promise<Result> }) {}

  /** Reads the run, or returns the copy that was read a moment ago. */
  find(id: string): Promise<StoredRun | undefined> {
    return this.rows.get(id, () => this.services.transaction((tx) => findRun(tx, { id })));
  }

  /** Makes the next `find` read the run anew. */
  forget(id: string): void {
    this.rows.forget(id);
  }

  /** Adds what Temporal knows of an unfinished run. */
  async observe(run: StoredRun): Promise<ObservedRun> {
    if (run.finished_at !== null) return atRest(run);
    const seen = await this.workflows.get(run.id, () => reconcile(this.services, run));
    return seen.finished_at === null
      ? { ...run, stage: seen.stage, progress: seen.progress, waiting: seen.waiting }
      : seen;
  }

  async observeAll(runs: StoredRun[]): Promise<ObservedRun[]> {
    const limit = pLimit(DESCRIBED_AT_ONCE);
    try {
      return await Promise.all(runs.map((run) => limit(() => this.observe(run))));
    } finally {
      limit.clearQueue();
    }
  }

  /** Returns when the run has ended, the time is up, the caller has left, or the API stops. */
  async waitFor(run: StoredRun, seconds: number, hasLeft: () => boolean): Promise<ObservedRun> {
    const start = Date.now();
    for (let current = run; ; ) {
      const seen = await this.observe(current);
      const waited = Date.now() - start;
      const left = start + seconds * 1000 - Date.now();
      if (seen.finished_at !== null || left <= 0 || this.isStopped || hasLeft()) return seen;
      // The pause grows with the wait: a short run is reported at once, and on a long one a little lag goes unnoticed.
      await sleep(Math.min(ROW_MS + waited / 20, SLOWEST_POLL_MS, left));
      current = (await this.find(run.id)) ?? current;
    }
  }

  stop(): void {
    this.isStopped = true;
  }
}

export function presentRun(run: ObservedRun): Run {
  const { id, kind, parent_id, status, input, stage, progress, error, created_at, finished_at, undoable_until } = run;
  return {
    id,
    kind,
    parent_id,
    schedule: scheduleOf(run),
    sweep_id: run.sweep_id,
    status,
    input,
    stage,
    progress,
    waiting: run.waiting,
    result: run.audit && resultOf(run.audit),
    details: wholeDetails(run.details),
    warnings: Object.entries(run.warnings).map(([code, message]) => ({ code, message })),
    error,
    created_at,
    finished_at,
    undoable_until,
  };
}
