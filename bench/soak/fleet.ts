import pRetry from "p-retry";
import type { startKillableServers } from "../../test/crashes/servers.ts";
import { type Process, startApiProcess, startWorkerProcess } from "../../test/support/processes.ts";

export interface Part {
  kind: string;
  /** Its share of the kills. */
  odds: number;
  isUp: boolean;
  kill(): Promise<void>;
  restart(): Promise<void>;
}

const WORKERS = 3;

/** Starts a process as a supervisor would: again and again while a server that it needs is down. */
async function supervised(kind: string, odds: number, start: () => Promise<Process>) {
  let current = await start();
  return {
    kind,
    odds,
    isUp: true,
    terminate: () => current.terminate(),
    async kill() {
      if (!current.isRunning()) throw new Error(`The ${kind} died by itself:\n${current.log().slice(-20).join("\n")}`);
      await current.kill();
    },
    async restart() {
      current = await pRetry(start, { retries: 60, factor: 1, minTimeout: 2000 });
    },
  };
}

/** An API and some workers, beside the servers. Each comes back where it was. All die with this process. */
export async function startFleet(
  servers: Awaited<ReturnType<typeof startKillableServers>>,
  command: string | undefined,
  variables: Record<string, string>,
) {
  // TEMPORAL_DEBUG runs workflows on the main thread, which spares each start two more.
  const env = { ...servers.env, ...variables, ...(command && { TEMPORAL_DEBUG: "true" }) };
  let url = "";
  const startApi = async (): Promise<Process> => {
    const api = await startApiProcess({ ...env, PORT: url ? new URL(url).port : "0" }, command);
    url = api.url;
    return api;
  };
  const startWorker = () => supervised("worker", 78 / WORKERS, () => startWorkerProcess(env, command));
  const processes = await Promise.all([supervised("API", 10, startApi), startWorker()]);
  return {
    url,
    /** Adds the other workers. The quick build first restarts its two processes, whose compiled code serves all later starts. */
    async complete(): Promise<Part[]> {
      if (command) await Promise.all(processes.map((part) => part.terminate().then(part.restart)));
      processes.push(...(await Promise.all(Array.from({ length: WORKERS - 1 }, startWorker))));
      return [
        ...processes,
        { kind: "PostgreSQL", odds: 6, isUp: true, ...servers.postgres },
        { kind: "Temporal", odds: 2, isUp: true, ...servers.temporal },
      ];
    },
  };
}
