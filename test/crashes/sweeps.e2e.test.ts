import { CompactorClient } from "@compactor/client";
import { test } from "vitest";
import { postgresBinDir, temporalExecutable } from "../support/stack.ts";
import { until } from "./gates.ts";
import { readMemory } from "./memory.ts";
import { startKillableServers } from "./servers.ts";
import { createWorld } from "./world.ts";

const PROJECTS = 24;

test("a sweep and its undo outlast kills of a worker, the API and Temporal", async (t) => {
  const { expect } = t;
  const programs = { COMPACTOR_POSTGRES_BIN: postgresBinDir(), COMPACTOR_TEMPORAL_BIN: temporalExecutable() };
  const servers = await startKillableServers({ PATH: process.env.PATH, HOME: process.env.HOME, ...programs });
  t.onTestFinished(servers.stop);
  const world = await createWorld(t, servers.env);
  const { sql } = world;
  let [worker, api] = await Promise.all([world.startWorker(), world.startApi()]);
  const client = () => new CompactorClient({ url: api.url });
  const { before, after, counts } = await world.undisturbed(1);
  const projects = await Promise.all(Array.from({ length: PROJECTS }, () => world.seed(1)));

  /** Holds the first projects inside these commits, kills everything, and lets every other commit through. */
  async function disturb(points, start) {
    const gates = await Promise.all(points.map((point, n) => world.closeGate(projects[n], point)));
    const { id } = await start();
    for (const gate of gates) await gate.reached();
    await Promise.all([worker.kill(), api.kill(), servers.temporal.kill()]);
    for (const [n, gate] of gates.entries()) await (n % 2 === 0 ? gate.commit() : gate.rollBack());
    await servers.temporal.restart();
    worker = await world.startWorker();
    await until(
      async () => (await sql`select from compactor.sweeps where id = ${id} and finished_at is not null`).length,
    );
    api = await world.startApi();
    return client().sweep(id);
  }

  async function expectWhole(sweep, memory) {
    const result = Object.fromEntries(Object.entries<number>(counts).map(([name, count]) => [name, count * PROJECTS]));
    expect(sweep).toMatchObject({ status: "succeeded", outcomes: { done: PROJECTS }, result, details: { skipped: 0 } });
    const runs = await sql`select id, project from compactor.runs where sweep_id = ${sweep.id}`;
    expect(runs.map(({ project }) => project).sort()).toEqual(projects.toSorted());
    for (const run of runs) {
      expect(await world.settled(run)).toMatchObject({ status: "succeeded", counts, audit: { delivery: "delivered" } });
      expect(await readMemory(sql, run.project)).toEqual(memory);
    }
  }

  const planning = ["batch", "batch", "storeRun", "exactDedup", "auditLog", "auditLog", "semanticDedup"];
  const sweep = await disturb(planning, () => client().startSweep({ projects, input: { tier: 2 } }));
  await expectWhole(sweep, after);
  await expectWhole(await disturb(["batch", "batch", "copyPlan"], () => client().startSweepUndo(sweep.id)), before);
});
