import { parseCompactionInput, parseNodeRunInput, type RunInput, type RunKind } from "@compactor/contract";
import {
  holdIfRunning,
  type Member,
  readMemberRuns,
  requesterOfSchedule,
  type Settlement,
  type StoredRun,
  type SweepRow,
} from "@compactor/ledger";
import {
  type Requester,
  reconcile,
  requireRun,
  runKindsOf,
  settlementOf,
  startApply,
  startCompaction,
  startUndo,
} from "@compactor/runs";
import { Failure } from "@compactor/runtime";
import type { EdgeStore } from "@compactor/store";
import { faultOf } from "../run/faults.ts";
import { carryOutRun } from "../run/in-process.ts";
import { endRun } from "../run/lifecycle.ts";
import type { Services } from "../services.ts";
import { nodeOptionsOf } from "./node-options.ts";
import { isUnchanged } from "./unchanged.ts";

/** Fewer than a lane's attempts, so that a project which always meets an outage, such as a lock, fails by itself. */
const MOST_CLAIMS = 100;

/** What the projects of one turn of a lane share. */
export interface TurnContext {
  services: Services;
  sweep: SweepRow;
  store: EdgeStore;
  auditBatch: string;
  signal: AbortSignal;
}

export interface Swept {
  settlement: Settlement;
  runs: StoredRun[];
}

/**
 * Takes one project through its runs, from wherever an earlier claim left it. A small project's runs are carried out
 * here. A large one's have workflows of their own, and this returns nothing while one of those is under way.
 */
export async function sweepProject(turn: TurnContext, member: Member): Promise<Swept | undefined> {
  const { services, sweep } = turn;
  const { project, claims, is_large } = member;
  const begun =
    claims === 1 ? [] : await services.database.transaction((tx) => readMemberRuns(tx, sweep.id, [project]));
  if (begun.length === 0 && (await mayPassOver(turn, member))) {
    return { settlement: { outcome: "unchanged", removed: 0 }, runs: [] };
  }

  const runs: StoredRun[] = [];
  for (const [step, kind] of runKindsOf(sweep, member).entries()) {
    let run = begun[step];
    try {
      run ??= await startRun(turn, member, step, kind);
    } catch (error) {
      const { isOutage, ...refusal } = faultOf(error);
      if (isOutage) throw error;
      return { settlement: settlementOf(sweep, member, runs, refusal), runs };
    }
    run = is_large ? await reconcile(services, run) : await carryOut(turn, member, run);
    if (run.finished_at === null) return undefined;
    runs.push(run);
    // After a run on nodes that failed, the compaction is still worth making.
    if (run.status === "canceled") break;
  }
  return { settlement: settlementOf(sweep, member, runs), runs };
}

/** If the project cannot be read, it gets its run, which says why. */
async function mayPassOver(turn: TurnContext, member: Member): Promise<boolean> {
  const { services, sweep, signal } = turn;
  if (!sweep.definition.skip_unchanged) return false;
  const inputs = runKindsOf(sweep, member).map((kind) => inputOf(turn, member.project, kind));
  return isUnchanged(services, requestedBy(sweep), inputs, signal).catch(() => {
    signal.throwIfAborted();
    return false;
  });
}

const requestedBy = ({ schedule, requested_by }: SweepRow): string | null =>
  schedule === null ? requested_by : requesterOfSchedule(schedule);

/** The ledger holds all the runs to the sweep's totals. A total also caps a run's own limit, so that 0 gives an estimate. */
function inputOf({ sweep, store }: TurnContext, project: string, kind: RunKind): RunInput {
  const { input: given, max_total_llm_calls, max_total_cost_usd } = sweep.definition;
  const input =
    kind === "nodes"
      ? parseNodeRunInput({ ...nodeOptionsOf(given), project })
      : parseCompactionInput({ ...given, project }, store);
  if (input.tier === 1) return input;
  const { max_cost_usd = Infinity } = given;
  const dollars = Math.min(max_cost_usd, max_total_cost_usd ?? Infinity);
  return {
    ...input,
    max_llm_calls: Math.min(given.max_llm_calls ?? input.max_llm_calls, max_total_llm_calls),
    ...(dollars < Infinity && { max_cost_usd: dollars }),
  };
}

async function startRun(turn: TurnContext, member: Member, step: number, kind: RunKind): Promise<StoredRun> {
  const { services, sweep } = turn;
  const requester: Requester = {
    name: requestedBy(sweep),
    edgeTable: sweep.edge_table,
    sweep: {
      id: sweep.id,
      step,
      isFiring: sweep.schedule !== null,
      auditBatch: member.is_large ? undefined : turn.auditBatch,
      leavesBaseline: sweep.definition.skip_unchanged === true,
      async hold(tx) {
        if (!(await holdIfRunning(tx, member))) throw new Failure("sweep_ended", `Sweep ${sweep.id} has moved on.`);
      },
    },
  };
  const parentId = member.parent_runs?.[step];
  if (parentId === undefined) return startCompaction(services, inputOf(turn, member.project, kind), requester);
  const parent = await services.database.transaction((tx) => requireRun(tx, parentId));
  return (kind === "apply" ? startApply : startUndo)(services, parent, {}, requester);
}

async function carryOut({ services, signal }: TurnContext, { claims }: Member, run: StoredRun): Promise<StoredRun> {
  try {
    return await carryOutRun(services, run.id, { signal });
  } catch (error) {
    signal.throwIfAborted();
    const { isOutage, ...notice } = faultOf(error);
    // Another attempt at this lane has taken the run over.
    if (!isOutage) return run;
    if (claims < MOST_CLAIMS) throw error;
    return endRun(services, run.id, { status: "failed", error: notice });
  }
}
