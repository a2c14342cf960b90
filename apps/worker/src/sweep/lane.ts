import { randomUUID } from "node:crypto";
import {
  claimMember,
  countRunsFailedWith,
  type Member,
  type StoredRun,
  type SweepRow,
  settleMember,
  stopSweep,
  type Tx,
} from "@compactor/ledger";
import { requireSameTable, requireSweep, startDelivery } from "@compactor/runs";
import type { EdgeStore } from "@compactor/store";
import type { Services } from "../services.ts";
import { sweepProject } from "./project.ts";

/** One of the activities that work through a sweep side by side. Its name stays the same from turn to turn. */
export interface Lane {
  sweep_id: string;
  name: string;
  large: boolean;
}

export interface Turn {
  /** `waiting` means that the lane's project has a run under way elsewhere. */
  state: "more" | "waiting" | "done";
  /** How many projects the turn brought to their end. */
  settled: number;
}

/** Errors that every project would meet, and after how many failed runs a sweep gives up. An outage gets longer. */
const FAILURES_TO_STOP: Record<string, number> = {
  claude_misconfigured: 3,
  claude_unauthorized: 3,
  claude_unknown_model: 3,
  claude_spend_limit: 3,
  price_unknown: 3,
  table_mismatch: 3,
  invalid_setting: 3,
  claude_rejected: 20,
  claude_unavailable: 20,
  embeddings_rejected: 20,
  embeddings_unavailable: 20,
};

/**
 * Claims and sweeps one project after another, for one turn. The lane then gives its place on the worker to whatever
 * else waits, such as another sweep. The audits of one turn are delivered as one batch of work.
 */
export async function takeTurn(worker: Services, lane: Lane, signal: AbortSignal): Promise<Turn> {
  const { database, limits, metrics } = worker;
  const until = Date.now() + limits.laneTurnMs;
  const sweep = await database.transaction((tx) => requireSweep(tx, lane.sweep_id));
  const claim = (tx: Tx): Promise<Member | undefined> => claimMember(tx, sweep.id, lane.name, lane.large);
  let member = await database.transaction(claim);
  if (!member) return { state: "done", settled: 0 };

  const store = await worker.store.open(database);
  requireSameTable(sweep, store.fingerprint, "Sweep");
  // Checking the store anew for each stage would cost more than a small project's work.
  const open = async (): Promise<EdgeStore> => (Date.now() < until ? store : worker.store.open(database));
  const services = { ...worker, store: { open } };
  const turn = { services, sweep, store, auditBatch: randomUUID(), signal };
  // A run that an earlier turn began is of that turn's batch.
  const batches = new Set<string>();
  let settled = 0;
  try {
    while (member) {
      const current: Member = member;
      const swept = await sweepProject(turn, current);
      if (!swept) return { state: "waiting", settled };
      for (const { audit, audit_batch } of swept.runs)
        if (audit_batch && audit?.delivery === "pending") batches.add(audit_batch);
      const goesOn = Date.now() < until && !signal.aborted;
      member = await database.transaction(async (tx) => {
        await settleMember(tx, current, swept.settlement);
        await stopIfAllWouldFail(tx, sweep, swept.runs);
        return goesOn ? claim(tx) : undefined;
      });
      metrics.sweptProjects.inc({ outcome: swept.settlement.outcome });
      settled++;
      if (!goesOn) return { state: "more", settled };
    }
    return { state: "done", settled };
  } finally {
    // Should this fail, a worker's housekeeping finds the pending audits.
    for (const batch of batches) await startDelivery(worker.temporal, batch).catch(() => {});
  }
}

async function stopIfAllWouldFail(tx: Tx, { id }: SweepRow, runs: StoredRun[]): Promise<void> {
  for (const { error } of runs) {
    const most = error && FAILURES_TO_STOP[error.code];
    if (!error || !most || (await countRunsFailedWith(tx, id, error.code)) < most) continue;
    const message = `The sweep stopped, as ${most} of its runs failed alike, and so would the rest. ${error.message}`;
    await stopSweep(tx, id, { status: "failed", error: { code: error.code, message } });
  }
}
