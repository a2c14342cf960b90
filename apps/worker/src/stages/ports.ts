import type { Embedder, Verifier } from "@compactor/judge";
import type { Ledger } from "@compactor/ledger";
import type { Heartbeat } from "@compactor/runs";
import type { PricedModel } from "@compactor/runtime";
import type { EdgeStore, RunEdges, RunNodes } from "@compactor/store";
import type { Limits } from "../limits.ts";
import type { Metrics } from "../metrics.ts";

export interface Judge extends PricedModel {
  concurrency: number;
  /** Absent without a key. */
  verifier?: Verifier;
  embedder?: Embedder;
}

/** All that one attempt of a stage can reach. */
export interface AllPorts {
  store: RunEdges;
  /** Throws `Failure` where nodes cannot merge. */
  nodes(): RunNodes;
  wholeStore: Pick<EdgeStore, "fingerprint" | "fieldChoice" | "cannotEnd" | "readMarks">;
  ledger: Ledger;
  judge: Judge;
  limits: Limits;
  metrics: Metrics;
  signal: AbortSignal;
  report(news: Partial<Heartbeat>): void;
}

/** Each step names the ports that it uses. */
export type Ports<Used extends keyof AllPorts> = Pick<AllPorts, Used>;
