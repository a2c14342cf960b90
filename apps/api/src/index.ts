import { type AddressInfo, isIPv6 } from "node:net";
import { DatabaseError } from "@compactor/ledger";
import { Failure, type Logger, type Settings } from "@compactor/runtime";
import type { StoreSource } from "@compactor/store";
import type { Client } from "@temporalio/client";
import { buildApp } from "./app.ts";
import type { Api } from "./routes/api.ts";
import { Services } from "./services.ts";

export { generateKey, type KeyEntry } from "./access/keys.ts";

export interface RunningApi {
  url: string;
  /** Answers waiting polls at once, and gives other requests a few seconds to end. */
  stop(): Promise<void>;
}

const GRACE_MS = 10_000;

/** Starts while PostgreSQL or Temporal is down, but not on wrong settings or a database that needs migrating. */
export async function startApi(
  settings: Settings,
  store: StoreSource,
  logger: Logger,
  temporal?: Client,
): Promise<RunningApi> {
  const services = new Services(settings, store, logger, temporal);
  try {
    const app = await buildApp(settings, services);
    await services.store().catch((error: unknown) => {
      if (!(error instanceof DatabaseError && error.isUnavailable)) throw error;
      logger.warn(`${error.message} Requests get a 503 until it can be used.`);
    });
    const url = await listen(app, settings);
    logger.info({ url }, "The API is listening");
    return { url, stop: () => stop(app) };
  } catch (error) {
    await services.close();
    throw error;
  }
}

/** The OpenAPI document. Connects to nothing. */
export async function describeApi(settings: Settings, store: StoreSource, logger: Logger): Promise<object> {
  const app = await buildApp(settings, new Services(settings, store, logger));
  try {
    await app.ready();
    return app.swagger();
  } finally {
    await app.close();
  }
}

async function listen(app: Api, { host, port }: Settings): Promise<string> {
  await app.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    if (!error.syscall) throw error;
    const cause = error.code === "EADDRINUSE" ? "another program is listening there" : error.message;
    throw new Failure("cannot_listen", `The API cannot use port ${port} on ${host}: ${cause}. Change PORT or HOST.`);
  });
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${(app.server.address() as AddressInfo).port}`;
}

async function stop(app: Api): Promise<void> {
  const timer = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
  await app.close().finally(() => clearTimeout(timer));
}
