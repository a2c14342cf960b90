import type { Spending, StageCounts } from "@compactor/contract";
import type { Slice } from "@compactor/ledger";
import { Context } from "@temporalio/activity";
import { stages } from "../run/stages.ts";
import type { Services } from "../services.ts";
import type { Piece } from "../stages/semantic/pieces.ts";
import { claimRun, joinRun, type RunRef } from "./attempt.ts";
import { abandonDelivery, deliverAudit } from "./delivery.ts";
import { type AuditRequest, auditLog, type BeginRequest, beginRun, type Receipt } from "./lifecycle.ts";
import { listScheduledProjects, type ProjectsRequest, readSpending } from "./schedule.ts";
import { supervise } from "./supervise.ts";
import { findUnchanged, type UnchangedRequest } from "./unchanged.ts";

/** Activities pass ids and counts, never rows. A stage returns how many changes it planned. */
export interface Activities {
  beginRun(request: BeginRequest): Promise<RunRef>;
  exactDedup(run: RunRef): Promise<number>;
  staleGC(run: RunRef): Promise<number>;
  semanticDedup(run: RunRef & { scanned?: boolean }): Promise<number | { pieces: Piece[] }>;
  planNodes(run: RunRef): Promise<void>;
  copyPlan(run: RunRef): Promise<StageCounts>;
  persistCompaction(run: RunRef & { dry_run: boolean }): Promise<{ skipped: StageCounts }>;
  undoChanges(run: RunRef): Promise<{ skipped: StageCounts }>;
  auditLog(request: AuditRequest): Promise<Receipt>;
  deliverAudit(auditId: string): Promise<void>;
  abandonDelivery(auditId: string): Promise<void>;
  listScheduledProjects(request: ProjectsRequest): Promise<Slice<string>>;
  findUnchanged(request: UnchangedRequest): Promise<string[]>;
  readCallsSpent(workflowRunId: string): Promise<number | null>;
  readSpending(workflowRunId: string): Promise<Spending | null>;
}

export interface ScanActivities {
  scanPiece(request: RunRef & { piece: Piece }): Promise<void>;
}

export function createActivities(services: Services): Activities {
  const claim = ({ run_id }: RunRef) => claimRun(services, run_id);
  return supervise<Activities>(services, {
    beginRun: (request) => beginRun(services, request),
    exactDedup: async (run) => stages.exactDedup(...(await claim(run))),
    staleGC: async (run) => stages.staleGC(...(await claim(run))),
    semanticDedup: async (run) => stages.semanticDedup(...(await claim(run)), run.scanned ?? false),
    planNodes: async (run) => stages.planNodes(...(await claim(run))),
    copyPlan: async (run) => stages.copyPlan(...(await claim(run))),
    persistCompaction: async (run) => ({ skipped: await stages.persistCompaction(...(await claim(run)), run.dry_run) }),
    undoChanges: async (run) => ({ skipped: await stages.undoChanges(...(await claim(run))) }),
    auditLog: (request) => auditLog(services, request),
    deliverAudit: (auditId) => deliverAudit(services, auditId),
    abandonDelivery: (auditId) => abandonDelivery(services, auditId),
    listScheduledProjects: (request) => listScheduledProjects(services, request),
    findUnchanged: (request) => findUnchanged(services, request, Context.current().cancellationSignal),
    readCallsSpent: async (workflowRunId) => (await readSpending(services, workflowRunId))?.llm_calls ?? null,
    readSpending: (workflowRunId) => readSpending(services, workflowRunId),
  });
}

export function createScanActivities(services: Services): ScanActivities {
  return supervise<ScanActivities>(services, {
    scanPiece: async ({ run_id, piece }) => stages.scanPiece(...(await joinRun(services, run_id)), piece),
  });
}
