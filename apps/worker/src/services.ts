import { createEmbedder, createVerifier } from "@compactor/judge";
import { Database } from "@compactor/ledger";
import type { RunContext } from "@compactor/runs";
import { createTemporalClient, type Logger, type Settings } from "@compactor/runtime";
import type { StoreSource } from "@compactor/store";
import { defaultLimits, type Limits } from "./limits.ts";
import { createMemoryService, type MemoryService } from "./memory-service/client.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import type { Judge } from "./stages/ports.ts";

/** All that a worker's activities depend on. */
export interface Services extends RunContext {
  store: StoreSource;
  judge: Judge;
  memoryService?: MemoryService;
  retentionDays?: number;
  limits: Limits;
  metrics: Metrics;
  logger: Logger;
}

export function createServices(
  settings: Settings,
  store: StoreSource,
  logger: Logger,
  limits: Partial<Limits> = {},
): Services {
  const { apiKey, model, price, concurrency } = settings.claude;
  const database = new Database(settings.databaseUrl);
  return {
    store,
    settleBatch: (project) => store.settleBatch?.(database, project),
    judge: {
      model,
      price,
      verifier: apiKey ? createVerifier({ ...settings.claude, apiKey }) : undefined,
      concurrency,
      embedder: settings.embeddings && createEmbedder(settings.embeddings),
    },
    memoryService: settings.memoryService && createMemoryService(settings.memoryService),
    database,
    temporal: createTemporalClient(settings.temporal),
    undoWindowDays: settings.undoWindowDays,
    retentionDays: settings.retentionDays,
    limits: { ...defaultLimits, scanThreads: settings.scanThreads, ...limits },
    metrics: createMetrics(),
    logger,
  };
}
