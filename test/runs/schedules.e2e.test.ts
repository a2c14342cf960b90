import { generateKey } from "@compactor/api";
import { afterAll, expect, test } from "vitest";
import { callerOf, startTestApi } from "../support/api.ts";
import { dumpEdges, insertEdges, mergesIn } from "../support/edges.ts";
import { startService } from "../support/service.ts";

const service = await startService();
const keys = [
  { name: "owner", access: "write", projects: "all", ...generateKey() },
  { name: "tenant", access: "write", projects: ["mine"], ...generateKey() },
];
const api = await startTestApi(service.env, { apiKeys: keys.map(({ key, ...entry }) => entry) });
const [owner, tenant] = keys.map(({ key }) => callerOf(api.url, key));
const { sql, claude } = service;
const { temporal } = service.context;
afterAll(() => Promise.all([api.stop(), service.stop()]));

const yearly = "0 0 29 2 *";

async function firstFiring(name) {
  await temporal.schedule.getHandle(`compaction-${name}`).trigger();
  const lastFiring = async () => (await owner.client.schedule(name)).last_firing;
  await expect.poll(lastFiring).toBeDefined();
  return lastFiring().finally(() => owner.client.deleteSchedule(name));
}

test("fires, and compacts all projects within one budget, past a busy one and a failing one", async () => {
  const reworded = (project) => [
    { id: "copy", source: project },
    { id: "old", source: project, embedding: [1, 0] },
    { id: "new", source: project, fact: "Acme employs Ada.", embedding: [1, 0.1] },
  ];
  for (const project of ["a-busy", "c", "d", "e", "f"]) await insertEdges(sql, project, reworded(project));
  await insertEdges(
    sql,
    "b-failing",
    [..."abcd"].map((id) => ({ id })),
  );
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  claude.judge = () => "duplicate";
  claude.next(() => held.then(() => ({ status: 401 })));
  const busy = await service.start({ project: "a-busy", tier: 2 });
  await expect.poll(() => claude.requests).toHaveLength(1);

  const input = { tier: 2, max_llm_calls: 2, max_changes: 2 };
  await owner.client.putSchedule("often", { cron: yearly, projects: "all", input, max_total_llm_calls: 3 });
  expect(await firstFiring("often")).toEqual({
    succeeded: 4,
    busy: 1,
    failed: 1,
    llm_calls: 3,
    cost_usd: expect.any(Number),
    reserved_usd: 0,
  });
  release();
  await service.ended(busy);

  expect(claude.requests).toHaveLength(1 + 3);
  const merges = async (project) => Object.keys(mergesIn(await dumpEdges(sql, project))).length;
  expect(await Promise.all(["a-busy", "b-failing"].map(merges))).toEqual([0, 0]);
  const rest = await Promise.all([..."cdef"].map(merges));
  expect(rest.toSorted()).toEqual([1, 2, 2, 2]);
  const [run] = await owner.client.runs({ project: "cdef"[rest.indexOf(1)] }).all();
  expect(run.warnings).toMatchObject([{ code: "llm_budget_spent" }]);
  expect(await owner.client.audit(run.result.audit_id)).toMatchObject({ requested_by: "schedule:often" });
});

test("compacts the projects of a list, and no others", async () => {
  const listed = ["v", "w", "x", "y", "misspelt"];
  for (const project of [..."vwxyz"]) await insertEdges(sql, project, [{ id: "a" }, { id: "b" }]);
  await owner.client.putSchedule("some", { cron: yearly, projects: [...listed, "v"] });
  expect(await firstFiring("some")).toMatchObject({ succeeded: 5 });
  const merged = await sql`select project from compactor.edges where merged_into = 'b' order by 1`;
  expect(merged.map(({ project }) => project)).toEqual([..."vwxy"]);
});

