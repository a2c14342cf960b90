import { describe, expect, test } from "vitest";
import { serveProjects } from "./projects.ts";

const { service, client, given, apply, undo, fates } = await serveProjects();
service.claude.judge = (keep, drop) =>
  drop.fact.includes("chief") && !keep.fact.includes("chief") ? "reverse" : "duplicate";

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const reasonsOf = async (run) => (await client.keptPairs(run.id).all()).map(({ reason }) => reason);
const similar = (...edges) => edges.map((edge) => ({ ...edge, embedding: [1, 0] }));
const [fold, tier2] = [{ fold_text: true }, { tier: 2 }];

describe.concurrent("fold_text", () => {
  const edges = similar(
    { id: "a", fact: "Ada leads Acme." },
    { id: "b", fact: "Ada runs Acme." },
    { id: "c", fact: "ada leads acme" },
  );

  test("a dry run counts what it would add to the plan, and no more", async () => {
    const project = await given([
      ...edges,
      { id: "d", fact: "Ada leads Acme." },
      { id: "e", fact: "ADA LEADS ACME", attributes: { user_id: "bo" } },
    ]);
    const plan = await project.plan();
    expect(plan).toMatchObject({ result: { exact_deduped: 1 }, details: { folded_copies: 1 } });
    expect(plan.warnings).toEqual([{ code: "folded_copies", message: expect.stringMatching(/: 1\..*fold_text/) }]);
    expect(await project.plan(fold)).toMatchObject({
      result: { exact_deduped: 2 },
      warnings: [{ code: "kept_by_field" }],
    });
    expect((await project.plan(tier2)).details.folded_copies).toBe(0);
  });

  test.for(["today", "by 0.1.0"])("a decision made %s covers other spellings, and outlives its edge", async (when) => {
    const project = await given(edges);
    await project.decide("b", "distinct", "a");
    if (when !== "today") await service.sql`delete from compactor.foldings where project = ${project.project}`;
    expect(await fates(await project.run(fold))).toEqual({ a: "exact applied" });
    await service.sql`delete from compactor.edges where project = ${project.project} and id = 'a'`;
    expect(await reasonsOf(await project.run(tier2))).toEqual(["decided_distinct"]);
    expect(await project.live()).toEqual(["b", "c"]);
  });

  test("so does one made after the plan", async () => {
    const project = await given(edges);
    const plan = await project.plan({ ...fold, ...tier2 });
    await project.decide("b", "distinct", "a");
    expect(await fates(await apply(plan))).toEqual({ a: "exact applied", b: "decided_distinct" });
  });

  test("a copy that was kept from its twin merges into no other spelling", async () => {
    const project = await given([{ id: "a" }, { id: "b" }, { id: "c", fact: "ada works at acme" }]);
    await project.decide("b", "distinct", "a");
    expect(await fates(await project.run(fold))).toEqual({ b: "exact applied" });
  });

  test("copies that the dates keep apart wait for a person, whose choice tier 1 carries out", async () => {
    const project = await given([{ id: "a" }, { id: "b", fact: "ada works at acme", t_invalid: 5 }]);
    expect(await reasonsOf(await project.run(fold))).toEqual(["would_shorten"]);
    await project.decide("a", "duplicate", "b");
    expect(await fates(await project.run(fold))).toEqual({ b: "exact applied" });
  });

  test("another spelling ends with a superseded edge, and undoing that withdraws the decision", async () => {
    const project = await given([edges[2], edges[0], { id: "d", fact: "Ada has left Acme.", t_valid: -3 }]);
    await project.decide("d", "supersedes", "a");
    expect(await fates(await project.plan())).toEqual({ a: "end planned" });
    const run = await project.run(fold);
    expect(await fates(run)).toEqual({ a: "end applied", c: "end applied" });
    await undo(run, { edge_ids: ["c"] });
    expect(await project.decisions()).toEqual([]);
  });

  test("importing a merged spelling again does not revive it", async () => {
    const project = await given([{ id: "a", fact: "ada works at acme" }, { id: "b" }]);
    await project.run(fold);
    const row = { id: "a", source: "ada", relation: "WORKS_AT", target: "acme", fact: "ada works at acme" };
    await client.importEdges(project.project, JSON.stringify(row));
    expect(await project.live()).toEqual(["b"]);
  });
});

describe.concurrent('keep "fullest"', () => {
  const fullest = { ...tier2, keep: "fullest" };

  test("a dry run without it counts the fuller pairs, and its verdicts serve a run with it", async () => {
    const project = await given(similar({ id: "a", fact: "Bo is chief cook." }, { id: "b", fact: "Bo is a cook." }));
    const plan = await project.plan(tier2);
    expect([plan.details.fuller_pairs, codesOf(plan), await reasonsOf(plan)]).toEqual([
      1,
      ["fuller_pairs"],
      ["distinct"],
    ]);
    const before = await project.dump();
    const run = await project.run(fullest);
    expect([run.details.llm_calls, run.details.fuller_pairs, await project.live()]).toEqual([0, 0, ["a"]]);
    await undo(run);
    expect(await project.dump()).toEqual(before);
  });

  test("an edge that has taken one in, or supersedes one, does not give way", async () => {
    const edges = similar(
      { id: "a", fact: "Cy is chief pilot." },
      { id: "b", fact: "Cy flies." },
      { id: "c", fact: "Cy is a pilot." },
    );
    const run = await (await given(edges)).run(fullest);
    expect([await fates(run), await reasonsOf(run)]).toEqual([
      { b: "semantic applied" },
      ["reverse", "merged_elsewhere"],
    ]);
    const project = await given([edges[0], { id: "b", fact: "Cy drives." }, edges[2]]);
    await project.decide("c", "supersedes", "b");
    expect(await fates(await project.run(fullest))).toEqual({ b: "end applied" });
  });
});

describe.concurrent('scope "both"', () => {
  test("takes each pair once, and joins no memories without nodes", async () => {
    const project = await given([
      ...similar({ id: "a", fact: "One." }, { id: "b", fact: "Two." }),
      { id: "c", fact: "Three.", source: "acme", target: "ada" },
      ...["d", "e"].map((id) => ({ id, fact: id, source: "", target: "" })),
      ...["f", "g"].map((id) => ({ id, fact: id, target: "" })),
    ]);
    const { details } = await project.plan({ ...tier2, scope: "both", max_llm_calls: 0 });
    expect(details.candidate_pairs).toBe(3);
    expect(details.similarity_histogram.at(-1).pairs).toBe(1);
  });
});

test.concurrent.for([
  ["almost no pair", (n) => Array.from({ length: 30 }, (_, place) => Number(place === n)), ["threshold_high"]],
  ["almost all", (n) => [1, n / 100], ["threshold_low"]],
  ["some", (n) => Array.from({ length: 10 }, (_, place) => Number(place === n % 10)), []],
])("an estimate judges a threshold that takes in %s", async ([_, vectorOf, codes]) => {
  const edges = Array.from({ length: 30 }, (_, n) => ({ id: `e${n}`, fact: `Fact ${n}.`, embedding: vectorOf(n) }));
  const project = await given(edges);
  // The second compares no vector anew.
  for (const vectors_compared of [30, 0]) {
    const estimate = await project.plan({ ...tier2, max_llm_calls: 0 });
    expect([codesOf(estimate), estimate.details.vectors_compared]).toEqual([codes, vectors_compared]);
  }
});
