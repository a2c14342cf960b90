import { randomUUID } from "node:crypto";
import {
  type CompactionResult,
  type FinalStatus,
  type Notice,
  parseCompactionInput,
  parseNodeRunInput,
} from "@compactor/contract";
import { findRun, runEnded, type StoredRun } from "@compactor/ledger";
import { insertRun, runIdOf, startDelivery } from "@compactor/runs";
import { Context, type Info } from "@temporalio/activity";
import { endRun, markRunning } from "../run/lifecycle.ts";
import type { Services } from "../services.ts";
import type { RunRef } from "./attempt.ts";

export interface BeginRequest {
  /** As the workflow's caller gave it. */
  input?: unknown;
  kind?: "nodes";
  requested_by: string | null;
}

export interface AuditRequest extends RunRef {
  status: FinalStatus;
  error?: Notice;
}

export type Receipt = Pick<CompactionResult, "audit_id" | "duration">;

type Execution = NonNullable<Info["workflowExecution"]>;

/** Adopts the run that the API stored for this workflow, or stores one for a workflow that was started directly. */
export async function beginRun(services: Services, request: BeginRequest): Promise<RunRef> {
  const execution = Context.current().info.workflowExecution as Execution;
  const { id } = (await findStoredRun(services, execution)) ?? (await storeRun(services, execution, request));
  const run = await markRunning(services, id, execution.runId);
  if (run.finished_at !== null) throw runEnded(id);
  return { run_id: id };
}

async function findStoredRun({ database }: Services, { workflowId, runId }: Execution): Promise<StoredRun | undefined> {
  const id = runIdOf(workflowId);
  const run = id ? await database.transaction((tx) => findRun(tx, { id })) : undefined;
  // A closed workflow's id can be used again, for a new run.
  return run?.workflow_id === workflowId && (run.workflow_run_id ?? runId) === runId ? run : undefined;
}

async function storeRun(services: Services, execution: Execution, request: BeginRequest): Promise<StoredRun> {
  const { kind = "compact" } = request;
  const store = await services.store.open(services.database);
  const input = kind === "nodes" ? parseNodeRunInput(request.input) : parseCompactionInput(request.input, store);
  return insertRun(services, {
    id: randomUUID(),
    kind,
    input,
    edge_table: store.fingerprint,
    workflow_id: execution.workflowId,
    workflow_run_id: execution.runId,
    requested_by: request.requested_by,
  });
}

export async function auditLog(services: Services, { run_id, ...ending }: AuditRequest): Promise<Receipt> {
  const { audit } = await endRun(services, run_id, ending);
  // Should this fail, a worker's housekeeping finds the pending audit.
  if (audit.delivery === "pending") await startDelivery(services.temporal, audit.id).catch(() => {});
  return { audit_id: audit.id, duration: audit.duration };
}
