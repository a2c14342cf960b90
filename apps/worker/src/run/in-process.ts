import { claimIfLatest, type Run, type RunRow, type Work } from "@compactor/ledger";
import type { Heartbeat } from "@compactor/runs";
import type { Services } from "../services.ts";
import type { AllPorts } from "../stages/ports.ts";
import { openAttempt } from "./attempt.ts";
import { faultOf } from "./faults.ts";
import { type EndedRun, endRun, markRunning } from "./lifecycle.ts";
import { stages } from "./stages.ts";

export interface CarryOutOptions {
  /** Stops the work, and leaves the run unfinished: for another call to go on with, or for `endRun` to cancel. */
  signal: AbortSignal;
  report?(news: Partial<Heartbeat> & { stage: string }): void;
}

const steps = {
  ...stages,
  semanticDedup: planSemanticMerges,
  persistCompaction: (ports: AllPorts, run: Run) => stages.persistCompaction(ports, run, run.input.dry_run),
};

type Step = Exclude<keyof typeof steps, "scanPiece">;

/** A run's fence is the place of its current step times this, plus the attempts at that step. */
const ATTEMPTS_PER_STEP = 1_000_000;

/**
 * Carries a stored run out in this process, without Temporal, and returns it once it has ended, be it as failed.
 * The caller delivers the audit.
 *
 * It throws, and leaves the run unfinished, when the signal aborts, in an outage, and when a later call has taken the
 * run over. A later call goes on at the step that was last begun, as a plan that is partly applied must not be made anew.
 */
export async function carryOutRun(services: Services, id: string, options: CarryOutOptions): Promise<EndedRun> {
  const { signal } = options;
  const run = await markRunning(services, id, null);
  if (run.audit) return { ...run, audit: run.audit };

  let { fence } = run;
  try {
    for (const [place, step] of stepsOf(run).entries()) {
      if (place < Math.floor(fence / ATTEMPTS_PER_STEP)) continue;
      signal.throwIfAborted();
      const previous = fence;
      const next = Math.max(place * ATTEMPTS_PER_STEP, previous) + 1;
      await takeStep(services, id, step, options, async (tx) => {
        const claimed = await claimIfLatest(tx, id, next, previous);
        if (claimed) fence = next;
        return claimed;
      });
    }
  } catch (error) {
    signal.throwIfAborted();
    const { isOutage, ...notice } = faultOf(error);
    if (isOutage) throw error;
    return endRun(services, id, { status: "failed", error: notice, onlyAtFence: fence });
  }
  return endRun(services, id, { status: "succeeded", onlyAtFence: fence });
}

/** The same steps, in the same order, as the run's workflow would take. */
function stepsOf({ kind, input }: RunRow): Step[] {
  if (kind === "apply") return ["copyPlan", "persistCompaction"];
  if (kind === "undo") return ["copyPlan", "undoChanges"];
  if (kind === "nodes") return ["planNodes", "persistCompaction"];
  const ending: Step[] = input.end_replaced ? ["endReplaced"] : [];
  const rewordings: Step[] = input.tier === 2 ? ["semanticDedup"] : [];
  return [...ending, "exactDedup", "staleGC", ...rewordings, "persistCompaction"];
}

async function takeStep(
  services: Services,
  id: string,
  stage: Step,
  { signal, report }: CarryOutOptions,
  claim: Work<RunRow | undefined>,
): Promise<void> {
  const stopTimer = services.metrics.stageSeconds.startTimer({ stage });
  report?.({ stage });
  try {
    const attempt = await openAttempt(services, id, claim, { signal, report: (news) => report?.({ ...news, stage }) });
    await steps[stage](...attempt);
    stopTimer();
  } catch (error) {
    if (!signal.aborted) services.logger.warn({ run_id: id, stage, err: error }, "stage failed");
    throw error;
  }
}

/** A workflow shares the pieces of a large scan among all workers. Here they are scanned one after another. */
async function planSemanticMerges(ports: AllPorts, run: Run): Promise<void> {
  let outcome = await stages.semanticDedup(ports, run, false);
  while (typeof outcome !== "number") {
    for (const piece of outcome.pieces) await stages.scanPiece(ports, run, piece);
    outcome = await stages.semanticDedup(ports, run, true);
  }
}
