import { ApiError, type CompactorClient, type Query, type Sweep } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import { withProgress } from "../terminal/progress.ts";
import { changesIn } from "../terminal/summary.ts";
import { describeOutcomes, projectsIn, type Sample, summarizeSweep } from "../terminal/sweep-summary.ts";
import { minute, print, printJson } from "../terminal/text.ts";

const LONGEST_PAGE = 1000;

/** Undefined if the id is no sweep's. It may then be a run's. */
export function findSweep(client: CompactorClient, id: string): Promise<Sweep | undefined> {
  return client.sweep(id).catch((error) => {
    if (error instanceof ApiError && error.code === "not_found") return undefined;
    throw error;
  });
}

/** Waits for the sweep to end, with a progress bar. */
export function followSweep(client: CompactorClient, sweep: Sweep, signal?: AbortSignal): Promise<Sweep> {
  return withProgress((show) => {
    function onProgress(now: Sweep): void {
      const total = projectsIn(now);
      const label = now.status === "queued" ? "waiting for a worker" : describeOutcomes(now) || "listing the projects";
      show(label, { done: total - now.outcomes.waiting - now.outcomes.running, total });
    }
    return client.waitForSweep(sweep, { signal, onProgress });
  });
}

function nextSteps(sweep: Sweep): string[] {
  const { id, kind, input, finished_at, undoable_until } = sweep;
  if (finished_at === null) return [`Follow it with: compactor status ${id} --wait`];
  const isOpen = undoable_until !== null && Date.parse(undoable_until) > Date.now();
  if (kind === "undo" || !isOpen || changesIn(sweep) === 0) return [];
  return [`Until ${minute(undoable_until)} UTC: compactor ${input.dry_run ? "apply" : "undo"} ${id}`];
}

/** A sweep's totals, with the first few projects of each list, and what can be done about it. */
export async function showSweep(client: CompactorClient, sweep: Sweep, { json, examples }: OutputFlags): Promise<void> {
  if (json) return printJson(sweep);
  const { id, outcomes, created_at, finished_at } = sweep;
  async function sample(known: number, filter: Query<"listSweptProjects">): Promise<Sample> {
    if (known === 0 || examples === 0) return { projects: [], hasMore: false };
    const page = await client.sweptProjects(id, { ...filter, limit: Math.min(examples, LONGEST_PAGE) }).page();
    return { projects: page.items, hasMore: page.next_cursor !== null };
  }
  const [mostRemoved, withReviews, failed, cut_short, busy] = await Promise.all([
    sample(changesIn(sweep), {}),
    sample(projectsIn(sweep), { has_reviews: true }),
    sample(outcomes.failed, { outcome: "failed" }),
    sample(outcomes.cut_short, { outcome: "cut_short" }),
    sample(outcomes.busy, { outcome: "busy" }),
  ]);
  const took = finished_at ? `, ${((Date.parse(finished_at) - Date.parse(created_at)) / 1000).toFixed(1)} s` : "";
  const report = { sweep, mostRemoved, withReviews, byOutcome: { failed, cut_short, busy } };
  print(...summarizeSweep(report), "", `Sweep ${id}${took}`, ...nextSteps(sweep));
}
