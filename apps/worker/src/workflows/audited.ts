import type { CompactionInput, CompactionResult, Notice, StageCounts } from "@compactor/contract";
import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  isCancellation,
  workflowInfo,
} from "@temporalio/workflow";
import type { RunRef } from "../activities/attempt.ts";
import { stages } from "./proxies.ts";

const { beginRun, auditLog } = stages;

/** Begins a run, does its work, and audits it however that ends. Without `input`, the run must exist already. */
export async function audited(
  input: CompactionInput | undefined,
  work: (run: RunRef) => Promise<StageCounts>,
  kind?: "nodes",
): Promise<CompactionResult> {
  const requester = workflowInfo().memo?.requested_by;
  const requested_by = typeof requester === "string" ? requester : null;
  const run = await CancellationScope.nonCancellable(() => beginRun({ input, kind, requested_by })).catch(fail);
  let counts: StageCounts;
  try {
    counts = await work(run);
  } catch (cause) {
    const ending = endingAfter(cause);
    await CancellationScope.nonCancellable(() => auditLog({ ...run, ...ending }));
    return fail(ending.status === "canceled" ? new CancelledFailure("Canceled.") : cause);
  }
  return { ...counts, ...(await CancellationScope.nonCancellable(() => auditLog({ ...run, status: "succeeded" }))) };
}

export function endingAfter(error: unknown): { status: "canceled" } | { status: "failed"; error: Notice } {
  // A stage whose worker has died never confirms a cancellation: it times out.
  const isCanceled = CancellationScope.current().consideredCancelled || isCancellation(error);
  return isCanceled ? { status: "canceled" } : { status: "failed", error: noticeOf(error) };
}

/** Gives a Temporal caller the same code and message that the API shows. */
function fail(error: unknown): never {
  if (isCancellation(error)) throw error;
  const { code, message } = noticeOf(error);
  throw ApplicationFailure.nonRetryable(message, code);
}

function noticeOf(error: unknown): Notice {
  if (!(error instanceof ActivityFailure)) return { code: "internal_error", message: String(error) };
  const { cause, activityType } = error;
  if (cause instanceof ApplicationFailure) return { code: cause.type ?? "internal_error", message: cause.message };
  return { code: "timed_out", message: `No worker finished ${activityType}: ${cause?.message}.` };
}

export function less(planned: StageCounts, skipped: StageCounts): StageCounts {
  return {
    exact_deduped: planned.exact_deduped - skipped.exact_deduped,
    stale_gc: planned.stale_gc - skipped.stale_gc,
    semantic_merged: planned.semantic_merged - skipped.semantic_merged,
  };
}
