import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Database, migrate } from "@compactor/ledger";
import { type LocalPostgres, startPostgres, startTemporal } from "@compactor/local-stack";
import { packageFile } from "@compactor/runtime";
import postgres from "postgres";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    postgres: { url: string; binDir: string; hasPgvector: boolean };
    temporal: { address: string; executable: string };
  }
}

const { env } = process;

async function startPostgresPreferringPgvector(dataDir: string): Promise<LocalPostgres> {
  const options = { dataDir, env, durable: false };
  try {
    return await startPostgres({ ...options, withPgvector: true });
  } catch (error) {
    if (env.REQUIRE_PGVECTOR === "1") throw error;
    const server = await startPostgres(options);
    console.warn(`The tests that need pgvector will be skipped. ${(error as Error).message}`);
    return server;
  }
}

async function createMigratedTemplate(url: string): Promise<void> {
  const sql = postgres(url, { max: 1 });
  await sql`create database migrated`.finally(() => sql.end());
  const database = new Database(new URL("migrated", url).href);
  await migrate(database).finally(() => database.close());
}

/** A failed build fails the run, but lets the tests that need none of it show what else is wrong. */
async function build(): Promise<void> {
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/build.ts"], {
    cwd: packageFile(),
    stdio: "inherit",
  });
  const [code] = await once(child, "exit");
  if (code !== 0) process.exitCode = 1;
}

/** One throwaway PostgreSQL and one Temporal serve the whole run. If it is cut short, they die with it. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const dataDir = await mkdtemp(join(tmpdir(), "compactor-test-"));
  const starts = [
    startPostgresPreferringPgvector(dataDir),
    // Temporal is faster when it collects its garbage less often.
    startTemporal({ env: { ...env, GOGC: "400" }, onProgress: console.log }),
  ] as const;
  const teardown = async (): Promise<void> => {
    await Promise.allSettled(starts.map(async (start) => (await start).stop()));
    await rm(dataDir, { recursive: true, force: true });
  };

  try {
    const [{ url, binDir, hasPgvector }, { address, executable }] = await Promise.all([...starts, build()]);
    await createMigratedTemplate(url);
    project.provide("postgres", { url, binDir, hasPgvector });
    project.provide("temporal", { address, executable });
    return teardown;
  } catch (error) {
    await teardown();
    throw error;
  }
}
