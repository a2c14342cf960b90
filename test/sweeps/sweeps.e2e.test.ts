import { generateKey } from "@compactor/api";
import { afterAll, beforeEach, expect, test } from "vitest";
import { storeFor } from "../../apps/cli/src/store.ts";
import { pruneOldSweeps } from "../../apps/worker/src/operations/retention.ts";
import { callerOf, startTestApi } from "../support/api.ts";
import { dumpEdges, insertEdges, liveIds } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

// A request can then cost at most $16, for its 16,000 tokens out. The stand-in's replies cost a cent.
const env = { ANTHROPIC_MODEL: "own", LLM_PRICE: "0/1000", LLM_CONCURRENCY: "16" };
const service = await startService({ env, delivers: true, limits: { smallProjectEdges: 10 } });
const keys = [
  { name: "owner", access: "write", projects: "all", ...generateKey() },
  { name: "tenant", access: "write", projects: ["mine", "all"], ...generateKey() },
];
const api = await startTestApi(service.env, { apiKeys: keys.map(({ key, ...entry }) => entry) });
const [owner, tenant] = keys.map(({ key }) => callerOf(api.url, key));
const { client } = owner;
const { sql, claude, memoryService } = service;
afterAll(() => Promise.all([api.stop(), service.stop()]));
beforeEach(() => void Object.assign(claude, { requests: [], otherwise: "normal", judge: () => "duplicate" }));

const NO_OUTCOMES = { waiting: 0, running: 0, done: 0, unchanged: 0, cut_short: 0, busy: 0, failed: 0, canceled: 0 };
const never = "0 0 30 2 *";

const copies = (count: number) => Array.from({ length: count + 1 }, (_, n) => ({ id: `e${n}` }));
const reworded = (source) => [
  { id: "old", source, embedding: [1, 0] },
  { id: "new", source, fact: "Acme employs Ada.", embedding: [1, 0.1] },
];

/** New projects, whose names sort in the order given. */
async function given(...memories) {
  const prefix = newProject();
  const projects = memories.map((_, n) => `${prefix} ${String(n).padStart(2, "0")}`);
  for (const [n, edges] of memories.entries())
    await insertEdges(sql, projects[n], edges.call?.(0, projects[n]) ?? edges);
  return projects;
}
const times = (count: number, edges) => Array(count).fill(edges);
const sweepOf = async (body) => client.waitForSweep(await client.startSweep(body));
const listed = async ({ id }, filter = {}) => (await client.sweptProjects(id, filter).all()).map((one) => one.project);
const liveIn = async (project) => liveIds(await dumpEdges(sql, project));
const askedIn = (request) => request.pairs[0].keep.source;

test("a survey of all projects sums their plans and estimates, and changes nothing", async () => {
  const projects = await given(copies(1), copies(12), reworded, copies(3));
  const sweep = await sweepOf({ projects: "all", input: { dry_run: true, tier: 2, max_llm_calls: 0 } });
  expect(sweep).toMatchObject({
    kind: "compact",
    status: "succeeded",
    result: { exact_deduped: 16, stale_gc: 0, semantic_merged: 0 },
    details: { edges_scanned: 21, llm_calls: 0, cost_usd: 0, model: "own", estimate: { pairs: 1, requests: 1 } },
  });
  expect(sweep.outcomes).toEqual({ ...NO_OUTCOMES, done: 4 });
  expect(await listed(sweep, { limit: 1 })).toEqual([1, 3, 0, 2].map((n) => projects[n]));
  expect(await liveIn(projects[0])).toEqual(["e0", "e1"]);
});

