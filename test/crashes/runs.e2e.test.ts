import { test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { newProject } from "../support/service.ts";
import { until } from "./gates.ts";
import { countRemoved } from "./memory.ts";
import { createWorld, PEOPLE } from "./world.ts";

const times = (count: number, make) => Promise.all(Array.from({ length: count }, make));

async function post({ url }, project: string, headers = {}) {
  const response = await fetch(`${url}/compactions`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ project, tier: 2 }),
  });
  // An overloaded machine may miss the API's deadlines.
  if (response.status === 503) return post({ url }, project, headers);
  return { status: response.status, body: await response.json() };
}

test.concurrent("a run that a killed API stored is started by the caller's retry, or else by a worker", async (t) => {
  const world = await createWorld(t);
  const victim = await world.startApi();
  const keyFor = (project: string) => ({ "idempotency-key": project });
  const begin = (project: string) => void post(victim, project, keyFor(project)).catch(() => {});
  const projects = await times(2, () => world.seed());
  const parked = await Promise.all(projects.map((project) => world.park("storeRun", project, begin)));

  await victim.kill();
  for (const { gate } of parked) await gate.commit();
  const [retried, forgotten] = await world.sql`select * from compactor.runs`;
  const api = await startTestApi(world.env);
  t.onTestFinished(api.stop);
  const again = await post(api, retried.project, keyFor(retried.project));
  t.expect(again).toMatchObject({ status: 202, body: { id: retried.id } });
  t.expect((await world.workflowOf(retried).describe()).status.name).toBe("RUNNING");
  await t.expect(world.workflowOf(forgotten).describe()).rejects.toThrow(/not found/);

  await world.startWorkerHere();
  const undisturbed = await world.undisturbed();
  for (const run of [retried, forgotten]) await world.expectSameAs(undisturbed, run);
});

test.concurrent("a terminated run counts what it applied, and the next run does the rest", async (t) => {
  const world = await createWorld(t);
  const line = await world.lineTo("TEMPORAL_ADDRESS");
  await world.startWorkerHere(line.env);
  const undisturbed = await world.undisturbed();
  const [unwatched, followed] = await times(2, () => world.park("batch"));

  await world.workflowOf(unwatched.run).terminate();
  await unwatched.gate.commit();
  // Cut off from Temporal, the worker cannot learn that this run is over. Only the database can stop it.
  line.refuse();
  await world.workflowOf(followed.run).terminate();
  const next = world.start(followed.run.project);
  // The new run is ending the old one, and waits for its batch. That batch is the last that may commit.
  await followed.gate.awaited();
  await followed.gate.commit();
  await next;
  line.recover();

  const failed = { status: "failed", error: { code: "terminated" } };
  const alone = await world.settled(unwatched.run);
  t.expect(alone).toMatchObject({ ...failed, counts: countRemoved(alone.memory, PEOPLE) });
  const counts = { ...undisturbed.counts, semantic_merged: 0 };
  const rest = { exact_deduped: 0, stale_gc: 0, semantic_merged: PEOPLE };
  await world.expectSameAs({ ...undisturbed, counts: rest }, await next);
  t.expect(await world.settled(followed.run)).toMatchObject({ ...failed, counts });
});

test.concurrent("a run whose workflow Temporal has lost fails, and frees its project", async (t) => {
  const world = await createWorld(t);
  const lost = await world.start(newProject());
  await world.sql`update compactor.runs set status = 'running', workflow_run_id = gen_random_uuid()`;
  t.expect(await world.start(lost.project)).toMatchObject({ status: "queued" });
  t.expect(await world.ended(lost)).toMatchObject({ status: "failed", error: { code: "workflow_lost" } });
});

test.concurrent("fifty simultaneous posts for one project start one run", async (t) => {
  const world = await createWorld(t);
  const [api, project] = [await world.startApi(), newProject()];
  const replies = await times(50, () => post(api, project));
  const runs = await world.sql`select id from compactor.runs where finished_at is null`;
  t.expect(runs).toHaveLength(1);
  t.expect(replies.filter(({ status }) => status === 202)).toMatchObject([{ body: { id: runs[0].id } }]);
  t.expect(replies.filter(({ body }) => body.code === "compaction_in_progress")).toHaveLength(49);
});

test.concurrent("two workers serve twenty projects at once, and one that is told to stop hands its runs over", async (t) => {
  const world = await createWorld(t);
  const [leaver] = await Promise.all([world.startWorker(), world.startWorkerHere()]);
  const undisturbed = await world.undisturbed();
  const parked = await times(20, () => world.park("staleGC"));
  const pending = () =>
    Promise.all(parked.map(async ({ run }) => (await world.workflowOf(run).describe()).raw.pendingActivities[0]));
  t.expect(new Set((await pending()).map(({ lastWorkerIdentity }) => lastWorkerIdentity)).size).toBe(2);

  t.expect(await leaver.terminate()).toBe(0);
  // Its runs are retried at once, and do not wait for a missed heartbeat.
  t.expect((await pending()).map(({ lastFailure }) => lastFailure?.message)).toContainEqual(
    t.expect.stringMatching(/shutting down/),
  );
  await Promise.all(parked.map(({ gate }) => gate.commit()));
  for (const { run } of parked) await world.expectSameAs(undisturbed, run);
});

test.concurrent("an audit waits for a memory service that is down, and fails if the service refuses it", async (t) => {
  const { expect } = t;
  const world = await createWorld(t);
  const { memoryService } = world;
  await world.startWorkerHere();

  memoryService.down();
  const run = await world.ended(await world.start(newProject()));
  await until(() => memoryService.requests.length >= 2);
  expect(await world.read(run)).toMatchObject({ status: "succeeded", audit: { delivery: "pending" } });
  memoryService.up();
  expect((await world.settled(run)).audit.delivery).toBe("delivered");
  for (const { headers } of memoryService.requests) {
    expect(headers).toMatchObject({ authorization: "Bearer memory-token", "idempotency-key": run.audit.id });
  }

  memoryService.next({ status: 422 });
  const refused = await world.ended(await world.start(newProject()));
  await until(async () => (await world.read(refused)).audit.delivery !== "pending");
  expect(await world.read(refused)).toMatchObject({ status: "succeeded", audit: { delivery: "failed" } });
});

test.concurrent("a memory service that hangs holds up no run", async (t) => {
  const world = await createWorld(t);
  await world.startWorkerHere();
  world.memoryService.next(...Array(1000).fill("silence"));
  const { audit } = await world.ended(await world.start(newProject()));
  // Twice as many as a worker has slots for runs.
  await times(40, (_, place) =>
    world.context.temporal.workflow.start("deliveryWorkflow", {
      taskQueue: "compaction",
      workflowId: `backlog-${place}`,
      args: [audit.id],
    }),
  );
  await until(() => world.memoryService.requests.length >= 10);

  t.expect(await world.ended(await world.start(newProject()))).toMatchObject({ status: "succeeded" });
  // Had the run waited for slots, each of its four steps would have seen the whole backlog time out.
  t.expect(world.memoryService.requests.length).toBeLessThan(80);
  await world.memoryService.close();
});
