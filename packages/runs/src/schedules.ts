import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Firing, InvalidInput, type Schedule, type ScheduleDefinition, TASK_QUEUE } from "@compactor/contract";
import { Failure, GRPC, grpcCodeOf, whyTemporalFailed } from "@compactor/runtime";
import {
  type Client,
  ScheduleAlreadyRunning,
  type ScheduleExecutionResult,
  ScheduleNotFoundError,
  type ScheduleOptions,
  ScheduleOverlapPolicy,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { callTemporal, ignoring } from "./workflows.ts";

// A schedule lives in Temporal alone. Its definition is its workflow's argument, as Temporal does not keep cron text.
const PREFIX = "compaction-";
const LISTING_WAITS_MS = [50, 100, 200, 400, 750, 1500];

const revisionOf = (definition: unknown): string =>
  createHash("sha256")
    .update(JSON.stringify(definition ?? null))
    .digest("base64url")
    .slice(0, 12);

export async function findSchedule(temporal: Client, name: string): Promise<Schedule | undefined> {
  const handle = temporal.schedule.getHandle(PREFIX + name);
  const found = await callTemporal(temporal, () => handle.describe().catch(ignoring(ScheduleNotFoundError)));
  if (found?.action.workflowType !== "scheduleWorkflow") return undefined;
  const { nextActionTimes, recentActions, runningActions } = found.info;
  return {
    ...(found.action.args?.[0] as ScheduleDefinition),
    next_fire_times: found.state.paused ? [] : nextActionTimes.slice(0, 3).map((time) => time.toISOString()),
    paused: found.state.paused,
    revision: revisionOf(found.action.args?.[0]),
    last_fired_at: recentActions.at(-1)?.takenAt.toISOString() ?? null,
    last_firing: await readLastFiring(temporal, recentActions),
    running: runningActions.length > 0,
  };
}

/** The newest may still be under way. */
function readLastFiring(temporal: Client, started: ScheduleExecutionResult[]): Promise<Firing | undefined> {
  return callTemporal(temporal, async () => {
    for (const { action } of started.slice(-2).reverse()) {
      const handle = temporal.workflow.getHandle(action.workflow.workflowId);
      const status = (await handle.describe().catch(ignoring(WorkflowNotFoundError)))?.status.name;
      if (status !== "RUNNING") return status === "COMPLETED" ? handle.result() : undefined;
    }
  });
}

/** Sorted. It may still name a schedule that was deleted a moment ago. */
export function listScheduleNames(temporal: Client): Promise<string[]> {
  return callTemporal(temporal, async () => {
    const names: string[] = [];
    for await (const { scheduleId } of temporal.schedule.list()) {
      if (scheduleId.startsWith(PREFIX)) names.push(scheduleId.slice(PREFIX.length));
    }
    return names.sort();
  });
}

/** What the writer takes to be stored: no schedule, or one of this revision (`*` is any). */
type Expectation = { isNew?: boolean; revision?: string };

/** Creates the schedule, or replaces its definition. */
export async function putSchedule(
  temporal: Client,
  definition: ScheduleDefinition,
  { isNew, revision }: Expectation,
): Promise<void> {
  const { name, cron, time_zone } = definition;
  if (revision !== undefined) requireRevision(await findSchedule(temporal, name), revision);
  const scheduleId = PREFIX + name;
  const options = {
    spec: { cronExpressions: [cron], timezone: time_zone },
    action: {
      type: "startWorkflow",
      workflowType: "scheduleWorkflow",
      workflowId: `schedule-${name}`,
      taskQueue: TASK_QUEUE,
      args: [definition],
    },
    // Temporal's default would make up for a year of missed firings.
    policies: { overlap: ScheduleOverlapPolicy.SKIP, catchupWindow: "1 hour" },
  } satisfies Partial<ScheduleOptions>;
  const refusal = await callTemporal(temporal, async () => {
    try {
      const created =
        revision === undefined &&
        (await temporal.schedule.create({ scheduleId, ...options }).catch(ignoring(ScheduleAlreadyRunning)));
      if (created) return undefined;
      if (isNew) return nameTaken(name);
      await temporal.schedule.getHandle(scheduleId).update(({ state }) => ({ state, ...options }));
    } catch (error) {
      return error instanceof ScheduleNotFoundError ? deleted() : refusalOf(error);
    }
  });
  if (refusal) throw refusal;

  // Temporal's list trails its writes.
  for (const wait of LISTING_WAITS_MS) {
    if ((await listScheduleNames(temporal)).includes(name)) return;
    await sleep(wait);
  }
}

export const nameTaken = (name: string): Failure =>
  new Failure("name_taken", `There is a schedule named ${name} already. Choose another name.`);

const deleted = (): Failure => new Failure("schedule_changed", "The schedule was deleted in the meantime.");

function requireRevision(stored: Schedule | undefined, revision: string): void {
  if (!stored) throw deleted();
  if (revision === "*" || revision === stored.revision) return;
  throw new Failure("schedule_changed", "The schedule was changed in the meantime. Load it again.");
}

function refusalOf(error: unknown): InvalidInput {
  // The SDK turns some refusals into a TypeError, which has lost the code.
  if (grpcCodeOf(error) !== GRPC.INVALID_ARGUMENT && !(error instanceof TypeError)) throw error;
  const cause = whyTemporalFailed(error).replace(/^invalid schedule spec: /i, "");
  // Both fields are refused with one code, and only Temporal knows which zones it has.
  if (/unknown time zone|invalid location/i.test(cause)) {
    return new InvalidInput("time_zone", "is not a known time zone; write one such as Europe/Paris or UTC");
  }
  const shape = "write minute, hour, day, month and weekday, as in 30 3 * * *";
  return new InvalidInput("cron", /CronString/.test(cause) ? `cannot be read; ${shape}` : `cannot be read: ${cause}`);
}

/** A firing that is under way goes on. */
export async function deleteSchedule(temporal: Client, name: string): Promise<void> {
  const handle = temporal.schedule.getHandle(PREFIX + name);
  await callTemporal(temporal, () => handle.delete().catch(ignoring(ScheduleNotFoundError)));
}