test("the report tells the failed, the busy, those cut short and those that wait for review", async () => {
  const ending = [{ id: "open" }, { id: "ending", t_invalid: 9 }];
  const projects = await given(copies(1), copies(3), reworded, reworded, ending);
  const [done, failed, busy, cutShort, reviewed] = projects;
  const release = claude.hold();
  const holder = await service.start({ project: busy, tier: 2 });
  const sweep = await sweepOf({ projects, input: { tier: 2, max_changes: 2 }, max_total_cost_usd: 1 });
  release();
  await service.ended(holder);

  expect(sweep.outcomes).toEqual({ ...NO_OUTCOMES, done: 2, failed: 1, busy: 1, cut_short: 1 });
  expect(sweep.warnings).toContainEqual({ code: "llm_budget_spent", message: expect.stringContaining(cutShort) });
  const only = async (filter) => await client.sweptProjects(sweep.id, filter).all();
  expect(await only({ outcome: "failed" })).toMatchObject([{ project: failed, error: { code: "too_many_changes" } }]);
  expect(await only({ outcome: "busy" })).toMatchObject([{ error: { code: "compaction_in_progress" }, runs: [] }]);
  expect(await only({ has_reviews: true })).toMatchObject([{ project: reviewed, waiting_reviews: 1 }]);
  expect(await listed(sweep, { has_reviews: false, limit: 1 })).toEqual([done, failed, busy, cutShort]);

  const q = done.split(" ")[0];
  const inList = async (filter) => (await client.projects({ q, ...filter }).all()).map(({ project }) => project);
  for (const limit of [1, 2, 100]) {
    expect(await inList({ order: "attention", limit })).toEqual([failed, cutShort, reviewed, done, busy]);
  }
  expect(await inList({ state: "cut_short" })).toEqual([cutShort]);
  await client.decide(reviewed, { keep_id: "ending", drop_id: "open", verdict: "distinct" });
  expect([await listed(sweep, { has_reviews: true }), await inList({ state: "has_reviews" })]).toEqual([[], []]);
});

test("a node merge that failed shows in its project, although the compaction after it succeeded", async () => {
  const [project] = await given([
    { id: "a", source: "IBM" },
    { id: "b", source: "I.B.M." },
  ]);
  claude.next("unauthorized");
  expect((await sweepOf({ projects: [project], merge_nodes: true })).outcomes.failed).toBe(1);
  expect(await client.projects({ state: "failed", q: project }).all()).toMatchObject([
    { states: ["failed"], last_run: { status: "succeeded" }, last_node_run: { status: "failed" } },
  ]);
  const again = await sweepOf({ projects: [project], nodes_only: true });
  expect(await client.sweptProjects(again.id).all()).toMatchObject([{ runs: [{ kind: "nodes" }] }]);
  expect((await client.project(project)).states).toEqual([]);
});

test("each run's audit is posted once, and one that is refused or delayed holds up no other", async () => {
  const projects = await given(...times(30, copies(1)));
  const pending = () => sql`select from compactor.audits where delivery = 'pending'`;
  await expect.poll(pending).toHaveLength(0);
  memoryService.next({ status: 422 }, { status: 503 });
  const { id } = await sweepOf({ projects });
  await expect.poll(pending).toHaveLength(0);
  const deliveries = await sql`select delivery, count(*)::integer from compactor.audits
    where run_id in (select id from compactor.runs where sweep_id = ${id}) group by 1 order by 1`.values();
  expect([...deliveries]).toEqual([
    ["delivered", 29],
    ["failed", 1],
  ]);
  expect(memoryService.audits.filter(({ body }) => projects.includes(body.project))).toHaveLength(29);
});

test("some projects are applied or undone by themselves, and what cannot be is refused", async () => {
  const projects = await given(copies(1), copies(1), copies(0));
  const plan = await sweepOf({ projects, input: { dry_run: true } });
  const first = await client.waitForSweep(await client.startSweepApply(plan.id, { projects: [projects[0]] }));
  const rest = await client.waitForSweep(await client.startSweepApply(plan.id));
  expect([await listed(first), await listed(rest)]).toEqual([[projects[0]], [projects[1]]]);
  const undone = await client.waitForSweep(await client.startSweepUndo(rest.id));
  expect(undone).toMatchObject({ kind: "undo", parent_id: rest.id, result: { exact_deduped: 1 } });
  expect(await Promise.all(projects.map(liveIn))).toEqual([["e1"], ["e0", "e1"], ["e0"]]);

  await sql`update compactor.sweeps set undoable_until = now() where id = ${first.id}`;
  for (const [line, json, code] of [
    [`${plan.id}/undo`, {}, "not_undoable"],
    [`${undone.id}/undo`, {}, "not_undoable"],
    [`${rest.id}/apply`, {}, "not_applicable"],
    [`${first.id}/undo`, {}, "undo_window_closed"],
    [`${plan.id}/apply`, { projects: ["misspelt"] }, "invalid_input"],
  ]) {
    expect((await owner.call(`POST /sweeps/${line}`, { json })).body.code).toBe(code);
  }
});

