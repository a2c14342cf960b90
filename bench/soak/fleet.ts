import { setTimeout as sleep } from "node:timers/promises";
import { startKillableServers } from "../../test/crashes/servers.ts";
import { type Process, startApiProcess, startWorkerProcess } from "../../test/support/processes.ts";

export type Kind = "worker" | "API" | "PostgreSQL" | "Temporal";

export interface Part {
  kind: Kind;
  isUp: boolean;
  kill(): Promise<void>;
  restart(): Promise<void>;
}

export interface Fleet {
  url: string;
  env: Record<string, string>;
  parts: Part[];
  stop(): Promise<void>;
}

const START_ATTEMPTS = 60;

/** Starts a process as a supervisor would: again and again while a server that it needs is down. */
async function supervised(kind: Kind, start: () => Promise<Process>): Promise<Part> {
  const persist = (attempt = 1): Promise<Process> =>
    start().catch((error) =>
      attempt < START_ATTEMPTS ? sleep(1000).then(() => persist(attempt + 1)) : Promise.reject(error),
    );
  let current = await start();
  return {
    kind,
    isUp: true,
    async kill() {
      if (!current.isRunning()) throw new Error(`The ${kind} died by itself:\n${current.log().slice(-20).join("\n")}`);
      await current.kill();
    },
    async restart() {
      current = await persist();
    },
  };
}

/** PostgreSQL, Temporal, an API and two workers. Each comes back where it was. All die with this process. */
export async function startFleet(variables: Record<string, string>): Promise<Fleet> {
  const servers = await startKillableServers(process.env);
  const env = { ...servers.env, ...variables };
  let url = "";
  const startApi = async (): Promise<Process> => {
    const api = await startApiProcess({ ...env, PORT: url ? new URL(url).port : "0" });
    url = api.url;
    return api;
  };
  const processes = await Promise.all([
    supervised("worker", () => startWorkerProcess(env)),
    supervised("worker", () => startWorkerProcess(env)),
    supervised("API", startApi),
  ]);
  return {
    url,
    env,
    parts: [
      ...processes,
      { kind: "PostgreSQL", isUp: true, ...servers.postgres },
      { kind: "Temporal", isUp: true, ...servers.temporal },
    ],
    async stop() {
      await Promise.all(processes.map((part) => part.isUp && part.kill())).finally(servers.stop);
    },
  };
}
