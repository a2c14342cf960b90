import { randomUUID } from "node:crypto";
import { InvalidInput, type SweepDefinition, type SweepFollowUpInput } from "@compactor/contract";
import {
  findNonMembers,
  findSweep,
  freeSweepKey,
  insertSweepIfNew,
  type NewSweep,
  readClock,
  type SweepRow,
  type Tx,
} from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import type { RunContext } from "../context.ts";
import { hashOf, keyOf, keyReused, type Requester, requireSameTable } from "../start.ts";
import { startSweepWorkflow } from "../workflows.ts";
import { endSweep, reconcileSweep } from "./end.ts";

type Plan = Pick<NewSweep, "kind" | "definition" | "parent_id" | "schedule">;

export function startSweep(context: RunContext, definition: SweepDefinition, requester: Requester): Promise<SweepRow> {
  return start(context, { kind: definition.nodes_only ? "nodes" : "compact", definition }, requester);
}

/** A schedule has one firing at a time. While one is under way, this returns that one. */
export function startFiring(
  context: RunContext,
  schedule: string,
  definition: SweepDefinition,
  requester: Requester,
): Promise<SweepRow> {
  return start(context, { kind: "compact", definition, schedule }, requester);
}

/** Starts a sweep that applies the plans of `parent`, or undoes its changes. */
export function startFollowUp(
  context: RunContext,
  kind: "apply" | "undo",
  parent: SweepRow,
  { projects }: SweepFollowUpInput,
  requester: Requester,
): Promise<SweepRow> {
  const { skip_unchanged, ...inherited } = parent.definition;
  const definition = {
    ...inherited,
    projects: projects ? [...new Set(projects)] : inherited.projects,
    input: { ...inherited.input, dry_run: false },
  };
  return start(context, { kind, definition, parent_id: parent.id }, requester, async (tx) => {
    (kind === "apply" ? requirePlans : requireChanges)(parent);
    await requireUsable(tx, parent, projects, requester);
  });
}

function requirePlans({ parent_id }: SweepRow): void {
  if (parent_id !== null) throw new Failure("not_applicable", `Only a compaction has plans. Apply sweep ${parent_id}.`);
}

function requireChanges({ kind, definition }: SweepRow): void {
  if (kind === "undo") throw new Failure("not_undoable", "An undo cannot be undone. Start a new sweep.");
  if (definition.input.dry_run) {
    throw new Failure("not_undoable", "A dry sweep changes nothing. If it was applied, undo the sweep that did that.");
  }
}

async function requireUsable(
  tx: Tx,
  parent: SweepRow,
  projects: string[] | undefined,
  requester: Requester,
): Promise<void> {
  const { id, finished_at, undoable_until } = parent;
  if (finished_at === null) {
    throw new Failure("compaction_in_progress", `Sweep ${id} is under way. Wait for it to end, or cancel it.`);
  }
  requireSameTable(parent, requester.edgeTable, "Sweep");
  if (undoable_until !== null && Date.parse(undoable_until) <= Date.parse(await readClock(tx))) {
    throw new Failure("undo_window_closed", `Sweep ${id} could be applied or undone until ${undoable_until}.`);
  }
  const unknown = projects ? await findNonMembers(tx, id, projects) : [];
  if (unknown.length > 0) {
    throw new InvalidInput("projects", `must be of this sweep, which has no ${JSON.stringify(unknown.slice(0, 10))}`);
  }
}

/** The row comes first, and `reconcileSweep` starts the workflow if this process dies in between. */
async function start(
  context: RunContext,
  plan: Plan,
  requester: Requester,
  check?: (tx: Tx) => Promise<void>,
): Promise<SweepRow> {
  const id = randomUUID();
  const { kind, parent_id, schedule, definition } = plan;
  const { input, ...options } = definition;
  const request_hash = hashOf(schedule ?? [kind, parent_id, options, Object.entries(input).sort()]);
  const idempotency_key = keyOf(requester);
  const row = { ...plan, id, edge_table: requester.edgeTable, requested_by: requester.name };
  const sweep = await insertSweep(context, { ...row, idempotency_key, request_hash }, check);
  if (sweep.id !== id) {
    if (sweep.request_hash !== request_hash) throw keyReused();
    return reconcileSweep(context, sweep);
  }
  try {
    await startSweepWorkflow(context.temporal, id);
    return sweep;
  } catch (error) {
    // The caller is about to hear "no", so the sweep must not begin later. If it already has, it stands.
    const current = await context.database.transaction((tx) => findSweep(tx, { id }));
    if (current && current.status !== "queued") return current;
    const { code, message } = error as Failure;
    await endSweep(context, id, { status: "failed", error: { code, message } });
    await context.database.transaction((tx) => freeSweepKey(tx, id));
    throw error;
  }
}

/** Returns the new sweep; or the earlier one with the same idempotency key, or the schedule's unfinished one. */
async function insertSweep(context: RunContext, sweep: NewSweep, check?: (tx: Tx) => Promise<void>): Promise<SweepRow> {
  const { idempotency_key, schedule } = sweep;
  for (;;) {
    const stored = await context.database.transaction(async (tx) => {
      const earlier = idempotency_key ? await findSweep(tx, { idempotency_key }) : undefined;
      if (earlier) return earlier;
      await check?.(tx);
      const inserted = await insertSweepIfNew(tx, sweep);
      return inserted ?? (schedule ? findSweep(tx, { unfinishedOf: schedule }) : undefined);
    });
    if (stored) return stored;
  }
}
