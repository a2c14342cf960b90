import { Database } from "@compactor/ledger";
import postgres from "postgres";
import { test } from "vitest";
import { createEmptyDatabase, postgresBinDir, temporalExecutable } from "../support/stack.ts";
import { until } from "./gates.ts";
import { startKillableServers } from "./servers.ts";
import { createWorld } from "./world.ts";

test.concurrent("runs outlast a kill and restart of Temporal, and of PostgreSQL", async (t) => {
  const programs = { COMPACTOR_POSTGRES_BIN: postgresBinDir(), COMPACTOR_TEMPORAL_BIN: temporalExecutable() };
  const servers = await startKillableServers({ PATH: process.env.PATH, HOME: process.env.HOME, ...programs });
  t.onTestFinished(servers.stop);
  const world = await createWorld(t, servers.env);
  const worker = await world.startWorker();
  const undisturbed = await world.undisturbed();

  const [planning, persisting] = await Promise.all([world.park("exactDedup"), world.park("batch")]);
  await servers.temporal.kill();
  for (const { gate } of [planning, persisting]) await gate.commit();
  await servers.temporal.restart();
  for (const { run } of [planning, persisting]) await world.expectSameAs(undisturbed, run, "Temporal");

  const parked = await Promise.all(["staleGC", "batch", "auditLog"].map((point) => world.park(point)));
  const release = world.holdClaude();
  const asking = await world.startUntilAsking();
  await servers.postgres.kill();
  release();
  await until(() => worker.log().some((line) => line.includes("ECONNREFUSED")));
  await servers.postgres.restart();
  for (const run of [asking, ...parked.map(({ run }) => run)]) await world.expectSameAs(undisturbed, run, "PostgreSQL");
});

test.concurrent("runs outlast connections to PostgreSQL that go silent at a commit or within a statement", async (t) => {
  const world = await createWorld(t);
  const line = await world.lineTo("DATABASE_URL");
  await world.startWorker(line.env);
  const undisturbed = await world.undisturbed();
  const committing = await Promise.all([world.park("staleGC"), world.park("batch")]);
  const release = world.holdClaude();
  const caching = await world.startUntilAsking();

  // A table's lock stops a statement while it is parsed, so the server then waits for the rest of it, locks in hand.
  const planning = await world.sql.begin(async (tx) => {
    const waitFor = (table: string) =>
      until(async () => (await tx`select from pg_locks where relation = ${table}::regclass and not granted`).length);
    await tx`lock table compactor.scan_cache, compactor.verdicts`;
    const run = await world.start(await world.seed());
    await waitFor("compactor.scan_cache");
    release();
    await waitFor("compactor.verdicts");
    line.silence("existing");
    return run;
  });
  for (const { gate } of committing) await gate.commit();

  for (const run of [planning, caching, ...committing.map(({ run }) => run)])
    await world.expectSameAs(undisturbed, run);
});

test.concurrent("a transaction whose client stops reading rows loses its locks", async (t) => {
  t.skip(process.platform !== "linux", "PostgreSQL has tcp_user_timeout only on Linux");
  const url = await createEmptyDatabase();
  const [database, other] = [new Database(url), postgres(url, { max: 1 })];
  t.onTestFinished(() => Promise.all([database.close(), other.end({ timeout: 1 })]));

  const stalled = database.longTransaction(
    async ({ $client: sql }) => {
      await sql`select pg_advisory_xact_lock(1)`;
      const rows = await sql`copy (select repeat('x', 100000) from generate_series(1, 10000)) to stdout`.readable();
      rows.on("error", () => {});
      await other`select pg_advisory_xact_lock(1)`;
      rows.resume();
    },
    { idleMs: 2000 },
  );
  await t.expect(stalled).rejects.toMatchObject({ isUnavailable: true });
});
