import { test } from "vitest";
import { callerOf } from "../support/api.ts";
import { createDeployment, messy, succeeded } from "./deployment.ts";
import { releases, today } from "./release.ts";

test.for(releases)("all that $name left goes on", async ({ release }, { expect, onTestFinished }) => {
  const { claude, memoryService, ...deployment } = await createDeployment(release);
  onTestFinished(deployment.close);
  await deployment.migrate(release);
  const [old, oldWorker] = await Promise.all([deployment.startApi(release), deployment.startWorker(release)]);

  await old.load("planned", messy);
  const plan = await old.client.compact({ project: "planned", tier: 2, dry_run: true });

  await old.load("decided", [{ id: "twin" }, { id: "other twin" }, { id: "a", fact: "A" }, { id: "b", fact: "B" }]);
  await old.client.decide("decided", { keep_id: "other twin", drop_id: "twin", verdict: "distinct" });
  await old.client.decide("decided", { keep_id: "a", drop_id: "b", verdict: "duplicate" });

  await old.load("regretted", [
    { id: "a", fact: "A" },
    { id: "b", fact: "B" },
  ]);
  await old.client.decide("regretted", { keep_id: "a", drop_id: "b", verdict: "duplicate" });
  const regretted = await old.client.compact({ project: "regretted", tier: 2, dry_run: true });

  await old.load("applied", messy);
  const original = await old.edges("applied");
  memoryService.down();
  const applied = await old.client.compact({ project: "applied", tier: 2 });
  expect(applied).toMatchObject(succeeded(1, 1, 1));
  const delivery = async ({ client }) => (await client.audit(applied.result.audit_id)).delivery;
  expect(await delivery(old)).toBe("pending");

  const { name, cron, projects, input } = await old.client.putSchedule("often", {
    cron: "@every 3s",
    projects: ["scheduled"],
  });

  const letClaudeAnswer = claude.hold();
  const asked = claude.requests.length;
  await old.load("in flight", messy.with(2, { ...messy[2], fact: "Ada is with Acme." }));
  const inFlight = await old.client.start({ project: "in flight", tier: 2 });
  await expect.poll(() => claude.requests.length).toBeGreaterThan(asked);

  const read = async ({ client, edges }) => ({
    runs: [await client.run(plan.id), await client.run(applied.id)],
    changes: [await client.changes(plan.id).all(), await client.changes(applied.id).all()],
    edges: [await edges("planned"), await edges("applied"), await edges("decided")],
  });
  const stored = await read(old);

  await Promise.all([oldWorker.terminate(), old.terminate()]);
  await deployment.migrate(today);
  const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  const { client } = api;
  expect(await read(api)).toMatchObject(stored);
  expect(await client.run(inFlight.id)).toMatchObject({ status: "running" });
  letClaudeAnswer();
  memoryService.up();

  expect(await client.wait(inFlight)).toMatchObject(succeeded(1, 1, 1));
  expect(await api.live("in flight")).toEqual(["rewording"]);

  expect(await client.wait(await client.startApply(plan.id))).toMatchObject(succeeded(1, 1, 1));
  expect(await api.live("planned")).toEqual(["rewording"]);

  expect(await api.load("applied", messy.slice(0, 3))).toMatchObject({ unchanged: 3 });
  expect(await client.wait(await client.startUndo(applied.id))).toMatchObject(succeeded(1, 1, 1));
  expect(await api.edges("applied")).toMatchObject(original);

  await client.compact({ project: "decided", tier: 2 });
  expect(await api.live("decided")).toEqual(["a", "other twin", "twin"]);

  const deciders = async ({ id }) => (await client.changes(id).all()).map(({ decided_by }) => decided_by);
  expect([await deciders(plan), await deciders(regretted)]).toEqual([["rule", "rule", "claude"], ["person"]]);
  const { call } = callerOf(api.url);
  const { body } = await call("GET /projects/regretted/decisions");
  await call(`DELETE /projects/regretted/decisions/${body.items[0].id}`);
  expect(await client.wait(await client.startApply(regretted.id))).toMatchObject(succeeded(0, 0, 0));
  expect(await api.live("regretted")).toEqual(["a", "b"]);

  expect(await client.schedule("often")).toMatchObject({ name, cron, projects, input });
  await api.load("scheduled", [{ id: "a" }, { id: "b" }]);
  await expect.poll(() => api.live("scheduled")).toEqual(["b"]);
  await client.deleteSchedule("often");

  await expect.poll(() => delivery(api), { timeout: 60_000 }).toBe("delivered");
  expect(memoryService.audits.map(({ body }) => body)).toContainEqual(expect.objectContaining(applied.result));
});