test("a repeated request gets the same sweep", async () => {
  const projects = await given(copies(1));
  const options = { idempotencyKey: newProject() };
  const [one, other] = await Promise.all([1, 2].map(() => client.startSweep({ projects }, options)));
  expect(other.id).toBe(one.id);
  await expect(client.startSweep({ projects: "all" }, options)).rejects.toMatchObject({
    code: "idempotency_key_reused",
  });
});

test("a key sees and starts only sweeps that lie within its projects", async () => {
  const input = { dry_run: true };
  const mine = await tenant.client.startSweep({ projects: ["mine"], input });
  const wider = await client.startSweep({ projects: ["mine", "other"], input });
  expect((await tenant.client.sweeps().all()).map(({ id }) => id)).toEqual([mine.id]);
  for (const projects of ["all", ["mine", "other"]]) {
    expect((await tenant.call("POST /sweeps", { json: { projects } })).status).toBe(403);
  }
  for (const route of ["GET ", "GET /projects", "POST /apply", "POST /undo", "POST /cancel"]) {
    expect((await tenant.call(route.replace(" ", ` /sweeps/${wider.id}`))).status, route).toBe(404);
  }
});

test("a silent request holds up no other project, also under a limit in dollars", async () => {
  const projects = await given(...times(12, reworded));
  claude.next("silence");
  const { id } = await client.startSweep({ projects, input: { tier: 2 }, max_total_cost_usd: 40 });
  await expect.poll(async () => (await client.sweep(id)).outcomes).toEqual({ ...NO_OUTCOMES, done: 11, running: 1 });

  const [{ runs }] = await client.sweptProjects(id, { outcome: "running" }).all();
  expect((await client.cancel(runs[0].id)).status).toBe("canceled");
  await client.cancelSweep(id);
  const sweep = await client.waitForSweep(id);
  expect(sweep.outcomes).toEqual({ ...NO_OUTCOMES, done: 11, canceled: 1 });
  expect(sweep.details).toMatchObject({ llm_calls: 12, cost_usd: 0.11, reserved_usd: 16 });
  for (const { pairs } of claude.requests) expect(new Set(pairs.map(({ keep }) => keep.source)).size).toBe(1);
});

test("a cancelled sweep starts no more, cancels small and large runs, and can be undone", async () => {
  const large = (project) => [...reworded(project), ...copies(10)];
  const projects = await given(copies(1), large, ...times(12, reworded));
  const release = claude.hold();
  const { id } = await client.startSweep({ projects, input: { tier: 2 } });
  await expect.poll(() => claude.requests).toHaveLength(9);
  await client.cancelSweep(id);
  const sweep = await client.waitForSweep(id);
  release();

  expect(sweep.status).toBe("canceled");
  expect(sweep.outcomes).toEqual({ ...NO_OUTCOMES, done: 1, canceled: 13 });
  expect(claude.requests).toHaveLength(9);
  expect(await sql`select from compactor.runs where sweep_id = ${id} and finished_at is null`).toHaveLength(0);
  expect((await client.waitForSweep(await client.startSweepUndo(id))).result.exact_deduped).toBe(1);
});

test("a sweep whose workflow is terminated fails, and frees its projects", async () => {
  const projects = await given(reworded);
  const release = claude.hold();
  const { id } = await client.startSweep({ projects, input: { tier: 2 } });
  await expect.poll(() => claude.requests).toHaveLength(1);
  await service.context.temporal.workflow.getHandle(`sweep-${id}`).terminate();
  expect(await client.waitForSweep(id)).toMatchObject({ status: "failed", error: { code: "terminated" } });
  release();
  expect((await client.compact({ project: projects[0] })).status).toBe("succeeded");
});

