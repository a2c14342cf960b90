import { recordDecisions } from "@compactor/ledger";
import { cancelRun, reconcile, requireRun } from "@compactor/runs";
import { afterAll, beforeEach, expect, test } from "vitest";
import { refusing } from "../support/claude-stand-in.ts";
import { dumpEdges, insertEdges, liveIds, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService({ env: { LLM_CONCURRENCY: "3" } });
const { sql, claude, compact } = service;
afterAll(() => service.stop());
beforeEach(async () => {
  await sql`truncate compactor.verdicts`;
  Object.assign(claude, { judge: () => "duplicate", otherwise: "normal", delayMs: 0, mostInFlight: 0, requests: [] });
});

/** Digits would set a pair aside. */
const word = (n) => String(n).replace(/\d/g, (digit) => "abcdefghij"[digit]);

async function load(edges) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  return project;
}

/** Each pair is similar only within itself. */
const rewordedPairs = (count) =>
  Array.from({ length: 2 * count }, (_, n) => ({
    id: `e${n}`,
    fact: word(n),
    embedding: Array.from({ length: count }, (_, axis) => (axis === n >> 1 ? 1 : 0)),
  }));
const alike = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `e${n}`,
    fact: word(n),
    embedding: [1, Math.sin(n) / 9, Math.cos(n * n) / 9],
  }));

test("pays for no verdict twice: not in a repeat, nor in a real run after a dry run", async () => {
  claude.judge = (keep, drop) => (keep.fact.at(-1) === drop.fact.at(-1) ? "duplicate" : "distinct");
  const project = await load(alike(80));
  const dryRun = await compact({ project, tier: 2, dry_run: true });
  const requests = claude.requests.length;
  expect(dryRun.details).toMatchObject({
    llm_calls: requests,
    input_tokens: 100 * requests,
    output_tokens: 10 * requests,
  });

  const run = await compact({ project, tier: 2 });
  expect(run.counts).toEqual(dryRun.counts);
  expect(run.details.cached_verdicts).toBeGreaterThan(0);
  expect((await compact({ project, tier: 2 })).counts.semantic_merged).toBe(0);
  expect(claude.requests).toHaveLength(requests);
});

test("succeeds with a warning when its budget is spent, and the next run goes on from there", async () => {
  const project = await load(rewordedPairs(90));
  const first = await compact({ project, tier: 2, max_llm_calls: 2, dry_run: true });
  expect(first).toMatchObject({
    status: "succeeded",
    counts: { semantic_merged: 40 },
    details: { llm_calls: 2, unverified: 50 },
  });
  expect(Object.keys(first.warnings)).toEqual(["llm_budget_spent"]);
  const second = await compact({ project, tier: 2, max_llm_calls: 3 });
  expect(second).toMatchObject({ counts: { semantic_merged: 90 }, details: { cached_verdicts: 40, unverified: 0 } });
  expect(claude.pairsAsked()).toHaveLength(90);
});

test("estimates the cost and shows the similarities, asking nothing", async () => {
  const apart = [
    { id: "x", fact: "x", embedding: [1, 0] },
    { id: "y", fact: "y", embedding: [0.925, 0.38] },
    { id: "z" },
  ];
  const project = await load([...rewordedPairs(30), ...apart]);
  const { details, warnings } = await compact({ project, tier: 2, max_llm_calls: 0 });
  expect(claude.requests).toEqual([]);
  expect(details).toMatchObject({ candidate_pairs: 31, without_embedding: 1, estimate: { pairs: 31, requests: 2 } });
  expect(details.similarity_histogram.filter(({ pairs }) => pairs > 0)).toEqual([
    { above: 0.92, up_to: 0.93, pairs: 1 },
    { above: 0.99, up_to: 1, pairs: 30 },
  ]);
  expect(warnings.without_embedding).toContain("EMBEDDINGS_URL");
  expect((await compact({ project, tier: 2 })).details.llm_calls).toBe(2);
});

