import { startApi } from "@compactor/api";
import { startPostgres, startTemporal } from "@compactor/local-stack";
import { createLogger, readSettings, type Settings, type Variables } from "@compactor/runtime";
import { startWorker } from "@compactor/worker";
import { migrateAt } from "../actions/migrate.ts";
import type { Context } from "../context.ts";
import { whenAborted } from "../interrupt.ts";
import { storeFor } from "../store.ts";
import { tell } from "../terminal/text.ts";
import type { Defer } from "./cleanup.ts";

export interface LocalOptions {
  /** The service's settings. A server that they do not name is started in `dataDir`. */
  variables: Variables;
  dataDir: string;
  /** Whether the data should outlive the servers. */
  durable: boolean;
  apiKeys?: unknown;
}

export interface LocalService {
  url: string;
  settings: Settings;
  /** Rejects if the worker dies. */
  stopped: Promise<void>;
}

/** The whole service in this process, on a migrated database. */
export async function startLocalService(options: LocalOptions, context: Context, defer: Defer): Promise<LocalService> {
  const { variables, dataDir, durable } = options;
  const databaseUrl = variables.DATABASE_URL?.trim();
  const temporalAddress = variables.TEMPORAL_ADDRESS?.trim();
  // A namespace, key or certificate is meant for some other Temporal than ours.
  const usable = Object.entries(variables).filter(([name]) => temporalAddress || !name.startsWith("TEMPORAL_"));
  // Read before any server starts, so that a wrong setting fails at once.
  const settings = readSettings({ ...Object.fromEntries(usable), DATABASE_URL: databaseUrl || "postgres://" });
  settings.apiKeys ??= options.apiKeys;
  const store = storeFor(settings);
  await store.check?.().finally(() => store.close?.());

  const search = { env: context.env, onProgress: (message: string): void => tell(message) };
  const postgres = async (): Promise<void> => {
    if (!databaseUrl) {
      const server = await startPostgres({ ...search, dataDir, durable });
      defer(server.stop);
      settings.databaseUrl = server.url;
    }
    await migrateAt(settings.databaseUrl);
  };
  const temporal = async (): Promise<void> => {
    if (temporalAddress) return;
    const server = await startTemporal({ ...search, dataDir: durable ? dataDir : undefined });
    defer(server.stop);
    settings.temporal.address = server.address;
  };
  // If one fails, the other must still get as far as being stopped.
  for (const outcome of await Promise.allSettled([postgres(), temporal()])) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  context.interrupted.throwIfAborted();

  // Work whose data is about to be thrown away deserves no grace.
  const impatience = durable ? [] : [whenAborted(context.interrupted)];
  const logger = createLogger(settings.logLevel);
  const api = await startApi(settings, storeFor(settings), logger);
  defer(() => Promise.race([api.stop(), ...impatience]));
  const worker = await startWorker(settings, storeFor(settings), logger);
  defer(() => Promise.race([worker.stop(), ...impatience]));
  return { url: api.url, settings, stopped: worker.stopped };
}
