import { type Progress, type RunKind, TASK_QUEUE, type Waiting } from "@compactor/contract";
import type { RunRow } from "@compactor/ledger";
import { Failure, whyTemporalFailed } from "@compactor/runtime";
import {
  type Client,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowExecutionStatusName,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { defaultPayloadConverter } from "@temporalio/common";

const DEADLINE_MS = 2500;

/** Forgetting has none: nobody sees its run before it has ended. */
const workflowTypes: Record<Exclude<RunKind, "forget">, string> = {
  compact: "compactionWorkflow",
  nodes: "nodesWorkflow",
  apply: "applyWorkflow",
  undo: "undoWorkflow",
};

export const workflowIdOf = (runId: string): string => `compaction-${runId}`;

/** The run that a workflow was started for, unless some other Temporal client named the workflow. */
export const runIdOf = (workflowId: string): string | undefined =>
  /^compaction-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/.exec(workflowId)?.[1];

/** Makes a call with a deadline. Any error that the call does not handle itself becomes `temporal_unavailable`. */
export async function callTemporal<Result>(temporal: Client, call: () => Promise<Result>): Promise<Result> {
  try {
    return await temporal.withDeadline(Date.now() + DEADLINE_MS, call);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure("temporal_unavailable", `Temporal cannot be used: ${whyTemporalFailed(error)}`);
  }
}

/** A `catch` handler that turns one expected kind of error into undefined. */
export const ignoring =
  (expected: abstract new (...args: never[]) => Error) =>
  (error: unknown): undefined => {
    if (!(error instanceof expected)) throw error;
    return undefined;
  };

/** Safe to repeat: a run's workflow starts once. */
export async function startWorkflowOf(temporal: Client, run: RunRow): Promise<void> {
  await callTemporal(temporal, () =>
    temporal.workflow
      .start(workflowTypes[run.kind as keyof typeof workflowTypes], {
        taskQueue: TASK_QUEUE,
        workflowId: run.workflow_id,
        workflowIdReusePolicy: "REJECT_DUPLICATE",
        args: run.parent_id === null ? [run.input] : [],
      })
      .catch(ignoring(WorkflowExecutionAlreadyStartedError)),
  );
}

type Execution = Pick<RunRow, "workflow_id" | "workflow_run_id">;

export const workflowOfSweep = (id: string): Execution => ({ workflow_id: `sweep-${id}`, workflow_run_id: null });

/** Safe to repeat: a sweep's workflow starts once. */
export async function startSweepWorkflow(temporal: Client, id: string): Promise<void> {
  await callTemporal(temporal, () =>
    temporal.workflow
      .start("sweepWorkflow", {
        taskQueue: TASK_QUEUE,
        workflowId: workflowOfSweep(id).workflow_id,
        workflowIdReusePolicy: "REJECT_DUPLICATE",
        args: [id],
      })
      .catch(ignoring(WorkflowExecutionAlreadyStartedError)),
  );
}

export async function cancelWorkflowOf(temporal: Client, run: Execution): Promise<void> {
  const handle = temporal.workflow.getHandle(run.workflow_id, run.workflow_run_id ?? undefined);
  await callTemporal(temporal, () => handle.cancel().catch(ignoring(WorkflowNotFoundError)));
}

/** Takes the id of an audit, or of a batch of them. Safe to repeat while the delivery is under way. */
export async function startDelivery(temporal: Client, id: string): Promise<void> {
  await callTemporal(temporal, () =>
    temporal.workflow.start("deliveryWorkflow", {
      taskQueue: TASK_QUEUE,
      workflowId: `audit-${id}`,
      workflowIdConflictPolicy: "USE_EXISTING",
      args: [id],
    }),
  );
}

/** What an activity says of itself. */
export type Heartbeat = Progress & { waiting?: Waiting };

export interface Activity {
  stage: string | null;
  progress: Progress | null;
  waiting?: Waiting;
}

export interface WorkflowState extends Activity {
  status: WorkflowExecutionStatusName;
}

/** Stage and progress come from the pending activity's heartbeat, so no worker has to answer. */
export async function describeWorkflowOf(temporal: Client, run: Execution): Promise<WorkflowState | undefined> {
  const handle = temporal.workflow.getHandle(run.workflow_id, run.workflow_run_id ?? undefined);
  const description = await callTemporal(temporal, () => handle.describe().catch(ignoring(WorkflowNotFoundError)));
  if (!description) return undefined;
  const pending = description.raw.pendingActivities ?? [];
  const [beat] = pending
    .flatMap((activity) => activity.heartbeatDetails?.payloads ?? [])
    .flatMap((payload) => defaultPayloadConverter.fromPayload<Heartbeat | undefined>(payload) ?? [])
    .sort((a, b) => b.done - a.done);
  return {
    status: description.status.name,
    stage: pending[0]?.activityType?.name ?? null,
    progress: beat ? { done: beat.done, total: beat.total, phase: beat.phase } : null,
    waiting: beat?.waiting,
  };
}