test("a wrong key stops the sweep after a few projects, and it says so", async () => {
  const projects = await given(...times(30, reworded));
  claude.otherwise = "unauthorized";
  const { status, error, outcomes } = await sweepOf({ projects, input: { tier: 2 } });
  expect([status, error.code]).toEqual(["failed", "claude_unauthorized"]);
  expect(error.message).toMatch(/sweep stopped.*ANTHROPIC_API_KEY/);
  expect(outcomes.failed).toBeLessThanOrEqual(10);
  expect(outcomes.failed + outcomes.canceled).toBe(30);
});

test("a firing begins with the projects that the budget cut short in the last", async () => {
  const projects = await given(...times(20, reworded));
  await client.putSchedule("frugal", { cron: never, projects, input: { tier: 2 }, max_total_llm_calls: 2 });
  const first = await client.waitForSweep(await client.fireSchedule("frugal"));
  expect(first).toMatchObject({ schedule: "frugal", outcomes: { done: 2, cut_short: 18 }, details: { llm_calls: 2 } });

  const served = claude.requests.map(askedIn);
  for (const project of served)
    await insertEdges(sql, project, [{ ...reworded(project)[0], id: "x", fact: "Ada is at Acme." }]);
  const second = await client.waitForSweep(await client.fireSchedule("frugal"));
  expect(await listed(second, { outcome: "cut_short" })).toEqual(expect.arrayContaining(served));
  expect(await client.schedule("frugal")).toMatchObject({
    last_sweep_id: second.id,
    last_firing: { succeeded: 20, busy: 0, failed: 0, llm_calls: 2, cost_usd: 0.02 },
    running: false,
  });
  expect((await client.sweeps({ schedule: "frugal", limit: 1 }).all()).map(({ id }) => id)).toEqual([
    second.id,
    first.id,
  ]);
});

test("a paused schedule fires only when told to, one firing at a time, and deleting it cancels that", async () => {
  const projects = await given(reworded);
  await client.putSchedule("held", { cron: "0 0 29 2 *", projects, input: { tier: 2 } });
  expect(await client.pauseSchedule("held")).toMatchObject({ paused: true, next_fire_times: [] });
  const release = claude.hold();
  const { id } = await client.fireSchedule("held");
  expect((await client.fireSchedule("held")).id).toBe(id);
  expect(await client.resumeSchedule("held")).toMatchObject({ paused: false, running: true });

  await expect.poll(() => claude.requests).toHaveLength(1);
  await client.deleteSchedule("held");
  expect(await client.waitForSweep(id)).toMatchObject({ status: "canceled", outcomes: { canceled: 1, failed: 0 } });
  release();
});

test("forgetting a project takes its words out of a sweep, and retention its list of projects", async () => {
  const [project] = await given([1, 2].map((n) => ({ id: `e${n}`, attributes: { diagnosis_id: n, user_id: n } })));
  const { id, details } = await sweepOf({ projects: [project] });
  expect(details.kept_by_field).toHaveProperty("user_id");
  await client.forgetProject(project, { confirm: project });
  expect(JSON.stringify(await sql`select * from compactor.sweeps where id = ${id}`)).not.toMatch(/diagnosis|user_id/);

  await sql`update compactor.sweeps set finished_at = now() - interval '31 days', undoable_until = now() where id = ${id}`;
  await pruneOldSweeps({ ...service.context, store: storeFor(service.settings), retentionDays: 30 });
  const pruned = await client.sweep(id);
  expect(pruned).toMatchObject({ outcomes: { done: 1 }, details: { edges_scanned: 2 } });
  expect([pruned.warnings.map(({ code }) => code).sort(), await listed(pruned)]).toEqual([
    ["forgotten", "past_retention"],
    [],
  ]);
  expect((await owner.call("GET /metrics")).body).toMatch(/^compactor_sweeps{kind="undo",status="succeeded"} 2$/m);
});
