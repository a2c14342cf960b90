import type { Ending, StoredRun } from "@compactor/ledger";
import type { RunContext } from "./context.ts";
import { finishAndDeliver, Unsettled } from "./finish.ts";
import {
  type Activity,
  cancelWorkflowOf,
  describeWorkflowOf,
  startWorkflowOf,
  type WorkflowState,
} from "./workflows.ts";

export type ObservedRun = StoredRun & Activity;

/** Such a run has no workflow. Its sweep takes it up again after a crash, or ends it. */
const isInProcess = (run: StoredRun): boolean => run.audit_batch !== null;

export const atRest = (run: StoredRun): ObservedRun => ({ ...run, stage: null, progress: null });

/**
 * Asks Temporal about an unfinished run, and mends what a crash left: starts a workflow that never started, and
 * finishes a run whose workflow ended without it. Termination runs no clean-up, so someone else has to.
 */
export async function reconcile(context: RunContext, run: StoredRun): Promise<ObservedRun> {
  if (run.finished_at !== null || isInProcess(run)) return atRest(run);
  const workflow = await describeWorkflowOf(context.temporal, run);
  if (!workflow && run.status === "queued") {
    await startWorkflowOf(context.temporal, run);
    return atRest(run);
  }
  const ending = endingOf(workflow, "run");
  if (ending) return finishUnlessHeld(context, run, ending);
  return { ...run, stage: workflow?.stage ?? null, progress: workflow?.progress ?? null, waiting: workflow?.waiting };
}

async function finishUnlessHeld(context: RunContext, run: StoredRun, ending: Ending): Promise<ObservedRun> {
  const unlessHeld = (error: unknown) => (error instanceof Unsettled ? run : Promise.reject(error));
  return atRest(await finishAndDeliver(context, run.id, ending).catch(unlessHeld));
}

/** A run that no worker has begun ends at once; any other, between two batches. */
export async function cancelRun(context: RunContext, run: StoredRun): Promise<ObservedRun> {
  if (run.finished_at !== null) return atRest(run);
  if (isInProcess(run)) return finishUnlessHeld(context, run, { status: "canceled" });
  await cancelWorkflowOf(context.temporal, run);
  if (run.status !== "queued") return reconcile(context, run);
  const current = await finishAndDeliver(context, run.id, { status: "canceled", onlyIfQueued: true });
  // Its workflow may have started only after the first request.
  if (current.finished_at === null) await cancelWorkflowOf(context.temporal, current);
  return reconcile(context, current);
}

/** How to end a run or a sweep that is unfinished although its workflow is in this state. */
export function endingOf(workflow: WorkflowState | undefined, noun: "run" | "sweep"): Ending | undefined {
  const failed = (code: string, cause: string): Ending => ({
    status: "failed",
    error: { code, message: `${cause} What was applied stays, and can be undone.` },
  });
  switch (workflow?.status) {
    case undefined:
      return failed("workflow_lost", `Temporal no longer knows the ${noun}'s workflow.`);
    case "CANCELLED":
      return { status: "canceled" };
    case "TERMINATED":
      return failed("terminated", `The ${noun}'s workflow was terminated.`);
    case "TIMED_OUT":
      return failed("timed_out", `The ${noun}'s workflow reached the timeout that its caller set.`);
    case "COMPLETED":
    case "FAILED":
      return failed(
        "workflow_failed",
        `The ${noun}'s workflow ended without recording its outcome; see it in Temporal.`,
      );
    default:
      return undefined;
  }
}
