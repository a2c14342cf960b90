import { type AuditRow, beginIfQueued, type Ending, runEnded, type StoredRun } from "@compactor/ledger";
import { finishRun, requireRun } from "@compactor/runs";
import type { Services } from "../services.ts";

export type EndedRun = StoredRun & { audit: AuditRow };

/** Marks a queued run as running, and returns the run as it then stands. Safe to repeat. */
export async function markRunning(services: Services, id: string, workflowRunId: string | null): Promise<StoredRun> {
  const run = await services.database.transaction(async (tx) => {
    await beginIfQueued(tx, id, workflowRunId);
    return requireRun(tx, id);
  });
  if (run.finished_at === null) services.logger.info({ run_id: id, kind: run.kind, project: run.project }, "run began");
  return run;
}

/** Ends a run and stores its audit, unless the run has ended already. The caller delivers the audit. */
export async function endRun(services: Services, id: string, ending: Ending): Promise<EndedRun> {
  const { memoryService, metrics, logger } = services;
  const run = await finishRun(services, id, ending, memoryService ? "pending" : "not_configured");
  const { audit, kind, status, error } = run;
  if (!audit) throw runEnded(id);
  const { exact_deduped, stale_gc, semantic_merged, duration } = audit;
  metrics.runs.inc({ kind, status });
  logger.info(
    { run_id: id, status, code: error?.code, exact_deduped, stale_gc, semantic_merged, duration },
    "run ended",
  );
  return { ...run, audit };
}
