import { createHash, randomUUID } from "node:crypto";
import { type ApplyInput, InvalidInput, type RunInput, type UndoInput } from "@compactor/contract";
import {
  countToApply,
  findIdsNotInPlan,
  findRun,
  holdAgainstForgetting,
  holdIfUndoable,
  insertRunIfProjectIsFree,
  isSameTable,
  type NewRun,
  type StoredRun,
  type Tx,
} from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import type { RunContext } from "./context.ts";
import { finishRun } from "./finish.ts";
import { atRest, type ObservedRun, reconcile } from "./reconcile.ts";
import { startWorkflowOf, workflowIdOf, workflowOfSweep } from "./workflows.ts";

export class ProjectBusy extends Failure {
  constructor(readonly runId: string) {
    super("compaction_in_progress", `Run ${runId} is under way in this project. Wait for it to end, or cancel it.`);
  }
}

export interface Requester {
  name: string | null;
  /** Of the API key. Each key has its own `Idempotency-Key`s, also where two have one name. */
  keyHash?: string;
  idempotencyKey?: string;
  /** The fingerprint of the edge table that the caller is set up for. */
  edgeTable: string;
  /** Given by a sweep for each of its runs. The run is then only stored, and the sweep sees to the rest. */
  sweep?: SweepStep;
}

export interface SweepStep {
  id: string;
  /** Which of the project's runs in the sweep this is. */
  step: number;
  isFiring: boolean;
  leavesBaseline: boolean;
  /** For a run that the sweep carries out in process. */
  auditBatch?: string;
  /** Throws if the sweep no longer wants the run. */
  hold(tx: Tx): Promise<void>;
}

type Plan = Pick<NewRun, "kind" | "input" | "parent_id">;

export function startCompaction(context: RunContext, input: RunInput, requester: Requester): Promise<ObservedRun> {
  return start(context, { kind: input.subject === "nodes" ? "nodes" : "compact", input }, requester);
}

export function startApply(
  context: RunContext,
  parent: StoredRun,
  options: ApplyInput,
  requester: Requester,
): Promise<ObservedRun> {
  const input = { ...parent.input, dry_run: false, exclude_edge_ids: options.exclude_edge_ids };
  return start(context, { kind: "apply", input, parent_id: parent.id }, requester, async (tx) => {
    requirePlan(parent);
    await requireUsable(tx, parent, options.exclude_edge_ids, requester);
    await requireExpectedCount(tx, parent, options);
  });
}

/** Call it while the plan is held, so that no exclusion can change between this count and the apply. */
async function requireExpectedCount(tx: Tx, plan: StoredRun, options: ApplyInput): Promise<void> {
  const { expected_changes, exclude_edge_ids } = options;
  if (expected_changes === undefined) return;
  const count = await countToApply(tx, plan.number, exclude_edge_ids);
  if (count === expected_changes) return;
  throw new Failure(
    "plan_changed",
    `The number of changes to apply is now ${count}, not ${expected_changes}, so nothing was applied. Read the plan again.`,
  );
}

export function requirePlan({ kind, parent_id }: StoredRun): void {
  if (kind === "forget") throw new Failure("not_applicable", "Forgetting a project has no plan.");
  if (parent_id !== null) throw new Failure("not_applicable", `Only a compaction has a plan. Apply run ${parent_id}.`);
}

export function startUndo(
  context: RunContext,
  parent: StoredRun,
  options: UndoInput,
  requester: Requester,
): Promise<ObservedRun> {
  const { edge_ids, keep_apart = edge_ids !== undefined, force } = options;
  if (force && !edge_ids) throw new InvalidInput("force", "needs edge_ids, which name the edges to restore");
  const input = { ...parent.input, exclude_edge_ids: undefined, edge_ids, keep_apart, ...(force && { force }) };
  return start(context, { kind: "undo", input, parent_id: parent.id }, requester, async (tx) => {
    if (parent.kind === "forget") throw new Failure("not_undoable", "What was forgotten cannot be brought back.");
    if (parent.kind === "undo") throw new Failure("not_undoable", "An undo cannot be undone. Start a new compaction.");
    if (parent.input.dry_run)
      throw new Failure("not_undoable", "A dry run changes nothing. If its plan was applied, undo the apply run.");
    await requireUsable(tx, parent, edge_ids, requester);
  });
}

export async function requireUsable(
  tx: Tx,
  parent: StoredRun,
  edgeIds: string[] | undefined,
  requester: Requester,
): Promise<void> {
  if (parent.finished_at === null) throw new ProjectBusy(parent.id);
  requireSameTable(parent, requester.edgeTable);
  if (!(await holdIfUndoable(tx, parent.id))) {
    throw new Failure(
      "undo_window_closed",
      `Run ${parent.id} could be applied or undone until ${parent.undoable_until}.`,
    );
  }
  const unknown = edgeIds ? await findIdsNotInPlan(tx, parent.number, edgeIds) : [];
  if (unknown.length > 0) {
    const examples = JSON.stringify(unknown.sort().slice(0, 10));
    throw new Failure("unknown_edge_ids", `No change of this run drops ${examples}. Name the edge_id of a change.`);
  }
}

