import { setTimeout as sleep } from "node:timers/promises";
import {
  type Outcome,
  parseCompactionInput,
  type Sweep,
  type SweepDefinition,
  type SweptProject,
  wholeDetails,
} from "@compactor/contract";
import {
  findSweep,
  listMembers,
  type Member,
  type Paging,
  readMemberRuns,
  readSweepTotals,
  type Slice,
  type SweepRow,
} from "@compactor/ledger";
import { reconcileSweep } from "@compactor/runs";
import type { EdgeStore } from "@compactor/store";
import { countWaitingReviews } from "./project-states.ts";
import { presentRun } from "./run-watcher.ts";
import type { Services } from "./services.ts";
import { SharedCalls } from "./shared-calls.ts";

const POLL_MS = 100;
const WORKFLOW_MS = 1000;
const TOTALS_MS = 250;

/** The options that were given, with the defaults that a run on this store would take. */
export function shownInput({ input }: SweepDefinition, store?: EdgeStore): Sweep["input"] {
  const { project, ...options } = parseCompactionInput({ ...input, project: "any" }, store);
  return options;
}

/** Follows sweeps for any number of callers, at the cost to PostgreSQL and Temporal of about one. */
export class SweepWatcher {
  private readonly workflows = new SharedCalls<SweepRow>(WORKFLOW_MS);
  private readonly shown = new SharedCalls<Sweep>(TOTALS_MS);

  constructor(private readonly services: Services) {}

  /** Looking at an unfinished sweep ends it, if its workflow is gone. */
  async observe(sweep: SweepRow): Promise<SweepRow> {
    if (sweep.finished_at !== null) return sweep;
    const seen = await this.workflows.get(sweep.id, () => reconcileSweep(this.services, sweep));
    return seen.finished_at === null ? sweep : seen;
  }

  /** Returns when the sweep has ended, the time is up, the caller has left, or the API stops. */
  async waitFor(sweep: SweepRow, seconds: number, hasLeft: () => boolean): Promise<SweepRow> {
    const until = Date.now() + seconds * 1000;
    for (let current = sweep; ; ) {
      const seen = await this.observe(current);
      if (seen.finished_at !== null || Date.now() >= until || this.services.runs.isStopped || hasLeft()) return seen;
      await sleep(Math.min(POLL_MS, until - Date.now()));
      current = (await this.services.transaction((tx) => findSweep(tx, { id: sweep.id }))) ?? current;
    }
  }

  present(sweep: SweepRow): Promise<Sweep> {
    const read = () => presentSweep(this.services, sweep);
    return sweep.status === "running" ? this.shown.get(sweep.id, read) : read();
  }
}

export async function presentSweep(services: Services, sweep: SweepRow): Promise<Sweep> {
  const { id, kind, parent_id, schedule, status, definition, error, created_at, finished_at, undoable_until } = sweep;
  const { outcomes, result, details, warnings } = await services.transaction((tx) => readSweepTotals(tx, sweep));
  const { nodes_only, ...options } = definition;
  const input = shownInput(definition, await services.store());
  const notices = Object.entries(warnings).map(([code, message]) => ({ code, message }));
  if (input.dry_run && outcomes.unchanged > 0) {
    const message = `Unchanged projects are not in these totals: ${outcomes.unchanged}. Any plans that they have are in earlier sweeps.`;
    notices.push({ code: "earlier_plans", message });
  }
  return {
    id,
    kind,
    parent_id,
    schedule,
    status,
    ...options,
    input,
    outcomes,
    result,
    details: wholeDetails(details),
    warnings: notices,
    error,
    created_at,
    finished_at,
    undoable_until,
  };
}

/** With `has_reviews`, a page can be shorter than its limit. */
export async function listSweptProjects(
  services: Services,
  sweep: SweepRow,
  { outcome, has_reviews }: { outcome?: Outcome; has_reviews?: boolean },
  paging: Paging,
): Promise<Slice<SweptProject>> {
  const filter = { outcome, mayHaveReviews: has_reviews };
  for (let { after } = paging; ; ) {
    const page = await services.transaction((tx) => listMembers(tx, sweep.id, filter, { ...paging, after }));
    const described = await describeMembers(services, sweep, page.items);
    const items = described.filter((one) => has_reviews === undefined || has_reviews === one.waiting_reviews > 0);
    if (items.length > 0 || page.next === null) return { items, next: page.next };
    after = page.next;
  }
}

async function describeMembers(services: Services, sweep: SweepRow, members: Member[]): Promise<SweptProject[]> {
  const projects = members.map(({ project }) => project);
  const runs = await services.runs.observeAll(
    await services.transaction((tx) => readMemberRuns(tx, sweep.id, projects)),
  );
  const reviews = await countWaitingReviews(services, projects);
  return members.map(({ project, outcome, refusal }) => {
    const own = runs.filter((run) => run.project === project);
    const onEdges = own.find(({ input }) => input.subject !== "nodes");
    const { exact_deduped = 0, stale_gc = 0, semantic_merged = 0 } = onEdges?.audit ?? {};
    return {
      project,
      outcome,
      result: { exact_deduped, stale_gc, semantic_merged },
      waiting_reviews: reviews.get(project) ?? 0,
      error: own.find(({ error }) => error !== null)?.error ?? refusal,
      runs: own.map(presentRun),
    };
  });
}
