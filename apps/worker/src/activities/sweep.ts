import { type ScheduleDefinition, sweepOf, TASK_QUEUE } from "@compactor/contract";
import { releaseMembers, type SweepEnding } from "@compactor/ledger";
import { callTemporal, cancelSweep, endSweep, findSchedule, requireSweep, startFiring } from "@compactor/runs";
import { Context } from "@temporalio/activity";
import type { Services } from "../services.ts";
import { type Lane, type Turn, takeTurn } from "../sweep/lane.ts";

export interface SweepWork {
  /** The small and the large projects that have yet to end. */
  small: number;
  large: number;
  asksClaude: boolean;
  workers: number;
}

export type FinishRequest = SweepEnding & { sweep_id: string };

/** With their lanes, more would pass Temporal's limit on the pending activities of a workflow. */
const MOST_WORKERS = 100;

export async function fireSchedule(services: Services, schedule: ScheduleDefinition): Promise<void> {
  const { fingerprint } = await services.store.open(services.database);
  const idempotencyKey = Context.current().info.workflowExecution?.runId;
  const requester = { name: null, edgeTable: fingerprint, idempotencyKey };
  const sweep = await startFiring(services, schedule.name, sweepOf(schedule), requester);
  // Deleting a schedule cancels its sweep, but cannot see one that is stored a moment later.
  if (!(await findSchedule(services.temporal, schedule.name))) await cancelSweep(services, sweep);
}

/** Only for when none of the sweep's lanes is at work. */
export async function countSweepWork(services: Services, id: string): Promise<SweepWork> {
  const workers = await countWorkers(services);
  return services.database.transaction(async (tx) => {
    const sweep = await requireSweep(tx, id);
    const { input, merge_nodes, nodes_only } = sweep.definition;
    const asksClaude = sweep.parent_id === null && Boolean(input.tier === 2 || merge_nodes || nodes_only);
    return { ...(await releaseMembers(tx, sweep)), asksClaude, workers };
  });
}

export async function sweepProjects(services: Services, lane: Lane): Promise<Turn & { workers: number }> {
  const turn = await takeTurn(services, lane, Context.current().cancellationSignal);
  return { ...turn, workers: turn.state === "done" ? 1 : await countWorkers(services) };
}

/** False while a cancelled run has yet to end. */
export async function finishSweep(services: Services, { sweep_id, ...ending }: FinishRequest): Promise<boolean> {
  const { finished_at, status, error, outcomes } = await endSweep(services, sweep_id, ending);
  if (finished_at !== null) services.logger.info({ sweep_id, status, code: error?.code, outcomes }, "sweep ended");
  return finished_at !== null;
}

/** Temporal goes on listing a worker for some minutes after it has gone. A few lanes too many only wait their turn. */
async function countWorkers({ temporal }: Services): Promise<number> {
  const request = { namespace: temporal.options.namespace, taskQueue: { name: TASK_QUEUE } };
  const queue = await callTemporal(temporal, () => temporal.workflowService.describeTaskQueue(request)).catch(() => {});
  return Math.min(Math.max(queue?.pollers.length ?? 1, 1), MOST_WORKERS);
}
