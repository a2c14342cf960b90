import type { Heartbeat } from "@compactor/runs";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { faultOf } from "../run/faults.ts";
import type { Services } from "../services.ts";

const HEARTBEAT_MS = 500;

const progressOf = new WeakMap<Context, Heartbeat>();

/** Returns the way for the current activity to say how far it is, or that it waits. The API reads the heartbeat. */
export function progressReporter(): (news: Partial<Heartbeat>) => void {
  const context = Context.current();
  return (news) => progressOf.set(context, { done: 0, total: 0, ...progressOf.get(context), ...news });
}

/** Gives each activity its heartbeat, its log lines and its timing, and tells Temporal which faults to retry. */
export function supervise<Set extends object>({ logger, metrics }: Services, activities: Set): Set {
  const entries = Object.entries(activities).map(([stage, activity]) => [
    stage,
    async (request: { run_id?: string }): Promise<unknown> => {
      const context = Context.current();
      const log = logger.child({ run_id: request?.run_id, stage, attempt: context.info.attempt });
      const heartbeat = setInterval(() => context.heartbeat(progressOf.get(context)), HEARTBEAT_MS);
      const stopTimer = metrics.stageSeconds.startTimer({ stage });
      try {
        const result = await activity(request);
        log.debug({ seconds: stopTimer() }, "stage done");
        return result;
      } catch (error) {
        context.cancellationSignal.throwIfAborted();
        log.warn({ err: error }, "stage failed");
        const { code, message, isOutage } = faultOf(error);
        throw ApplicationFailure.create({ message, type: code, nonRetryable: !isOutage });
      } finally {
        clearInterval(heartbeat);
      }
    },
  ]);
  return Object.fromEntries(entries);
}
