import { describe, expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";
import { ndjson } from "../support/command.ts";
import { mergesIn, withDefaults } from "../support/edges.ts";

const { service, client, given, fates, apply, undo } = await serveProjects({ limits: { batchChanges: 2 } });

const year = (number) => `${number}-01-01T00:00:00Z`;
const visit = (id, t_valid) => ({
  id,
  relation: "VISITED",
  target: "clinic",
  fact: "Ada visited the clinic.",
  t_valid,
});
const home = (id, target, since) => ({
  id,
  relation: "LIVES_IN",
  target,
  fact: `Ada lives in ${target}.`,
  t_valid: year(since),
});
const [paris, rome, parisAgain] = [
  home("paris", "Paris", 2018),
  home("rome", "Rome", 2021),
  home("back", "Paris", 2024),
];
const warningOf = (run, code) => run.warnings.find((warning) => warning.code === code)?.message;
const keptOf = async (run) => (await client.keptPairs(run.id).all()).map(({ drop_id, reason }) => [drop_id, reason]);
const reimport = ({ project }, edges) => client.importEdges(project, ndjson(...withDefaults(edges)));

describe.concurrent("events", () => {
  test("are counted, listed and explained, and wait for no review", async () => {
    const { project, run } = await given([2021, 2022, 2023].map((when) => visit(`v${when}`, year(when))));
    const done = await run();
    expect(done.details.kept_as_events).toBe(2);
    expect(await keptOf(done)).toEqual(["v2022", "v2021"].map((id) => [id, "may_be_two_events"]));
    expect(warningOf(done, "kept_as_events")).toMatch(/other events: 2\..*keep_events: false/);
    expect(await client.reviews(project).all()).toEqual([]);
  });

  test("that are still to come are not offered an option that would change nothing", async () => {
    const { run } = await given([visit("a", 30), visit("b", 60)]);
    expect(warningOf(await run(), "kept_as_events")).toMatch(/other events: 1\.$/);
  });

  test("are checked again: a copy that was given another date since the plan stays", async () => {
    const { plan, edit } = await given([visit("a", year(2021)), visit("b", year(2021))]);
    const planned = await plan();
    await edit("a", { t_valid: year(2020) });
    expect(await fates(await apply(planned))).toEqual({ a: "may_be_two_events" });
  });

  test("that were recorded together are told apart by when they were said", async () => {
    const saidOn = (id, day) => ({
      id,
      fact: "Ada had a migraine today.",
      attributes: { metadata: { referenceTime: day } },
    });
    const { run } = await given([saidOn("a", year(2021)), saidOn("b", year(2022)), saidOn("c", year(2022))]);
    expect(await fates(await run())).toEqual({ b: "exact applied" });
  });

  test("merge on a person's word", async () => {
    const { decide, run } = await given([visit("a", year(2021)), visit("b", year(2022))]);
    await decide("b", "duplicate", "a");
    expect(await fates(await run())).toEqual({ a: "exact applied" });
  });

  test("of one sentence cost tier 2 a few pairs each, whatever their vectors", async () => {
    const visits = Array.from({ length: 300 }, (_, day) => ({ ...visit(`v${day}`, -1 - day), embedding: [1, 0] }));
    const { plan } = await given(visits);
    const { details } = await plan({ tier: 2, max_llm_calls: 0 });
    expect(details).toMatchObject({ kept_as_events: 299, vectors_compared: 1 });
    expect(details.candidate_pairs).toSatisfy((pairs) => pairs >= 750 && pairs <= 1500);
  });

  test("that Claude calls duplicates of one undated edge do not all merge into it", async () => {
    const near = (edge, y) => ({ ...edge, embedding: [1, y] });
    const { run, dump } = await given([
      near({ ...visit("a", year(2021)), fact: "Ada was at the clinic." }, 0.4),
      near({ ...visit("b", year(2022)), fact: "Ada went to the clinic." }, -0.4),
      near(visit("c", null), 0),
    ]);
    expect(await keptOf(await run({ tier: 2 }))).toEqual([["a", "may_be_two_events"]]);
    expect(await dump()).toMatchObject({
      a: { deleted_at: null },
      b: { merged_into: "c" },
      c: { t_valid: year(2022) },
    });
  });

  test("come back on a re-import that dates a merged copy, or its survivor, otherwise", async () => {
    for (const [a, b] of [
      [2023, 2021],
      [2021, 2023],
    ]) {
      const project = await given([visit("a", year(2021)), visit("b", year(2021))]);
      await project.run();
      await reimport(project, [visit("a", year(a)), visit("b", year(b))]);
      const live = { deleted_at: null };
      expect(await project.dump()).toMatchObject({
        a: { ...live, t_valid: year(a) },
        b: { ...live, t_valid: year(b) },
      });
    }
  });
});

describe.concurrent("an inherited date", () => {
  test("that Claude's verdict passed on is no new event to a re-import", async () => {
    const edges = [visit("a", year(2021)), visit("b", year(2022))];
    const project = await given(edges);
    expect((await project.run({ tier: 2 })).result.semantic_merged).toBe(1);
    expect(await reimport(project, edges)).toMatchObject({ updated: 0, unchanged: 2 });
  });

  test("stays through a re-import of the same file", async () => {
    const edges = [visit("a", year(2021)), visit("b", null)];
    const project = await given(edges);
    await project.run();
    const merged = await project.dump();
    await reimport(project, edges);
    expect(merged.b.t_valid).toBe(year(2021));
    expect(await project.dump()).toEqual(merged);
  });
});

describe("with keep fullest", () => {
  const said = (fact) => [
    { id: "a", fact, embedding: [1, 0], created_at: year(2024) },
    { id: "b", embedding: [1, 0.1], created_at: year(2025) },
  ];
  async function compact(edges) {
    const project = await given(edges);
    service.claude.judge = () => "reverse";
    const run = await project.run({ tier: 2, keep: "fullest" });
    service.claude.judge = () => "duplicate";
    return { ...project, done: run };
  }

  test("the later created_at outlasts a re-import, and undo takes it back", async () => {
    const edges = said("Ada works at Acme as CTO.");
    const project = await compact(edges);
    await reimport(project, edges);
    expect(await project.dump()).toMatchObject({ a: { created_at: year(2025) }, b: { merged_into: "a" } });
    await undo(project.done);
    expect((await project.dump()).a.created_at).toBe(year(2024));
  });

  test("an edge that says today takes in no newer one", async () => {
    const { dump } = await compact(said("Ada works at Acme as CTO from today."));
    expect(mergesIn(await dump())).toEqual({});
  });
});

describe.concurrent("Paris, Rome, Paris", () => {
  test("passes no start through an apply, a re-import or the undo of another merge", async () => {
    const edges = [paris, rome, home("again", "Paris", 2023), parisAgain];
    const project = await given(edges);
    const applied = await apply(await project.plan());
    await reimport(project, edges);
    expect(await project.dump()).toMatchObject({ paris: { merged_into: "back" }, back: { t_valid: year(2023) } });
    await undo(applied, { edge_ids: ["again"] });
    expect((await project.dump()).back.t_valid).toBe(year(2024));
  });

  test.for([
    { when: "with keep_history", edges: [paris, rome, parisAgain], input: { keep_history: true } },
    { when: "if the first was recorded last", edges: [parisAgain, rome, paris] },
  ])("keeps both stays $when", async ({ edges, input }) => {
    const { run } = await given(edges);
    expect(await keptOf(await run(input))).toEqual([[edges[0].id, "separate_periods"]]);
  });

  test.for([
    { how: "a field names the target", of: (edge) => ({ ...edge, attributes: { organization: edge.target } }) },
    {
      how: "one import dated the last two",
      of: (edge) => (edge === paris ? edge : { ...edge, t_valid: null, created_at: year(2026) }),
    },
  ])("is seen where $how", async ({ of }) => {
    const { run, dump } = await given([paris, rome, parisAgain].map(of));
    const { back } = await dump();
    await run();
    expect(await dump()).toMatchObject({ paris: { merged_into: "back" }, back });
  });

  test("is not seen in another user's move", async () => {
    const of = (user_id, edge) => ({ ...edge, attributes: { user_id } });
    const { run, dump } = await given([of("u1", paris), of("u2", rome), of("u1", parisAgain)]);
    await run();
    expect((await dump()).back.t_valid).toBe(year(2018));
  });

  test.for([true, false])(
    "keeps the return when a person says that Rome replaced Paris, dated: %s",
    async (isDated) => {
      const undated = ({ t_valid, ...edge }) => ({ ...edge, created_at: t_valid });
      const { decide, run, dump } = await given(
        [paris, rome, parisAgain].map((edge) => (isDated ? edge : undated(edge))),
      );
      await decide("rome", "supersedes", "paris");
      expect(await fates(await run())).toEqual({ paris: "end applied" });
      expect((await dump()).back).toMatchObject({ t_invalid: null, deleted_at: null });
    },
  );
});

describe.concurrent("a ring of supersedes decisions", () => {
  const three = ["a", "b", "c"].map((id) => ({ id, fact: `Ada's desk is ${id}.` }));

  test("is refused, though a decision may be turned round", async () => {
    const { decide } = await given(three);
    await decide("a", "supersedes", "b");
    await decide("b", "supersedes", "c");
    expect(await decide("c", "supersedes", "a")).toMatchObject({ status: 409, code: "supersedes_ring" });
    expect(await decide("c", "supersedes", "b")).toMatchObject({ verdict: "supersedes" });
  });

  test("that is stored already ends nothing", async () => {
    const { project, decide, run } = await given(three);
    await decide("a", "supersedes", "b");
    await decide("b", "supersedes", "c");
    await decide("c", "distinct", "a");
    await service.sql`update compactor.decisions set verdict = 'supersedes' where project = ${project}`;
    expect(await fates(await run())).toEqual({});
  });
});

describe.concurrent("a run that fields keep from merging", () => {
  const paid = (id, amount, more = {}) => ({ id, attributes: { amount }, embedding: [1, 0], ...more });

  test("names the field, the option and what it gives up", async () => {
    const done = await (await given([paid("a", 40), paid("b", 75)])).run();
    expect(done.details.kept_by_field).toEqual({ amount: 1 });
    expect(warningOf(done, "kept_by_field")).toMatch(
      /"amount" \(1\).*name "amount" in ignore_fields.*leaves the store/,
    );
  });

  test.for(["user_id", "patient_id"])("names %s in either tier, and never advises to ignore it", async (owner) => {
    const { run } = await given(["a", "b"].map((id) => paid(id, 40, { attributes: { [owner]: id } })));
    const done = await run({ tier: 2 });
    for (const code of ["kept_by_field", "not_compared"]) {
      expect(warningOf(done, code)).toMatch(new RegExp(`: "${owner}" \\(1\\)\\.$`));
    }
  });

  test("tells two long decimals apart", async () => {
    const { project, run } = await given([paid("a", 1), paid("b", 2)]);
    await service.sql`update compactor.edges set attributes = jsonb_build_object('amount', 1 + (attributes -> 'amount')::numeric * 1e-18)
      where project = ${project}`;
    expect(await fates(await run())).toEqual({});
  });

  test("names no option where the dates would keep the copies apart too", async () => {
    const done = await (await given([paid("a", 40), paid("b", 75, { t_invalid: 5 })])).run();
    expect(warningOf(done, "kept_by_field")).toMatch(/"amount" \(1\)\.$/);
  });

  test("counts in tier 2 the edges that it did not compare", async () => {
    const edges = [
      paid("a", 40, { fact: "One." }),
      paid("b", 75, { fact: "Two." }),
      paid("c", 75, { embedding: [0, 1] }),
    ];
    const done = await (await given(edges)).plan({ tier: 2, max_llm_calls: 0 });
    expect(done.details).toMatchObject({ candidate_pairs: 0, kept_by_field: { amount: 1 } });
    expect(warningOf(done, "not_compared")).toContain('"amount" (1)');
  });
});
