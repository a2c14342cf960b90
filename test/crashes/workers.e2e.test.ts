import { cancelRun } from "@compactor/runs";
import { test } from "vitest";
import { type Point, until } from "./gates.ts";
import { countRemoved } from "./memory.ts";
import { createWorld, PEOPLE, type World } from "./world.ts";

const points: Record<string, Point[]> = {
  compact: ["beginRun", "exactDedup", "staleGC", "semanticDedup", "batch", "auditLog"],
  apply: ["copyPlan", "batch"],
  undo: ["copyPlan", "batch"],
};

/** Returns a new project, and for an apply or an undo the way to start it. */
async function prepare(world: World, kind: string) {
  const project = await world.seed();
  if (kind === "compact") return [project];
  const parent = await world.ended(await world.start(project, { dry_run: kind === "apply" }));
  return [project, () => (kind === "apply" ? world.startApply(parent) : world.startUndo(parent))];
}

test.concurrent("runs end as if undisturbed when their worker is killed just before or after any commit", async (t) => {
  const world = await createWorld(t);
  const victim = await world.startWorker();
  const undisturbed = await world.undisturbed();
  const cases = Object.entries(points).flatMap(([kind, list]) =>
    list.flatMap((point) => ["before", "after"].map((moment) => ({ kind, point, moment }))),
  );
  const prepared = await Promise.all(cases.map(({ kind }) => prepare(world, kind)));
  const parked = await Promise.all(
    cases.map(async (each, place) => ({ ...each, ...(await world.park(each.point, ...prepared[place])) })),
  );

  await victim.kill();
  await Promise.all(parked.map(({ gate, moment }) => (moment === "before" ? gate.rollBack() : gate.commit())));
  await world.startWorkerHere();

  for (const { kind, point, moment, run } of parked) {
    await world.expectSameAs(undisturbed, run, `${kind}, killed ${moment} the commit of ${point}`);
  }
});

/** Claude answers two of the run's requests. Resolves once they are stored, and the others have arrived. */
async function startUntilHalfAnswered(world: World, people: number, input = {}) {
  const run = await world.start(await world.seed(people), input);
  await until(async () => {
    const [{ details }] = await world.sql`select details from compactor.runs where id = ${run.id}`;
    const { llm_calls, output_tokens } = details;
    return output_tokens === 20 && llm_calls > 2 && llm_calls === world.requestsOf(run.project).length;
  });
  return run;
}

/** A project with enough edges to have its scan split. They are to be deleted before its table is compared. */
async function seedWithFiller(world: World) {
  const project = await world.seed();
  await world.sql`insert into compactor.edges (project, source, target)
    select ${project}, 'filler', number::text from generate_series(1, 17000) number`;
  return project;
}

const pairsOf = (requests) => requests.flatMap(({ pairs }) => pairs.map(({ keep, drop }) => ({ keep, drop })));

test.concurrent("paid verdicts, a budget, a cancellation, a split scan and a bare workflow outlast their worker", async (t) => {
  const { expect } = t;
  const world = await createWorld(t, { LLM_CONCURRENCY: "8" });
  const victim = await world.startWorker();
  const people = 40;
  const [small, large] = await Promise.all([world.undisturbed(), world.undisturbed(people)]);
  const startBare = (project: string) =>
    world.context.temporal.workflow.start("compactionWorkflow", {
      taskQueue: "compaction",
      workflowId: project,
      args: [{ project, tier: 2 }],
    });
  const release = world.holdClaude(2);
  const [toCancel, scanning, bare, asking, capped] = await Promise.all([
    world.park("batch"),
    world.park("scanPiece", await seedWithFiller(world)),
    world.park("storeRun", undefined, startBare),
    startUntilHalfAnswered(world, people),
    startUntilHalfAnswered(world, people, { max_llm_calls: 3 }),
  ]);

  await victim.kill();
  const asked = world.requestsOf(asking.project);
  for (const { gate } of [toCancel, scanning, bare]) await gate.commit();
  await world.sql`delete from compactor.edges where source = 'filler'`;
  await cancelRun(world.context, await world.read(toCancel.run));
  release();
  await world.startWorkerHere();

  await world.expectSameAs(large, asking);
  const askedLater = pairsOf(world.requestsOf(asking.project).slice(asked.length));
  for (const answered of pairsOf(asked.slice(0, 2))) expect(askedLater).not.toContainEqual(answered);
  expect(askedLater).toContainEqual(pairsOf(asked.slice(2))[0]);

  const spent = await world.settled(capped);
  expect(world.requestsOf(capped.project)).toHaveLength(3);
  expect(spent).toMatchObject({ status: "succeeded", details: { llm_calls: 3 } });
  expect(spent.warnings).toHaveProperty("llm_budget_spent");
  expect(spent.counts).toEqual(countRemoved(spent.memory, people));

  const canceled = await world.settled(toCancel.run);
  expect(canceled).toMatchObject({ status: "canceled", counts: { stale_gc: PEOPLE, semantic_merged: 0 } });
  expect(canceled.counts).toEqual(countRemoved(canceled.memory, PEOPLE));
  await expect(world.workflowOf(canceled).result()).rejects.toMatchObject({ cause: { name: "CancelledFailure" } });

  await world.expectSameAs(small, scanning.run);
  const [stored] = await world.sql`select id from compactor.runs where workflow_id = ${bare.run.workflowId}`;
  await world.expectSameAs(small, stored);
});

test.concurrent("a frozen worker is replaced, and writes nothing when it wakes", async (t) => {
  const world = await createWorld(t);
  const line = await world.lineTo("TEMPORAL_ADDRESS");
  const sleeper = await world.startWorker(line.env);
  const undisturbed = await world.undisturbed();
  const persisting = await world.park("batch");
  const release = world.holdClaude();
  const asking = await world.startUntilAsking();

  sleeper.freeze();
  // Else Temporal would hand the retries to the polls that it left open, and the test would wait for those too.
  line.refuse();
  await persisting.gate.commit();
  release();
  await world.startWorkerHere();
  for (const run of [asking, persisting.run]) await world.expectSameAs(undisturbed, run);

  const tables = ["edges", "runs", "changes", "kept_pairs", "verdicts", "audits"];
  const dump = () => Promise.all(tables.map((name) => world.sql`select t::text from compactor.${world.sql(name)} t`));
  const before = await dump();
  line.recover();
  sleeper.thaw();
  // It lets its activities end before it exits.
  t.expect(await sleeper.terminate()).toBe(0);
  t.expect(await dump()).toEqual(before);
});
