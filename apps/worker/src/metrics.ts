import { Counter, Histogram, Registry } from "prom-client";

/** What this worker has done since it started. No label names a project. */
export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics() {
  const registry = new Registry();
  const metric = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `compactor_worker_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  return {
    registry,
    runs: new Counter(metric("runs_total", "Runs ended.", "kind", "status")),
    sweptProjects: new Counter(metric("swept_projects_total", "Projects that had their turn in a sweep.", "outcome")),
    stageSeconds: new Histogram({
      ...metric("stage_seconds", "The time of each activity that succeeded.", "stage"),
      buckets: [0.05, 0.25, 1, 5, 30, 120, 600, 3600],
    }),
    edgesRemoved: new Counter(metric("edges_removed_total", "Edges merged or erased.", "stage")),
    claudeRequests: new Counter(metric("claude_requests_total", "Requests sent to Claude, retries included.")),
    claudeTokens: new Counter(metric("claude_tokens_total", "Tokens, as Claude reported them.", "direction")),
    claudeDollars: new Counter(metric("claude_cost_usd_total", "What those cost, where the price is known.")),
  };
}