export function requireSameTable(run: Pick<StoredRun, "id" | "edge_table">, fingerprint: string, noun = "Run"): void {
  if (isSameTable(run.edge_table, fingerprint)) return;
  throw new Failure(
    "table_mismatch",
    `${noun} ${run.id} was made for another table or description. Start the API and every worker with that same EDGE_TABLE or GRAPH_URL.`,
  );
}

export const hashOf = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

export const keyOf = ({ name, keyHash, idempotencyKey }: Requester): string | undefined =>
  idempotencyKey === undefined ? undefined : hashOf([keyHash ?? name, idempotencyKey]);

export const keyReused = (): Failure =>
  new Failure("idempotency_key_reused", "This Idempotency-Key was used for another request. Choose a new one.");

/** The row comes first: it is the project's lock, and `reconcile` starts the workflow if we die in between. */
async function start(
  context: RunContext,
  plan: Plan,
  requester: Requester,
  check?: (tx: Tx) => Promise<void>,
): Promise<ObservedRun> {
  if (requester.sweep) return atRest(await insertSweptRun(context, plan, requester, requester.sweep, check));
  const id = randomUUID();
  const { name, edgeTable } = requester;
  const idempotency_key = keyOf(requester);
  const request_hash = hashOf([plan.kind, plan.parent_id, Object.entries(plan.input).sort()]);
  const run = await insertRun(
    context,
    {
      ...plan,
      id,
      workflow_id: workflowIdOf(id),
      edge_table: edgeTable,
      requested_by: name,
      idempotency_key,
      request_hash,
    },
    check,
  );
  if (run.id !== id) {
    if (run.request_hash === request_hash) return reconcile(context, run);
    throw keyReused();
  }
  try {
    await startWorkflowOf(context.temporal, run);
    return atRest(run);
  } catch (error) {
    // The caller is about to hear "no", so the run must not spring to life later. If it already has, it stands.
    const { code, message } = error as Failure;
    const ended = await finishRun(context, id, {
      status: "failed",
      error: { code, message },
      onlyIfQueued: true,
      freeIdempotencyKey: true,
    });
    if (ended.workflow_run_id === null) throw error;
    return atRest(ended);
  }
}

function insertSweptRun(
  context: RunContext,
  plan: Plan,
  { name, edgeTable }: Requester,
  sweep: SweepStep,
  check?: (tx: Tx) => Promise<void>,
): Promise<StoredRun> {
  const id = randomUUID();
  const run = {
    ...plan,
    id,
    sweep_id: sweep.id,
    audit_batch: sweep.auditBatch,
    workflow_id: sweep.auditBatch ? workflowOfSweep(sweep.id).workflow_id : workflowIdOf(id),
    edge_table: edgeTable,
    requested_by: name,
    idempotency_key: hashOf([sweep.id, sweep.step, plan.input.project]),
    // A schedule's runs are told from those of a key with the same name by having no request.
    request_hash: sweep.isFiring ? null : "",
    baseline: sweep.leavesBaseline ? {} : null,
  };
  return insertRun(context, run, async (tx) => {
    await sweep.hold(tx);
    await check?.(tx);
  });
}

/** Takes the project's lock, or returns the earlier run with the same idempotency key or workflow. */
export async function insertRun(
  context: RunContext,
  run: Omit<NewRun, "project" | "status">,
  check?: (tx: Tx) => Promise<void>,
): Promise<StoredRun> {
  const { project } = run.input;
  const findEarlier = async (tx: Tx): Promise<StoredRun | undefined> => {
    const { idempotency_key, workflow_run_id } = run;
    if (workflow_run_id) return findRun(tx, { workflow_run_id });
    return idempotency_key ? findRun(tx, { idempotency_key }) : undefined;
  };
  for (let round = 1; ; round++) {
    const { own, holder } = await context.database.transaction(async (tx) => {
      const earlier = await findEarlier(tx);
      if (earlier) return { own: earlier };
      await holdAgainstForgetting(tx, project);
      await check?.(tx);
      const row = await insertRunIfProjectIsFree(tx, { ...run, project, status: "queued" });
      if (row) return { own: { ...row, audit: null } };
      const holder = await findRun(tx, { unfinishedIn: project });
      return { own: await findEarlier(tx), holder };
    });
    if (own) return own;
    if (holder && (round >= 3 || (await reconcile(context, holder)).finished_at === null))
      throw new ProjectBusy(holder.id);
  }
}
