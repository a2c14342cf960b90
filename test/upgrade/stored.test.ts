import { readSettings } from "@compactor/runtime";
import { test } from "vitest";
import { callerOf } from "../support/api.ts";
import { createPatientTemporal } from "../support/service.ts";
import { createDeployment, messy, succeeded } from "./deployment.ts";
import { releases, today } from "./release.ts";

test.for(releases)("all that $name left goes on", async ({ release }, { expect, onTestFinished }) => {
  const { env, sql, claude, memoryService, ...deployment } = await createDeployment(release);
  const temporal = createPatientTemporal(readSettings(env));
  onTestFinished(() => Promise.all([temporal.connection.close(), deployment.close()]));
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

  const unnamed = [{ created_at: "2025-01-01T00:00:00Z", provenance: ["before"] }];
  await old.load("unnamed", unnamed);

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
  const cached = () => sql`select from compactor.verdicts union all select from compactor.embeddings`;
  expect(await cached()).not.toHaveLength(0);
  await deployment.migrate(today);
  expect(await cached()).toHaveLength(0);
  const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  const { client } = api;
  expect(await read(api)).toMatchObject(stored);
  expect(await client.run(inFlight.id)).toMatchObject({ status: "running" });
  letClaudeAnswer();
  memoryService.up();

  expect(await client.wait(inFlight)).toMatchObject(succeeded(1, 1, 1));
  expect(await api.live("in flight")).toEqual(["rewording"]);

  // A stored plan is ranked, and shows its chains. A new one pays for its verdicts again.
  expect(await callerOf(api.url).client.changes(plan.id, { order: "risk" }).all()).toMatchObject([
    { edge_id: "newer copy" },
    { edge_id: "copy", flags: ["chain"], last_survivor_id: "rewording" },
    { edge_id: "stale" },
  ]);
  const planAgain = await client.compact({ project: "planned", tier: 2, dry_run: true });
  expect(planAgain).toMatchObject({ ...succeeded(1, 1, 1), details: { llm_calls: 1, cached_verdicts: 0 } });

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

  // Of two copies with one `created_at`, the greater id stays, so a generated id must sort after the release's.
  const [earlier] = await api.live("unnamed");
  await api.load("unnamed", [{ ...unnamed[0], provenance: ["after"] }]);
  const workflow = { taskQueue: "compaction", workflowId: "own", args: [{ project: "unnamed" }] };
  expect(await temporal.workflow.execute("compactionWorkflow", workflow)).toMatchObject({ exact_deduped: 1 });
  expect(await api.live("unnamed")).toEqual([expect.toSatisfy((id) => id > earlier)]);

  expect(await client.schedule("often")).toMatchObject({ name, cron, projects, input });
  await api.load("scheduled", [{ id: "a" }, { id: "b" }]);
  await expect.poll(() => api.live("scheduled")).toEqual(["b"]);
  await client.deleteSchedule("often");

  await expect.poll(() => delivery(api), { timeout: 60_000 }).toBe("delivered");
  expect(memoryService.audits.map(({ body }) => body)).toContainEqual(expect.objectContaining(applied.result));
});
