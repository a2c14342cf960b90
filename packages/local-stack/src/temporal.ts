import { join, resolve } from "node:path";
import type { Claim } from "./claim.ts";
import type { SearchOptions } from "./programs.ts";
import { inClaimedFolder, LOOPBACK, type Server, startServer } from "./server.ts";
import { findTemporal } from "./temporal-program.ts";

export interface TemporalOptions extends SearchOptions {
  /** The data is kept in its `temporal` subfolder; without one, in memory. */
  dataDir?: string;
  /** Any free port by default. */
  port?: number;
}

export interface LocalTemporal extends Server {
  address: string;
  executable: string;
}

const DYNAMIC_CONFIG = {
  // At the default rate, every activity waits about 100 ms to be handed out.
  "history.transferProcessorMaxPollRPS": 1000,
};

export function startTemporal(options: TemporalOptions): Promise<LocalTemporal> {
  if (options.dataDir === undefined) return startDevServer(options, []);
  const folder = resolve(options.dataDir, "temporal");
  const storage = ["--db-filename", join(folder, "temporal.db")];
  return inClaimedFolder(folder, 0o700, (claim) => startDevServer(options, storage, claim));
}

async function startDevServer(options: TemporalOptions, storage: string[], claim?: Claim): Promise<LocalTemporal> {
  const executable = await findTemporal(options);
  const argv = [
    ...[executable, "server", "start-dev", "--headless", "--ip", LOOPBACK, "--log-level", "error", ...storage],
    ...Object.entries(DYNAMIC_CONFIG).flatMap(([key, value]) => ["--dynamic-config-value", `${key}=${value}`]),
  ];
  // The caller's TEMPORAL_* variables are meant for other servers.
  const env = { PATH: options.env.PATH, HOME: options.env.HOME, GOGC: options.env.GOGC };
  const server = await startServer(
    {
      name: "Temporal",
      port: options.port,
      command: (port) => ({ argv: [...argv, "--port", String(port)], env }),
      ready: /Server:\s+\S+:\d+/,
    },
    claim,
  );
  return { ...server, address: `${LOOPBACK}:${server.port}`, executable };
}
