import { randomUUID } from "node:crypto";
import { type ForgottenProject, parseCompactionInput } from "@compactor/contract";
import {
  endIfUnfinished,
  eraseProject,
  type Forgetting,
  findRun,
  holdAgainstImports,
  holdForForgetting,
  insertAudit,
  insertRunIfProjectIsFree,
  type Tx,
} from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import type { RunContext } from "./context.ts";
import { reconcile } from "./reconcile.ts";
import { ProjectBusy, type Requester } from "./start.ts";
import { startDelivery, workflowIdOf } from "./workflows.ts";

/** All or nothing, in one transaction. It is a run without a workflow: its row is the project's lock, and has its audit. */
export async function forgetProject(
  context: RunContext,
  forgetting: Forgetting,
  requester: Requester,
): Promise<ForgottenProject> {
  const { project } = forgetting;
  const holder = await context.database.transaction((tx) => findRun(tx, { unfinishedIn: project }));
  if (holder && (await reconcile(context, holder)).finished_at === null) throw new ProjectBusy(holder.id);

  const forgotten = await context.database.longTransaction(async (tx) => {
    const began = Date.now();
    const run_id = await takeProject(tx, project, requester);
    const { edges, runs, decisions } = await eraseProject(tx, forgetting, requester.edgeTable);
    if (edges + runs + decisions === 0 && !forgetting.edgesStay) {
      throw new Failure("not_found", "There is no edge and no run in this project.");
    }
    await endIfUnfinished(tx, run_id, { status: "succeeded" }, 0);
    const id = randomUUID();
    const counts = { exact_deduped: 0, stale_gc: 0, semantic_merged: 0 };
    await insertAudit(tx, { id, run_id, ...counts, duration: Math.max(Date.now() - began, 0), delivery: "pending" });
    return { project, audit_id: id, edges, runs, decisions, edges_stay: forgetting.edgesStay };
  });
  // Should this fail, a worker's housekeeping finds the pending audit.
  await startDelivery(context.temporal, forgotten.audit_id).catch(() => {});
  return forgotten;
}

async function takeProject(tx: Tx, project: string, { name, edgeTable }: Requester): Promise<string> {
  const id = randomUUID();
  await holdForForgetting(tx, project);
  const run = await insertRunIfProjectIsFree(tx, {
    id,
    project,
    kind: "forget",
    status: "running",
    input: parseCompactionInput({ project }),
    edge_table: edgeTable,
    workflow_id: workflowIdOf(id),
    requested_by: name,
    request_hash: "",
    holds_content: false,
  });
  if (!run) {
    const holder = await findRun(tx, { unfinishedIn: project });
    return holder ? Promise.reject(new ProjectBusy(holder.id)) : takeProject(tx, project, { name, edgeTable });
  }
  await holdAgainstImports(tx, project);
  return id;
}
