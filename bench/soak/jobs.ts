import type { Store } from "./stores.ts";

/** Unless a run says this, a graph keeps its stale edges as history. */
const ERASING = { stale_after_days: 30 };

/** The input of each job. Merging nodes has a route of its own. */
export const INPUTS = {
  "tier 1": { ...ERASING, tier: 1 },
  "tier 2": { ...ERASING, tier: 2 },
  end_replaced: { ...ERASING, tier: 2, end_replaced: true },
  nodes: {},
} as const;

export type Job = keyof typeof INPUTS;

export const jobsOn = (store: Store): Job[] =>
  (Object.keys(INPUTS) as Job[]).filter((job) => job !== "nodes" || store.mergesNodes);

export const NO_CHANGES = { exact_deduped: 0, stale_gc: 0, semantic_merged: 0, ended: 0, nodes_merged: 0 };

export type Counts = typeof NO_CHANGES;

/** What a whole job changes in a memory of so many people, if it merges `contested` of the live writer's copies. */
export function countsFor(job: Job, people: number, contested: number): Counts {
  if (job === "nodes") return { ...NO_CHANGES, nodes_merged: people };
  return {
    ...NO_CHANGES,
    // Each person has two copies, and the older payment has one.
    exact_deduped: 2 * people + 1 + contested,
    stale_gc: people,
    semantic_merged: job === "tier 1" ? 0 : people,
    ended: job === "end_replaced" ? people : 0,
  };
}

export function sumOf(all: Counts[]): Counts {
  const sum = { ...NO_CHANGES };
  for (const counts of all) for (const name of Object.keys(sum) as (keyof Counts)[]) sum[name] += counts[name];
  return sum;
}