test("has no more requests in flight than LLM_CONCURRENCY, over all runs", async () => {
  const projects = [
    await load(rewordedPairs(60)),
    await load(rewordedPairs(60).map((edge) => ({ ...edge, source: "bo" }))),
  ];
  const release = claude.hold();
  const runs = Promise.all(projects.map((project) => compact({ project, tier: 2 })));
  await expect.poll(() => claude.requests).toHaveLength(3);
  await new Promise((resolve) => setTimeout(resolve, 500));
  release();
  await runs;
  expect([claude.requests.length, claude.mostInFlight]).toEqual([6, 3]);
});

test.for(["prose", "cut_off", "omits_first", "contradicts_first", "shifted", "renumbered"])(
  "merges and caches nothing, and asks again next time, after: %s",
  async (behaviour) => {
    const project = await load(rewordedPairs(3));
    claude.next(behaviour);
    const run = await compact({ project, tier: 2 });
    expect(run).toMatchObject({ status: "succeeded", counts: { semantic_merged: 0 }, details: { unverified: 3 } });
    expect(Object.keys(run.warnings)).toEqual(["unverified_pairs"]);
    expect(await compact({ project, tier: 2 })).toMatchObject({
      counts: { semantic_merged: 3 },
      details: { cached_verdicts: 0 },
    });
  },
);

test.for([
  ["hang_up", 2],
  ["rate_limited", 1],
  ["overloaded", 1],
])("comes to the same result after %s, within a budget of %i", async ([behaviour, calls]) => {
  claude.next(behaviour);
  const run = await compact({ project: await load(rewordedPairs(3)), tier: 2, max_llm_calls: calls });
  expect(run).toMatchObject({ counts: { semantic_merged: 3 }, details: { llm_calls: calls }, warnings: {} });
});

test("shows on each run that it waits for Claude, and can be cancelled then", async () => {
  claude.otherwise = "overloaded";
  const { context } = service;
  const stored = ({ id }) => context.database.transaction((tx) => requireRun(tx, id));
  const runs = [];
  // The first has a request for every slot.
  for (const pairs of [60, 1]) {
    const run = await service.start({ project: await load(rewordedPairs(pairs)), tier: 2 });
    await expect.poll(async () => (await reconcile(context, await stored(run))).waiting?.reason).toBe("overloaded");
    runs.unshift(run);
  }
  for (const run of runs) {
    await cancelRun(context, await stored(run));
    expect(await service.ended(run)).toMatchObject({ status: "canceled", counts: { semantic_merged: 0 } });
  }
});

test("keeps both edges where the older says more, shows that as distinct, and caches it as reverse", async () => {
  const project = await load(rewordedPairs(1));
  claude.judge = () => "reverse";
  const runs = [await compact({ project, tier: 2 }), await compact({ project, tier: 2 })];
  for (const run of runs) expect(await service.keptPairs(run)).toMatchObject([{ reason: "distinct" }]);
  expect(runs.map(({ counts }) => counts.semantic_merged)).toEqual([0, 0]);
  expect(await sql`select verdict from compactor.verdicts where run = ${runs[0].number}`).toEqual([
    { verdict: "reverse" },
  ]);
  expect(claude.requests).toHaveLength(1);
});

test("sends a refused pair to review, merges the 19 beside it, and never asks about it again", async () => {
  const project = await load(rewordedPairs(20));
  claude.otherwise = refusing(({ drop }) => drop.fact === word(14));
  const run = await compact({ project, tier: 2 });
  const calls = claude.requests.length;
  expect(calls).toBeLessThanOrEqual(11);
  expect(run).toMatchObject({
    counts: { semantic_merged: 19 },
    details: { unverified: 0, llm_calls: calls, input_tokens: 100 * calls },
  });
  expect(run.warnings).toEqual({});
  expect(await service.keptPairs(run)).toMatchObject([{ edge_id: "e14", reason: "unsure" }]);
  expect(await sql`select from compactor.reviews where project = ${project}`).toHaveLength(1);
  expect((await compact({ project, tier: 2 })).details).toMatchObject({ cached_verdicts: 1 });
  expect(claude.requests).toHaveLength(calls);
});

