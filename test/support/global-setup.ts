import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
  const { Database, migrate } = await import("@compactor/ledger");
  const database = new Database(new URL("migrated", url).href);
  await migrate(database).finally(() => database.close());
}

/** A failed build fails the run, but lets the tests that need none of it show what else is wrong. */
async function build(args: string[]): Promise<void> {
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/build.ts", ...args], {
    cwd: packageFile(),
    stdio: "inherit",
  });
  const [code] = await once(child, "exit");
  if (code !== 0) process.exitCode = 1;
}

/** The product loads these from dist/ even when it runs from its source. */
const ALWAYS_BUILT = ["similarity", "parquet"];
/** No test loads the packed client, whose declarations take longer to build than all the rest. */
const WHOLE_SERVICE = ["--without", "client"];

/**
 * Starts what a kind of test needs: nothing for `pure`, PostgreSQL for `db`, and for all others Temporal and the built
 * service too. One throwaway server of each serves all the kind's files. If the run is cut short, they die with it.
 */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const needsPostgres = project.name !== "pure";
  const needsTemporal = needsPostgres && project.name !== "db";
  const dataDir = await mkdtemp(join(tmpdir(), "compactor-test-"));
  const starts = [
    needsPostgres ? startPostgresPreferringPgvector(dataDir) : undefined,
    // Temporal is faster when it collects its garbage less often.
    needsTemporal ? startTemporal({ env: { ...env, GOGC: "400" }, onProgress: console.log }) : undefined,
  ] as const;
  const teardown = async (): Promise<void> => {
    await Promise.allSettled(starts.map(async (start) => (await start)?.stop()));
    await rm(dataDir, { recursive: true, force: true });
  };

  try {
    const [database, temporal] = await Promise.all([...starts, build(needsTemporal ? WHOLE_SERVICE : ALWAYS_BUILT)]);
    if (database) {
      const { url, binDir, hasPgvector } = database;
      await createMigratedTemplate(url);
      project.provide("postgres", { url, binDir, hasPgvector });
    }
    if (temporal) project.provide("temporal", { address: temporal.address, executable: temporal.executable });
    return teardown;
  } catch (error) {
    await teardown();
    throw error;
  }
}
