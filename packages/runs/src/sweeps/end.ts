import {
  cancelWaitingMembers,
  endSweepIfUnfinished,
  findSweep,
  holdIfRunning,
  type Member,
  readMemberRuns,
  type SweepEnding,
  type SweepRow,
  settleMember,
  stopSweep,
  type Tx,
} from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import type { RunContext } from "../context.ts";
import { cancelRun, endingOf } from "../reconcile.ts";
import { cancelWorkflowOf, describeWorkflowOf, startSweepWorkflow, workflowOfSweep } from "../workflows.ts";
import { settlementOf } from "./outcome.ts";

export async function requireSweep(tx: Tx, id: string): Promise<SweepRow> {
  const sweep = await findSweep(tx, { id });
  if (!sweep) throw new Failure("not_found", `There is no sweep ${id}.`);
  return sweep;
}

/**
 * Stops a sweep, cancels what it still has under way, and stores its totals. Anyone may do so, any number of times.
 * The sweep that it returns is unfinished while a cancelled run has yet to end: call it again.
 */
export async function endSweep(context: RunContext, id: string, ending: SweepEnding): Promise<SweepRow> {
  const { database } = context;
  await database.transaction((tx) => stopSweep(tx, id, ending));
  const sweep = await database.transaction((tx) => requireSweep(tx, id));
  if (sweep.finished_at !== null) return sweep;

  for (const member of await database.longTransaction((tx) => cancelWaitingMembers(tx, id))) {
    await cancelMember(context, sweep, member);
  }
  return database.longTransaction(async (tx) => {
    const underWay = await cancelWaitingMembers(tx, id);
    if (underWay.length === 0) await endSweepIfUnfinished(tx, sweep, sweep.ending ?? ending);
    return requireSweep(tx, id);
  });
}

async function cancelMember(context: RunContext, sweep: SweepRow, member: Member): Promise<void> {
  const readRuns = (tx: Tx) => readMemberRuns(tx, sweep.id, [member.project]);
  for (const run of await context.database.transaction(readRuns)) await cancelRun(context, run);
  await context.database.transaction(async (tx) => {
    if (!(await holdIfRunning(tx, member))) return;
    const runs = await readRuns(tx);
    if (runs.every(({ audit }) => audit !== null)) await settleMember(tx, member, settlementOf(sweep, member, runs));
  });
}

/** A sweep that no worker has begun ends at once; any other, when its runs have stopped. */
export async function cancelSweep(context: RunContext, sweep: SweepRow): Promise<SweepRow> {
  if (sweep.finished_at !== null) return sweep;
  const ending = { status: "canceled" } as const;
  await context.database.transaction((tx) => stopSweep(tx, sweep.id, ending));
  await cancelWorkflowOf(context.temporal, workflowOfSweep(sweep.id));
  return sweep.status === "queued" ? endSweep(context, sweep.id, ending) : sweep;
}

/** Mends what a crash left, as `reconcile` does for a run. */
export async function reconcileSweep(context: RunContext, sweep: SweepRow): Promise<SweepRow> {
  if (sweep.finished_at !== null) return sweep;
  const workflow = await describeWorkflowOf(context.temporal, workflowOfSweep(sweep.id));
  if (!workflow && sweep.status === "queued") {
    await startSweepWorkflow(context.temporal, sweep.id);
    return sweep;
  }
  const ending = endingOf(workflow, "sweep");
  if (ending) return endSweep(context, sweep.id, ending);
  if (sweep.ending?.status === "canceled") await cancelWorkflowOf(context.temporal, workflowOfSweep(sweep.id));
  return sweep;
}
