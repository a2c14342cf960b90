import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Firing, InvalidInput, type Schedule, type ScheduleDefinition, TASK_QUEUE } from "@compactor/contract";
import { findSweep } from "@compactor/ledger";
import { Failure, GRPC, grpcCodeOf, whyTemporalFailed } from "@compactor/runtime";
import {
  type Client,
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleOptions,
  ScheduleOverlapPolicy,
  WorkflowNotFoundError,
} from "@temporalio/client";
import type { RunContext } from "./context.ts";
import { cancelSweep } from "./sweeps/end.ts";
import { callTemporal, ignoring } from "./workflows.ts";

// A schedule lives in Temporal alone. Its definition is its workflow's argument, as Temporal does not keep cron text.
export const SCHEDULE_PREFIX = "compaction-";
const LISTING_WAITS_MS = [50, 100, 200, 400, 750, 1500];

const revisionOf = (definition: unknown): string =>
  createHash("sha256")
    .update(JSON.stringify(definition ?? null))
    .digest("base64url")
    .slice(0, 12);

const handleOf = (temporal: Client, name: string): ScheduleHandle =>
  temporal.schedule.getHandle(SCHEDULE_PREFIX + name);

/** What Temporal knows of a schedule. What its firings did is in the ledger. */
export interface StoredSchedule
  extends Pick<Schedule, "projects" | "next_fire_times" | "paused" | "revision" | "last_fired_at" | "running"> {
  definition: ScheduleDefinition;
  created_at: string;
  /** The workflows of its last two firings, newest first. */
  lastWorkflows: string[];
}

export async function findSchedule(temporal: Client, name: string): Promise<StoredSchedule | undefined> {
  const handle = handleOf(temporal, name);
  const found = await callTemporal(temporal, () => handle.describe().catch(ignoring(ScheduleNotFoundError)));
  const definition = found?.action.args?.[0] as ScheduleDefinition | undefined;
  if (!found || definition?.name !== name) return undefined;
  const { nextActionTimes, recentActions, runningActions, createdAt } = found.info;
  return {
    definition,
    projects: definition.projects,
    next_fire_times: found.state.paused ? [] : nextActionTimes.slice(0, 3).map((time) => time.toISOString()),
    paused: found.state.paused,
    revision: revisionOf(definition),
    last_fired_at: recentActions.at(-1)?.takenAt.toISOString() ?? null,
    running: runningActions.length > 0,
    created_at: createdAt.toISOString(),
    lastWorkflows: recentActions
      .slice(-2)
      .map(({ action }) => action.workflow.workflowId)
      .reverse(),
  };
}

/** A firing from before there were sweeps left its counts in Temporal, as the result of its workflow. */
export function readFiringInTemporal(temporal: Client, { lastWorkflows }: StoredSchedule): Promise<Firing | undefined> {
  return callTemporal(temporal, async () => {
    for (const id of lastWorkflows) {
      const handle = temporal.workflow.getHandle(id);
      const status = (await handle.describe().catch(ignoring(WorkflowNotFoundError)))?.status.name;
      const firing = status === "COMPLETED" && (await handle.result());
      if (firing) return firing;
    }
  });
}

export const firingOf = (definition: ScheduleDefinition) =>
  ({
    type: "startWorkflow",
    workflowType: "firingWorkflow",
    workflowId: `firing-${definition.name}`,
    taskQueue: TASK_QUEUE,
    args: [definition],
  }) satisfies ScheduleOptions["action"];

/** Sorted. It may still name a schedule that was deleted a moment ago. */
export function listScheduleNames(temporal: Client): Promise<string[]> {
  return callTemporal(temporal, async () => {
    const names: string[] = [];
    for await (const { scheduleId } of temporal.schedule.list()) {
      if (scheduleId.startsWith(SCHEDULE_PREFIX)) names.push(scheduleId.slice(SCHEDULE_PREFIX.length));
    }
    return names.sort();
  });
}

/** What the writer takes to be stored: no schedule, or one of this revision (`*` is any). */
type Expectation = { isNew?: boolean; revision?: string };

/** Creates the schedule, or replaces its definition. If just this is stored already, as after a lost reply, that is no conflict. */
export async function putSchedule(
  temporal: Client,
  definition: ScheduleDefinition,
  { isNew, revision }: Expectation,
): Promise<void> {
  const { name, cron, time_zone } = definition;
  if (isNew || revision !== undefined) {
    const stored = await findSchedule(temporal, name);
    if (isDeepStrictEqual(stored?.definition, JSON.parse(JSON.stringify(definition)))) return;
    if (revision !== undefined) requireRevision(stored, revision);
  }
  const scheduleId = SCHEDULE_PREFIX + name;
  const options = {
    spec: { cronExpressions: [cron], timezone: time_zone },
    action: firingOf(definition),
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

function requireRevision(stored: StoredSchedule | undefined, revision: string): void {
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
export async function setPaused(temporal: Client, name: string, paused: boolean): Promise<void> {
  const handle = handleOf(temporal, name);
  await callTemporal(temporal, () =>
    (paused ? handle.pause() : handle.unpause()).catch(ignoring(ScheduleNotFoundError)),
  );
}

/** Also cancels its firing. That is done first too, so that a failure in between can be mended by deleting again. */
export async function deleteSchedule(context: RunContext, name: string): Promise<void> {
  const { database, temporal } = context;
  const cancelFiring = async (): Promise<void> => {
    const firing = await database.transaction((tx) => findSweep(tx, { unfinishedOf: name }));
    if (firing) await cancelSweep(context, firing);
  };
  await cancelFiring();
  await callTemporal(temporal, () => handleOf(temporal, name).delete().catch(ignoring(ScheduleNotFoundError)));
  await cancelFiring();
}
