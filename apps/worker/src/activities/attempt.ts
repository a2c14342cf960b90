import { claimIfLatest } from "@compactor/ledger";
import { requireRun } from "@compactor/runs";
import { Context } from "@temporalio/activity";
import { type Attempt, openAttempt } from "../run/attempt.ts";
import type { Services } from "../services.ts";
import { progressReporter } from "./supervise.ts";

export interface RunRef {
  run_id: string;
}

/** Above the most attempts that an activity gets. */
const ATTEMPTS_PER_ACTIVITY = 1000;

const ofThisActivity = () => ({ signal: Context.current().cancellationSignal, report: progressReporter() });

/** Takes the run over from any earlier attempt, which may still be running on a worker that Temporal gave up on. */
export function claimRun(services: Services, id: string): Promise<Attempt> {
  const { activityId, attempt } = Context.current().info;
  const fence = Number(activityId) * ATTEMPTS_PER_ACTIVITY + attempt;
  return openAttempt(services, id, (tx) => claimIfLatest(tx, id, fence), ofThisActivity());
}

/** For activities that run side by side, and whose attempts all write the same. */
export function joinRun(services: Services, id: string): Promise<Attempt> {
  return openAttempt(services, id, (tx) => requireRun(tx, id), ofThisActivity());
}
