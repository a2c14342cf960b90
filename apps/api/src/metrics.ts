import { countSweeps, type RunTotals, readRunTotals, type SweepCount } from "@compactor/ledger";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Services } from "./services.ts";

const stages = { exact: "exact_deduped", stale: "stale_gc", semantic: "semantic_merged" } as const;

/** The API's metrics. No label holds a project, an id or a path as it was sent. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly requests = new Histogram({
    name: "compactor_http_request_duration_seconds",
    help: "Requests that this process answered.",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers: [this.registry],
  });

  constructor(private readonly services: Services) {
    collectDefaultMetrics({ register: this.registry });
  }

  countRequest(labels: { method: string; route: string; status: number }, ms: number): void {
    this.requests.observe(labels, ms / 1000);
  }

  /** The process's own figures matter most when the database is down, so they do not depend on it. */
  async render(): Promise<string> {
    const totals = await this.services.transaction(readRunTotals).catch(() => undefined);
    const sweeps = totals && (await this.services.transaction(countSweeps).catch(() => undefined));
    return Registry.merge([this.registry, storedFigures(totals, sweeps)]).metrics();
  }
}

/** These come from the database, so every API process reports the same. */
function storedFigures(totals: RunTotals[] | undefined, sweeps: SweepCount[] = []): Registry {
  const registry = new Registry();
  const metric = (name: string, help: string, ...labelNames: string[]) => ({
    name: `compactor_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  new Gauge(metric("database_up", "Whether the figures on runs and audits could be read.")).set(totals ? 1 : 0);
  if (!totals) return registry;

  const runs = new Gauge(metric("runs", "Stored runs.", "kind", "status"));
  const storedSweeps = new Gauge(metric("sweeps", "Stored sweeps.", "kind", "status"));
  for (const { count, ...labels } of sweeps) storedSweeps.set(labels, count);
  const undelivered = new Gauge(metric("audits_undelivered", "Audits that the memory service lacks.", "delivery"));
  const removed = new Counter(metric("edges_removed_total", "Edges that runs removed.", "stage"));
  const restored = new Counter(metric("edges_restored_total", "Edges that undos restored.", "stage"));
  for (const delivery of ["pending", "failed"] as const) {
    const audits = totals.reduce((sum, row) => sum + row[`${delivery}_audits`], 0);
    undelivered.set({ delivery }, audits);
  }
  for (const row of totals) {
    runs.set({ kind: row.kind, status: row.status }, row.runs);
    for (const [stage, count] of Object.entries(stages)) {
      (row.kind === "undo" ? restored : removed).inc({ stage }, row[count]);
    }
  }
  return registry;
}