test("is stored, replaced, listed and deleted, and a key reaches only those of its own projects", async () => {
  const theirs = await owner.client.putSchedule("theirs", { cron: yearly, projects: ["mine", "other"] });
  expect(theirs).toMatchObject({ cron: yearly, time_zone: "UTC", input: { tier: 1 }, last_fired_at: null });
  await tenant.client.putSchedule("mine", { cron: "@yearly", projects: ["mine"] });
  const mine = await tenant.client.putSchedule("mine", { cron: yearly, time_zone: "Asia/Tokyo", projects: ["mine"] });
  expect(mine.next_fire_times[0]).toMatch(/-02-28T15:00:00/);

  expect(await owner.client.schedules({ limit: 1 }).all()).toEqual([mine, theirs]);
  expect(await tenant.client.schedules().all()).toEqual([mine]);
  for (const [line, json, status] of [
    ["GET /schedules/theirs", undefined, 404],
    ["DELETE /schedules/theirs", undefined, 404],
    ["PUT /schedules/theirs", { cron: yearly, projects: ["mine"] }, 403],
    ["PUT /schedules/mine", { cron: yearly, projects: "all" }, 403],
    ["DELETE /schedules/mine", undefined, 204],
    ["GET /schedules/mine", undefined, 404],
  ]) {
    expect([line, (await tenant.call(line, { json })).status]).toEqual([line, status]);
  }
  expect(await owner.client.schedules().all()).toEqual([theirs]);
});

test("stores only the options that were given, and shows the defaults", async () => {
  const shown = await owner.client.putSchedule("given", { cron: yearly, projects: "all", input: { tier: 2 } });
  expect(shown.input).toMatchObject({ tier: 2, keep_history: false, stale_after_days: 30 });
  const { action } = await temporal.schedule.getHandle("compaction-given").describe();
  expect(action.args[0].input).toEqual({ tier: 2 });
});

test("is created only if its name is free, and replaced only as it was read, when the caller asks for that", async () => {
  const input = { cron: yearly, projects: ["mine"] };
  const put = (caller, replaces, more = {}) =>
    caller.client.putSchedule("guarded", { ...input, ...more }, { replaces });
  const { revision } = await put(owner, null);
  // As after a lost reply, the same request again is no conflict.
  expect((await put(owner, null)).revision).toBe(revision);
  await expect(put(owner, null, { cron: "@daily" })).rejects.toMatchObject({ status: 412, code: "name_taken" });
  const wider = await put(owner, revision, { projects: "all" });
  expect(await put(owner, revision, { projects: "all" })).toEqual(wider);
  await expect(put(owner, revision)).rejects.toMatchObject({ status: 412, code: "schedule_changed" });
  await expect(put(tenant, null)).rejects.toMatchObject({ code: "name_taken" });
  await expect(put(tenant, undefined)).rejects.toMatchObject({
    status: 403,
    message: expect.stringContaining("taken"),
  });
  await owner.client.deleteSchedule("guarded");
  await expect(put(owner, wider.revision)).rejects.toThrow("deleted in the meantime");
});

test.for([
  ["cron", { cron: "every night" }],
  ["cron", { cron: "61 3 * * *" }],
  ["cron", { cron: "0 30 3 * * *" }],
  ["cron", { cron: "0 3 1 * 1" }],
  ["time_zone", { time_zone: "Mars/Olympus" }],
  ["projects", { projects: [] }],
  ["projects", { projects: "acme" }],
  ["input.dryRun", { input: { dryRun: true } }],
  ["input.project", { input: { project: "acme" } }],
  ["input.stale_after_days", { input: { stale_after_days: 0 } }],
  ["input.similarity_threshold", { input: { similarity_threshold: null } }],
])("refuses a wrong %s: %j", async ([field, fields]) => {
  const { status, body } = await owner.call("PUT /schedules/wrong", {
    json: { cron: yearly, projects: "all", ...fields },
  });
  expect([status, body.field]).toEqual([400, field]);
  expect((await owner.call("GET /schedules/wrong")).status).toBe(404);
});
