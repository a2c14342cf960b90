import type { ScheduleDefinition, StageCounts } from "@compactor/contract";
import { Context } from "@temporalio/activity";
import { stages } from "../run/stages.ts";
import type { Services } from "../services.ts";
import type { Piece } from "../stages/semantic/pieces.ts";
import type { Lane, Turn } from "../sweep/lane.ts";
import { listMembers } from "../sweep/members.ts";
import { claimRun, joinRun, type RunRef } from "./attempt.ts";
import { abandonDelivery, deliverAudit } from "./delivery.ts";
import { type AuditRequest, auditLog, type BeginRequest, beginRun, type Receipt } from "./lifecycle.ts";
import { supervise } from "./supervise.ts";
import {
  countSweepWork,
  type FinishRequest,
  finishSweep,
  fireSchedule,
  type SweepWork,
  sweepProjects,
} from "./sweep.ts";

/** Activities pass ids and counts, never rows. A stage returns how many changes it planned. */
export interface Activities {
  beginRun(request: BeginRequest): Promise<RunRef>;
  endReplaced(run: RunRef): Promise<void>;
  exactDedup(run: RunRef): Promise<number>;
  staleGC(run: RunRef): Promise<number>;
  semanticDedup(run: RunRef & { scanned?: boolean }): Promise<number | { pieces: Piece[] }>;
  planNodes(run: RunRef): Promise<void>;
  copyPlan(run: RunRef): Promise<StageCounts>;
  persistCompaction(run: RunRef & { dry_run: boolean }): Promise<{ skipped: StageCounts }>;
  undoChanges(run: RunRef): Promise<{ skipped: StageCounts }>;
  auditLog(request: AuditRequest): Promise<Receipt>;
  deliverAudit(id: string): Promise<void>;
  abandonDelivery(id: string): Promise<void>;
  fireSchedule(schedule: ScheduleDefinition): Promise<void>;
  listSweptProjects(sweepId: string): Promise<void>;
  countSweepWork(sweepId: string): Promise<SweepWork>;
  sweepProjects(lane: Lane): Promise<Turn & { workers: number }>;
  finishSweep(request: FinishRequest): Promise<boolean>;
}

export interface ScanActivities {
  scanPiece(request: RunRef & { piece: Piece }): Promise<void>;
}

export function createActivities(services: Services): Activities {
  const claim = ({ run_id }: RunRef) => claimRun(services, run_id);
  return supervise<Activities>(services, {
    beginRun: (request) => beginRun(services, request),
    endReplaced: async (run) => stages.endReplaced(...(await claim(run))),
    exactDedup: async (run) => stages.exactDedup(...(await claim(run))),
    staleGC: async (run) => stages.staleGC(...(await claim(run))),
    semanticDedup: async (run) => stages.semanticDedup(...(await claim(run)), run.scanned ?? false),
    planNodes: async (run) => stages.planNodes(...(await claim(run))),
    copyPlan: async (run) => stages.copyPlan(...(await claim(run))),
    persistCompaction: async (run) => ({ skipped: await stages.persistCompaction(...(await claim(run)), run.dry_run) }),
    undoChanges: async (run) => ({ skipped: await stages.undoChanges(...(await claim(run))) }),
    auditLog: (request) => auditLog(services, request),
    deliverAudit: (id) => deliverAudit(services, id),
    abandonDelivery: (id) => abandonDelivery(services, id),
    fireSchedule: (schedule) => fireSchedule(services, schedule),
    listSweptProjects: (sweepId) => listMembers(services, sweepId, Context.current().cancellationSignal),
    countSweepWork: (sweepId) => countSweepWork(services, sweepId),
    sweepProjects: (lane) => sweepProjects(services, lane),
    finishSweep: (request) => finishSweep(services, request),
  });
}

export function createScanActivities(services: Services): ScanActivities {
  return supervise<ScanActivities>(services, {
    scanPiece: async ({ run_id, piece }) => stages.scanPiece(...(await joinRun(services, run_id)), piece),
  });
}
