import type { ScheduleDefinition } from "@compactor/contract";
import type { SweepEnding } from "@compactor/ledger";
import { CancellationScope, condition, continueAsNew, sleep, workflowInfo } from "@temporalio/workflow";
import type { SweepWork } from "../activities/sweep.ts";
import type { Lane } from "../sweep/lane.ts";
import { endingAfter } from "./audited.ts";
import { claudeStages, LANES_PER_WORKER, stages, sweepStages } from "./proxies.ts";

/** Large projects at once, for each worker. Their stages share the queue of all other runs, and must leave room there. */
const LARGE_PER_WORKER = 4;

/** Past this many events the lanes stop, and a new history begins. Temporal allows 51,200. */
const LONG_HISTORY = 10_000;

const isHistoryLong = (): boolean => workflowInfo().historyLength > LONG_HISTORY;

/** A schedule's firing is a sweep. This only starts it. */
export function firingWorkflow(schedule: ScheduleDefinition): Promise<void> {
  return stages.fireSchedule(schedule);
}

/** The sweep's projects, and how far each is, are in the ledger. The workflow only keeps lanes working on them. */
export async function sweepWorkflow(id: string, isListed = false): Promise<void> {
  let ending: SweepEnding | undefined;
  try {
    if (!isListed) await stages.listSweptProjects(id);
    while (!ending && !isHistoryLong()) {
      const work = await stages.countSweepWork(id);
      if (work.small + work.large === 0) ending = { status: "succeeded" };
      else await workThrough(id, work);
    }
  } catch (error) {
    ending = endingAfter(error);
  }
  if (!ending) return continueAsNew<typeof sweepWorkflow>(id, true);
  const request = { sweep_id: id, ...ending };
  await CancellationScope.nonCancellable(async () => {
    while (!(await stages.finishSweep(request))) await sleep("1 second");
  });
}

/** Keeps as many lanes going as the workers can take, also when more workers come. If one lane fails, all stop. */
async function workThrough(sweep_id: string, work: SweepWork): Promise<void> {
  const scope = new CancellationScope();
  const opened = { small: 0, large: 0 };
  const errors: unknown[] = [];
  let working = 0;

  function openLanes(workers: number): void {
    for (const size of ["small", "large"] as const) {
      const wanted = Math.min(work[size], workers * (size === "small" ? LANES_PER_WORKER : LARGE_PER_WORKER));
      while (opened[size] < wanted) {
        const lane = { sweep_id, name: `${size} ${++opened[size]}`, large: size === "large" };
        working++;
        takeTurns(lane, work.asksClaude, openLanes)
          .catch((error) => {
            errors.push(error);
            scope.cancel();
          })
          .finally(() => working--);
      }
    }
  }

  await scope.run(async () => openLanes(work.workers));
  await CancellationScope.nonCancellable(() => condition(() => working === 0));
  if (errors.length > 0) throw errors[0];
}

async function takeTurns(lane: Lane, asksClaude: boolean, onWorkers: (count: number) => void): Promise<void> {
  const { sweepProjects } = lane.large ? stages : asksClaude ? claudeStages : sweepStages;
  let pauseMs = 0;
  while (!isHistoryLong()) {
    const { state, workers, settled } = await sweepProjects(lane);
    if (state === "done") return;
    onWorkers(workers);
    // A large project's run is looked at soon, and then less and less often.
    pauseMs = settled > 0 || pauseMs === 0 ? 250 : Math.min(1.5 * pauseMs, 10_000);
    if (state === "waiting") await sleep(Math.round(pauseMs));
  }
}
