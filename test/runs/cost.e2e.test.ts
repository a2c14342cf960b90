import { afterAll, beforeEach, expect, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { message } from "../support/claude-stand-in.ts";
import { insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

// A request can then cost at most $16, for its 16,000 tokens out.
const service = await startService({ env: { ANTHROPIC_MODEL: "own", LLM_PRICE: "0/1000" } });
const [api, unpriced] = await Promise.all([startTestApi(service.env), startTestApi({ ...service.env, LLM_PRICE: "" })]);
const [{ sql, claude }, { client }] = [service, api];
afterAll(() => Promise.all([api.stop(), unpriced.stop(), service.stop()]));

const costing = (usd: number) => (verdicts) =>
  message({ verdicts }, { usage: { input_tokens: 1, output_tokens: usd * 1000 } });
beforeEach(() => void Object.assign(claude, { requests: [], otherwise: costing(2) }));

const pairwise = { tier: 2, scope: "same_nodes", similarity_threshold: null } as const;

/** A new project whose pairs fill this many requests. */
async function needing(requests: number, database = sql) {
  const project = newProject();
  const pair = (n) => ["Knows.", "Has met."].map((fact) => ({ id: n + fact, source: `${project} ${n}`, fact }));
  await insertEdges(database, project, Array.from({ length: 20 * requests }, (_, n) => pair(n)).flat());
  return project;
}

test("an estimate and a run say what they cost, and with which model", async () => {
  const project = await needing(2);
  const { details } = await client.compact({ project, ...pairwise, max_cost_usd: 0 });
  expect(details).toMatchObject({ model: "own", cost_usd: 0, estimate: { requests: 2, cost_usd: 40 * 0.145 } });
  const run = await client.compact({ project, ...pairwise });
  expect(run.details).toMatchObject({ llm_calls: 2, cost_usd: 4, reserved_usd: 0 });

  await sql`update compactor.runs set details = details - 'model' - 'cost_usd' - 'reserved_usd' where id = ${run.id}`;
  await expect.poll(async () => (await client.run(run.id)).details.cost_usd).toBeNull();
});

test("a run spends up to its limit, less the most that one more request could cost", async () => {
  const run = await client.compact({ project: await needing(6), ...pairwise, max_cost_usd: 21 });
  expect(run.details).toMatchObject({ llm_calls: 3, cost_usd: 6, reserved_usd: 0, unverified: 60 });
  expect(run.warnings).toMatchObject([
    { code: "llm_budget_spent", message: expect.stringMatching(/\$16\.00.*\$21\.00/) },
  ]);
});

test("a request without a reply counts at its most, and one that was turned away not at all", async () => {
  claude.next("overloaded", "hang_up");
  const { details } = await client.compact({ project: await needing(3), ...pairwise, max_cost_usd: 33 });
  expect(details).toMatchObject({ llm_calls: 2, cost_usd: 2, reserved_usd: 16 });
  expect(claude.requests).toHaveLength(3);
});

test("a request that was in flight when its worker was cut off still counts", async () => {
  const release = claude.hold();
  const { id } = await client.start({ project: await needing(2), ...pairwise, max_cost_usd: 20 });
  await expect.poll(() => claude.requests).toHaveLength(1);
  // The reply's own transaction fails as in an outage, and Temporal starts the stage again.
  await sql.unsafe(`create function outage() returns trigger language plpgsql as $$
      begin raise exception 'down' using errcode = '40001'; end $$;
    create trigger outage before update on compactor.runs for each row
      when (new.id = '${id}' and new.details ? 'output_tokens') execute function outage()`);
  release();
  const run = await client.wait(id);
  expect(run).toMatchObject({ status: "succeeded", details: { llm_calls: 1, cost_usd: 0, reserved_usd: 16 } });
  expect(claude.requests).toHaveLength(1);
});

test.for([{}, { max_cost_usd: 17 }])("the runs of a firing share its total, each with %j", async (own) => {
  claude.next("hang_up");
  const projects = await Promise.all([2, 2, 2, 2].map((requests) => needing(requests)));
  const firing = await service.fire({
    projects,
    input: { ...pairwise, ...own },
    merge_nodes: true,
    max_total_cost_usd: 37,
  });
  expect(firing.details).toMatchObject({ llm_calls: 4, cost_usd: 6, reserved_usd: 16 });
  expect(firing.outcomes.done + firing.outcomes.cut_short).toBe(4);
  expect(claude.requests).toHaveLength(4);
});

test("without a price the cost is null, and a limit in dollars is refused by the API and by a worker", async () => {
  const refusal = { code: "price_unknown", detail: expect.stringMatching(/"own".*LLM_PRICE/) };
  for (const [line, json] of [
    ["POST /compactions", { project: "p", tier: 2, max_cost_usd: 1 }],
    ["POST /compactions/nodes", { project: "p", max_cost_usd: 1 }],
    ["PUT /schedules/s", { cron: "@daily", projects: "all", input: { tier: 2 }, max_total_cost_usd: 1 }],
  ] as const) {
    expect(await unpriced.call(line, { json })).toMatchObject({ status: 409, body: refusal });
  }

  const other = await startService({ env: { ANTHROPIC_MODEL: "own" } });
  try {
    const input = { project: await needing(1, other.sql), ...pairwise };
    expect((await other.compact({ ...input, max_cost_usd: 1 })).error.code).toBe("price_unknown");
    expect((await other.compact({ ...input, max_llm_calls: 0 })).details.estimate.cost_usd).toBeNull();
    expect((await other.compact(input)).details).toMatchObject({ llm_calls: 1, cost_usd: null });
  } finally {
    await other.stop();
  }
});
