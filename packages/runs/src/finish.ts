import type { ChangeStage, ChangeState, CompactionResult, Notice, StageCounts } from "@compactor/contract";
import {
  type AuditRow,
  DatabaseError,
  discardKeptEvents,
  discardScanPieces,
  type Ending,
  endIfUnfinished,
  findRun,
  findUnsettledBatch,
  insertAudit,
  noteOnRun,
  type RunRow,
  type StoredRun,
  type Tally,
  type Tx,
  tallyChanges,
} from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import type { RunContext } from "./context.ts";
import { startDelivery } from "./workflows.ts";

export function countOf(tally: Tally[], state: ChangeState, stage?: ChangeStage): number {
  const rows = tally.filter((row) => row.state === state && (stage === undefined || row.stage === stage));
  return rows.reduce((sum, { count }) => sum + count, 0);
}

export function stageCountsOf(tally: Tally[], state: ChangeState): StageCounts {
  return {
    exact_deduped: countOf(tally, state, "exact"),
    stale_gc: countOf(tally, state, "stale"),
    semantic_merged: countOf(tally, state, "semantic"),
  };
}

export function resultOf({ id, exact_deduped, stale_gc, semantic_merged, duration }: AuditRow): CompactionResult {
  return { exact_deduped, stale_gc, semantic_merged, audit_id: id, duration };
}

export async function requireRun(tx: Tx, id: string): Promise<StoredRun> {
  const run = await findRun(tx, { id });
  if (!run) throw new Failure("not_found", `There is no run ${id}.`);
  return run;
}

/** An outage: the run goes on holding its project until the store can say what became of its last batch. */
export class Unsettled extends DatabaseError {
  constructor(
    readonly project: string,
    cause = "This process has no GRAPH_URL, or the run still writes.",
  ) {
    super("08007", `It is not yet known whether the graph took the run's last batch. ${cause}`);
  }
}

/**
 * Ends a run, counts its ledger and stores its audit, all in one transaction. Whoever comes first does it: the
 * run's own workflow, or someone who finds that workflow gone. Returns the run as it then stands.
 */
export async function finishRun(
  context: RunContext,
  id: string,
  ending: Ending,
  delivery: AuditRow["delivery"] = "pending",
): Promise<StoredRun> {
  try {
    return await finishIfSettled(context, id, ending, delivery);
  } catch (error) {
    if (!(error instanceof Unsettled)) throw error;
    const { project } = error;
    await context
      .settleBatch?.(project)
      ?.catch((cause: Error) => Promise.reject(new Unsettled(project, cause.message)));
    return finishIfSettled(context, id, ending, delivery);
  }
}

export async function finishAndDeliver(
  context: RunContext,
  id: string,
  ending: Ending,
  delivery?: AuditRow["delivery"],
): Promise<StoredRun> {
  const run = await finishRun(context, id, ending, delivery);
  // Should this fail, a worker's housekeeping finds the pending audit.
  if (run.audit?.delivery === "pending")
    await startDelivery(context.temporal, run.audit_batch ?? run.audit.id).catch(() => {});
  return run;
}

function finishIfSettled(
  { database, undoWindowDays }: RunContext,
  id: string,
  ending: Ending,
  delivery: AuditRow["delivery"],
): Promise<StoredRun> {
  return database.longTransaction(async (tx) => {
    const run = await endIfUnfinished(tx, id, ending, undoWindowDays);
    if (run) {
      if ((await findUnsettledBatch(tx, run.project))?.run_id === id) throw new Unsettled(run.project);
      const tally = await tallyChanges(tx, run.number);
      const done = stateThatCounts(run);
      const skipped = countOf(tally, "skipped");
      const duration = Date.parse(String(run.finished_at)) - Date.parse(run.as_of ?? run.created_at);
      await insertAudit(tx, { run_id: id, ...stageCountsOf(tally, done), duration: Math.max(duration, 0), delivery });
      await noteOnRun(
        tx,
        id,
        {
          skipped,
          purged: countOf(tally, done, "purge"),
          ended: countOf(tally, done, "end"),
          nodes_merged: countOf(tally, done, "node"),
        },
        skipped > 0 ? [skipWarning(skipped)] : [],
      );
      if (run.input.tier === 2) {
        await discardScanPieces(tx, run.number);
        await discardKeptEvents(tx, run.number);
      }
    }
    return requireRun(tx, id);
  });
}

/** A dry run that was interrupted has applied nothing, and counts nothing. */
function stateThatCounts({ kind, status, input }: RunRow): ChangeState {
  if (kind === "undo") return "undone";
  return input.dry_run && status === "succeeded" ? "planned" : "applied";
}

function skipWarning(count: number): Notice {
  return {
    code: "changes_skipped",
    message: `Changes skipped: ${count}. The run's list of changes gives the reason for each.`,
  };
}
