// `compactor migrate` reaches only PostgreSQL. This migrates what earlier releases left in Temporal.
import { type ScheduleDefinition, TASK_QUEUE } from "@compactor/contract";
import { findRun } from "@compactor/ledger";
import { ScheduleNotFoundError, type WorkflowExecutionInfo, WorkflowNotFoundError } from "@temporalio/client";
import type { RunContext } from "./context.ts";
import { finishAndDeliver } from "./finish.ts";
import { firingOf, SCHEDULE_PREFIX } from "./schedules.ts";
import { callTemporal, ignoring, runIdOf } from "./workflows.ts";

/** No worker polls this queue, or knows this workflow, any more. */
const OLD_QUEUE = "compaction-v2";
const OLD_FIRING = "scheduleWorkflow";

const interrupted = {
  code: "interrupted_by_upgrade",
  message: "The run was under way during an upgrade, and cannot go on. What was applied stays, and can be undone.",
};

/** Safe to repeat, and for several workers at once. */
export async function upgradeTemporal(context: RunContext): Promise<void> {
  const firings = await migrateSchedules(context);
  await endStrandedWorkflows(context, firings);
}

/** Returns the ids of their firings that are under way, of which Temporal's list may not know yet. */
async function migrateSchedules({ temporal }: RunContext): Promise<string[]> {
  const firings: string[] = [];
  for await (const { scheduleId, action } of temporal.schedule.list()) {
    if (!scheduleId.startsWith(SCHEDULE_PREFIX) || action?.workflowType !== OLD_FIRING) continue;
    const handle = temporal.schedule.getHandle(scheduleId);
    const migrate = async (): Promise<void> => {
      await handle.update((stored) => {
        if (stored.action.workflowType !== OLD_FIRING) return stored;
        return { ...stored, action: firingOf(withoutOldDefaults(stored.action.args?.[0] as ScheduleDefinition)) };
      });
      const { runningActions } = (await handle.describe()).info;
      firings.push(...runningActions.map(({ workflow }) => workflow.workflowId));
    };
    await callTemporal(temporal, () => migrate().catch(ignoring(ScheduleNotFoundError)));
  }
  return firings;
}

/**
 * Earlier releases stored `keep_history: false` and `stale_after_days: 30` unasked. On a graph they would now override
 * the default, which keeps history.
 */
function withoutOldDefaults(schedule: ScheduleDefinition): ScheduleDefinition {
  const { keep_history, stale_after_days, ...input } = schedule.input;
  if (keep_history) return schedule;
  return { ...schedule, input: stale_after_days === 30 ? input : { ...input, stale_after_days } };
}

/** Ends the workflows on the old queue, the old firings, and the runs that those firings have under way. */
async function endStrandedWorkflows(context: RunContext, firingsOfSchedules: string[]): Promise<void> {
  const { temporal } = context;
  const query = `ExecutionStatus = 'Running' AND TaskQueue IN ('${TASK_QUEUE}', '${OLD_QUEUE}')`;
  const running: Pick<WorkflowExecutionInfo, "workflowId" | "runId" | "type" | "taskQueue">[] = [];
  for await (const workflow of temporal.workflow.list({ query })) running.push(workflow);
  for (const id of firingsOfSchedules) running.push(await temporal.workflow.getHandle(id).describe());

  const firings = running.filter(({ type }) => type === OLD_FIRING);
  const runs = running.filter(
    ({ workflowId, type, taskQueue }) =>
      type !== OLD_FIRING &&
      (taskQueue === OLD_QUEUE || firings.some((firing) => workflowId.startsWith(`${firing.workflowId}-`))),
  );
  // A firing goes last, as its runs are known by it.
  for (const { workflowId, runId } of [...runs, ...firings]) {
    const id = runIdOf(workflowId);
    const run = await context.database.transaction((tx) => findRun(tx, id ? { id } : { workflow_run_id: runId }));
    if (run) await finishAndDeliver(context, run.id, { status: "failed", error: interrupted });
    const handle = temporal.workflow.getHandle(workflowId, runId);
    await callTemporal(temporal, () => handle.terminate(interrupted.message).catch(ignoring(WorkflowNotFoundError)));
  }
}