test.for(["unauthorized", "unknown_model", "spend_limit"])(
  "fails at once, having changed nothing, on: %s",
  async (fault) => {
    const project = await load([...rewordedPairs(1), { id: "a" }, { id: "b" }, { id: "c", t_invalid: -40 }]);
    const before = await dumpEdges(sql, project);
    claude.otherwise = fault;
    const run = await compact({ project, tier: 2 });
    expect(run).toMatchObject({ status: "failed", error: { code: `claude_${fault}` }, counts: { exact_deduped: 0 } });
    expect(claude.requests).toHaveLength(1);
    expect(await dumpEdges(sql, project)).toEqual(before);
  },
);

test("shows Claude a survivor as it is planned to be", async () => {
  const project = await load([
    { id: "a", fact: "Acme employs Ada.", embedding: [1, 0] },
    { id: "b", embedding: [1, 0.1], t_valid: "2019-01-01T00:00:00Z" },
    { id: "c", t_valid: "2024-01-01T00:00:00Z" },
  ]);
  await compact({ project, tier: 2 });
  expect(claude.pairsAsked()).toMatchObject([{ keep: { t_valid: "2019-01-01T00:00:00Z" } }]);
  expect(mergesIn(await dumpEdges(sql, project))).toEqual({ a: "c", b: "c" });
});

test("a person's decision outranks Claude and the number test, but never shortens a fact", async () => {
  claude.judge = () => "unsure";
  const project = await load([
    { id: "a", fact: "Ada is 30.", embedding: [1, 0, 0] },
    { id: "a+", fact: "Ada is 360 months old.", embedding: [1, 0, 0] },
    { id: "b", fact: "Bo sings.", embedding: [0, 1, 0] },
    { id: "b+", fact: "Bo is a singer.", embedding: [0, 1, 0] },
    { id: "c", fact: "Cy runs." },
    { id: "c+", fact: "Cy runs.", t_invalid: -1 },
    { id: "d", fact: "Di rows." },
    { id: "d+", fact: "Di rows.", t_invalid: -1 },
  ]);
  const plan = await compact({ project, tier: 2 });
  expect(Object.fromEntries((await service.keptPairs(plan)).map(({ edge_id, reason }) => [edge_id, reason]))).toEqual({
    a: "different_numbers",
    b: "unsure",
    c: "would_shorten",
    d: "would_shorten",
  });

  await service.context.database.transaction(async (tx) => {
    const pairs = [
      ["a+", "a"],
      ["b", "b+"],
      ["c+", "c"],
      ["d", "d+"],
    ];
    const edges = await service.store.readEdges(project, pairs.flat());
    const edge = (wanted) => edges.find(({ id }) => id === wanted);
    const made = pairs.map(([keep, drop]) => ({ keep: edge(keep), drop: edge(drop), verdict: "duplicate" }));
    await recordDecisions(tx, project, made, null);
  });
  await compact({ project, tier: 2 });
  expect(mergesIn(await dumpEdges(sql, project))).toEqual({ a: "a+", "b+": "b", "d+": "d" });
  expect(claude.requests).toHaveLength(1);
});

test("takes a pair out of the review queue once a later run finds it distinct", async () => {
  const project = await load(rewordedPairs(1));
  for (const [verdict, waiting] of [
    ["unsure", 1],
    ["distinct", 0],
  ]) {
    await sql`truncate compactor.verdicts`;
    claude.judge = () => verdict;
    await compact({ project, tier: 2 });
    expect(await sql`select from compactor.reviews where project = ${project}`).toHaveLength(waiting);
  }
});

test("makes one edge of 2,000 rewordings in one run, within 250 requests", async () => {
  const project = await load(alike(2000));
  await compact({ project, tier: 2 });
  expect(liveIds(await dumpEdges(sql, project))).toEqual(["e1999"]);
  expect(claude.requests.length).toBeLessThanOrEqual(250);
});

test("keeps all of 2,000 look-alikes, at no more than 10 pairs each", async () => {
  claude.judge = () => "distinct";
  const run = await compact({ project: await load(alike(2000)), tier: 2 });
  expect(run).toMatchObject({ status: "succeeded", counts: { semantic_merged: 0 }, details: { unverified: 0 } });
  expect(claude.pairsAsked().length).toBeLessThanOrEqual(10 * 2000);
  expect(await sql`select from compactor.kept_pairs where run = ${run.number} and reason = 'not_tried'`).toHaveLength(
    10_000,
  );
});
