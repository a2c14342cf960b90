import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type CompactionInput, CompactorClient, type Run } from "@compactor/client";
import { type LocalPostgres, type PostgresOptions, startPostgres, startTemporal } from "@compactor/local-stack";
import postgres, { type Sql } from "postgres";
import { type Process, startApiProcess, startWorkerProcess } from "../test/support/processes.ts";
import { commandOf, today } from "../test/upgrade/release.ts";
import { timed } from "./figures.ts";

type Variables = Record<string, string>;

/** A fresh database, a Temporal, and the built API and worker as processes of their own. */
export interface Service {
  sql: Sql;
  env: Variables;
  url: string;
  client: CompactorClient;
  api: Process;
  worker: Process;
  /** The seconds from the POST to the result. Throws unless the run succeeded. */
  compact(input: CompactionInput): Promise<[number, Run]>;
  stop(): Promise<void>;
}

export interface Bench {
  scaled(count: number): number;
  /** For files; it goes when the benchmark ends. */
  folder: string;
  /** A migrated database, for a benchmark that needs no processes. */
  createDatabase(installation?: string): Promise<{ name: string; url: string; sql: Sql }>;
  /** `prepare` makes the table that `EDGE_TABLE` describes. `installation` is today's build, or a release's. */
  startService(overrides?: Variables, prepare?: (sql: Sql) => Promise<void>, installation?: string): Promise<Service>;
  stop(): Promise<void>;
}

/** PostgreSQL with the memory and the log of a small production server. It reads those settings only as it starts. */
async function startTunedPostgres(options: PostgresOptions): Promise<LocalPostgres> {
  const first = await startPostgres(options);
  const sql = postgres(first.url, { max: 1 });
  await sql`alter system set shared_buffers = '1GB'`;
  await sql`alter system set max_wal_size = '8GB'`;
  await sql.end();
  await first.stop();
  return startPostgres(options);
}

export async function startBench(scale: number, withPgvector = false): Promise<Bench> {
  const folder = await mkdtemp(join(tmpdir(), "compactor-bench-"));
  const server = await startTunedPostgres({ dataDir: folder, env: process.env, withPgvector });
  const admin = postgres(server.url, { max: 1 });

  async function createDatabase(installation = today): ReturnType<Bench["createDatabase"]> {
    const name = `bench_${randomUUID().slice(0, 8)}`;
    await admin`create database ${admin(name)}`;
    const url = new URL(name, server.url).href;
    await promisify(execFile)(process.execPath, [commandOf(installation), "migrate"], { env: { DATABASE_URL: url } });
    return { name, url, sql: postgres(url, { onnotice: () => {} }) };
  }

  async function startService(
    overrides: Variables = {},
    prepare?: (sql: Sql) => Promise<void>,
    installation = today,
  ): Promise<Service> {
    const { name, url, sql } = await createDatabase(installation);
    const temporal = await startTemporal({ env: process.env });
    const env = {
      DATABASE_URL: url,
      TEMPORAL_ADDRESS: temporal.address,
      PORT: "0",
      ...overrides,
    };
    const command = commandOf(installation);
    await prepare?.(sql);
    const [api, worker] = await Promise.all([startApiProcess(env, command), startWorkerProcess(env, command)]);
    const client = new CompactorClient({ url: api.url });
    return {
      sql,
      env,
      url: api.url,
      client,
      api,
      worker,
      compact: (input) => timed(() => client.compact(input).then(succeeded)),
      async stop() {
        await Promise.all([api.kill(), worker.kill(), sql.end(), temporal.stop()]);
        await admin`drop database ${admin(name)} with (force)`;
      },
    };
  }

  return {
    folder,
    scaled: (count) => Math.ceil(count * scale),
    createDatabase,
    startService,
    async stop() {
      await admin.end();
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export function succeeded(run: Run): Run {
  if (run.status !== "succeeded") throw new Error(`A run ended as ${run.status}: ${run.error?.message}`);
  return run;
}

/** The most resident memory that the process has had, in MB. Linux only. */
export async function peakMegabytes({ pid }: Process): Promise<number> {
  return (Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}

/** So that what is timed next pays for none of the loading. */
export async function settle(sql: Sql): Promise<void> {
  await sql`vacuum (analyze, freeze)`;
  await sql`checkpoint`;
}
