import { beforeEach, describe, expect, test } from "vitest";
import { refusing } from "../support/claude-stand-in.ts";
import { daysFromNow } from "../support/edges.ts";
import { serveProjects } from "./projects.ts";

// Blocks of a few vectors, so that every search crosses them.
const { service, given, changes, fates, apply, undo } = await serveProjects({ limits: { blockBytes: 4096 } });
const { claude, sql } = service;

const cityOf = ({ fact }) => /(?:ives in|oved to) (\w+)/.exec(fact)?.[1];
const byCity = (keep, drop) =>
  cityOf(keep) && cityOf(drop) && cityOf(keep) !== cityOf(drop) && !drop.t_invalid ? "replaces" : "distinct";
beforeEach(() => void Object.assign(claude, { requests: [], otherwise: "normal", judge: byCity, judgeAgain: byCity }));

const day = (number) => daysFromNow(number).replace(/T.*/, "T00:00:00Z");
const said = (id, fact, days, more = {}) => ({
  id,
  source: "",
  relation: "",
  target: "",
  fact,
  created_at: day(days),
  embedding: [1, 0, 0],
  ...more,
});
const berlin = said("berlin", "Lives in Berlin", -900);
const lisbon = said("lisbon", "Moved to Lisbon", -400, { embedding: [0.5, 1, 0] });
const on = { tier: 2, end_replaced: true };
const endsIn = async ({ dump }) =>
  Object.fromEntries(Object.values(await dump()).flatMap(({ id, t_invalid }) => (t_invalid ? [[id, t_invalid]] : [])));
const others = (count, days = -800) =>
  Array.from({ length: count }, (_, n) =>
    said(`other-${n}`, `Fact number ${n}`, days + n, { embedding: [0, Math.cos(n), 9 + n] }),
  );

describe("a replaced fact", () => {
  test("ends on two opinions, with both reasons, and the next night neither erases it nor asks again", async () => {
    const project = await given([berlin, lisbon]);
    const plan = await project.plan(on);
    expect(await changes(plan)).toMatchObject([
      {
        stage: "end",
        edge_id: "berlin",
        survivor_id: "lisbon",
        decided_by: "claude",
        ends_at: day(-400),
        reason: "The stand-in says replaces. Second opinion: The stand-in then says replaces.",
      },
    ]);
    expect(claude.requests.map(({ isSecondOpinion }) => isSecondOpinion)).toEqual([false, true]);
    expect(claude.requests[1].body.messages).toEqual(claude.requests[0].body.messages);
    expect(await endsIn(project)).toEqual({});

    expect((await project.run(on)).details).toMatchObject({ ended: 1, llm_calls: 0, cached_verdicts: 2 });
    expect(await endsIn(project)).toEqual({ berlin: day(-400) });
    expect(await fates(await project.run(on))).toEqual({});
    expect(claude.requests).toHaveLength(2);
  });

  test("is only a conflict without the input, which needs tier 2", async () => {
    const project = await given([berlin, { ...lisbon, embedding: berlin.embedding }]);
    expect(await fates(await project.run({ tier: 2 }))).toEqual({});
    expect(await project.reviews()).toMatchObject([{ reason: "conflict", drop_id: "berlin" }]);
    await expect(project.run({ end_replaced: true })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining("tier"),
    });
  });

  test("of Paris, Rome, Paris leaves only the last current, and ends every earlier copy", async () => {
    const paris = (id, days) => said(id, "Lives in Paris", days);
    const rome = (id, days) => said(id, "Lives in Rome", days, { embedding: [0, 1, 0] });
    const copies = Array.from({ length: 7 }, (_, n) => paris(`paris-${n}`, -100 + n));
    const project = await given([...copies, rome("rome", -20), rome("rome-again", -15), paris("back", -10)]);
    await project.run(on);
    expect(await endsIn(project)).toEqual({
      ...Object.fromEntries(copies.map(({ id }) => [id, day(-20)])),
      rome: day(-10),
      "rome-again": day(-10),
    });
    expect(await project.reviews()).toEqual([]);
    expect(claude.requests[0].pairs).toHaveLength(2);
  });

  test("is reopened by an undo, and then stays", async () => {
    const project = await given([berlin, lisbon]);
    const before = await project.dump();
    await undo(await project.run(on));
    expect(await project.dump()).toEqual(before);
    await project.add([{ ...lisbon, id: "again", created_at: day(-1) }]);
    expect(await fates(await project.run(on))).toEqual({ lisbon: "exact applied" });
    expect(await project.reviews()).toEqual([]);
  });
});

describe("nothing ends", () => {
  const first = (behaviour) => () => claude.next(behaviour);
  const second = (behaviour) => () => claude.next("normal", behaviour);
  test.for([
    { on: "one opinion", prepare: () => Object.assign(claude, { judgeAgain: () => "distinct" }), review: "conflict" },
    {
      on: "an unsure second opinion",
      prepare: () => Object.assign(claude, { judgeAgain: () => "unsure" }),
      review: "conflict",
    },
    { on: "the second opinion alone", prepare: () => Object.assign(claude, { judge: () => "distinct" }) },
    { on: "a refusal", prepare: first(refusing(() => true)), review: "unsure" },
    { on: "a refused second opinion", prepare: second(refusing(() => true)), review: "conflict" },
    { on: "a malformed reply", prepare: first("renumbered"), unverified: 1 },
    { on: "a malformed second reply", prepare: second("prose"), unverified: 1 },
    { on: "a budget of one request", input: { max_llm_calls: 1 }, unverified: 1 },
  ])("on $on", async ({ prepare, input, review, unverified = 0 }) => {
    const project = await given([berlin, lisbon]);
    prepare?.();
    const run = await project.run({ ...on, ...input });
    expect(run).toMatchObject({ status: "succeeded", details: { ended: 0, unverified } });
    expect(await endsIn(project)).toEqual({});
    expect((await project.reviews()).map(({ reason }) => reason)).toEqual(review ? [review] : []);
    expect((await project.run(on)).details.ended).toBe(unverified);
  });

  test.for([
    { when: "the newer began first", keep: { t_valid: day(-1000) }, why: "dates do not show" },
    { when: "the older began later", drop: { t_valid: day(-300) }, why: "dates do not show" },
    {
      when: "both were recorded at once",
      keep: { created_at: berlin.created_at, t_valid: day(-5) },
      why: "dates do not show",
    },
    { when: "the newer has not begun", keep: { t_valid: day(5) }, why: "has not begun" },
    {
      when: "the older was rewritten since",
      drop: { attributes: { updated_at: day(-100) } },
      why: "was updated after",
    },
  ])("when $when, and a person is asked", async ({ keep, drop, why }) => {
    const project = await given([
      { ...berlin, ...drop },
      { ...lisbon, ...keep },
    ]);
    await project.run(on);
    expect(await endsIn(project)).toEqual({});
    expect(await project.reviews()).toMatchObject([
      { stage: "end", reason: "conflict", explanation: expect.stringContaining(why) },
    ]);
  });

  test.for([
    { across: "sources", keep: { source: "bo" } },
    { across: "other fields", keep: { attributes: { patient_id: 7 } } },
    { across: "a fact that has ended", keep: { t_invalid: day(-1) } },
    {
      across: "a fact that is marked as untrue",
      keep: { attributes: { valid: false } },
      drop: { attributes: { valid: false } },
    },
    { across: "a decision", decided: true },
  ])("across $across, and Claude is not asked", async ({ keep, drop, decided }) => {
    const project = await given([
      { ...berlin, ...drop },
      { ...lisbon, ...keep },
    ]);
    if (decided) await project.decide("lisbon", "distinct", "berlin");
    expect(await fates(await project.run(on))).toEqual({});
    expect(claude.requests).toEqual([]);
  });

  test.for([
    { id: "berlin", gets: { fact: "Lives in Berlin again" }, reason: "edge_changed" },
    { id: "berlin", gets: { attributes: { updated_at: day(0) } }, reason: "edge_changed" },
    { id: "berlin", gets: { created_at: day(0) }, reason: "edge_changed" },
    { id: "berlin", gets: { attributes: { user_id: "bo" } }, reason: "match_also_differs" },
    { id: "lisbon", gets: { t_invalid: day(-1) }, reason: "survivor_changed" },
    { id: "lisbon", gets: { deleted_at: day(0) }, reason: "survivor_deleted" },
    { decided: true, reason: "decided_distinct" },
    { options: { exclude_edge_ids: ["berlin"] }, reason: "excluded" },
  ])("in an apply that finds $reason ($id $gets)", async ({ id, gets, decided, options, reason }) => {
    const project = await given([berlin, lisbon]);
    const plan = await project.plan(on);
    if (gets) await sql`update compactor.edges set ${sql(gets)} where project = ${project.project} and id = ${id}`;
    if (decided) await project.decide("lisbon", "distinct", "berlin");
    expect(await changes(await apply(plan, options))).toMatchObject([{ state: "skipped", reason }]);
    expect((await endsIn(project)).berlin).toBeUndefined();
  });
});

describe("the candidates of an edge", () => {
  const askedAgainst = (fact) =>
    claude.requests
      .flatMap(({ pairs, isSecondOpinion }) => (isSecondOpinion ? [] : pairs))
      .flatMap(({ keep, drop }) => (keep.fact === fact ? drop.fact : []));

  test("are the five most similar older facts, however unlike, and none of them merges", async () => {
    const project = await given([berlin, ...others(20), lisbon]);
    claude.judge = () => "duplicate";
    expect(await fates(await project.run(on))).toEqual({});
    expect(askedAgainst(lisbon.fact).sort()).toEqual([0, 1, 6, 7].map((n) => `Fact number ${n}`).concat(berlin.fact));
  });

  test("are also the five latest of a like relation, whatever their targets and numbers, and need no vector", async () => {
    const dose = (n, relation) =>
      said(`dose-${n}`, `Takes ${n} mg`, -100 + n, { source: "ada", relation, target: `${n} mg`, embedding: null });
    const project = await given([
      ...[1, 2, 3, 4, 5, 6].map((n) => dose(n, "TAKES")),
      dose(7, "LIKES"),
      dose(8, "is taking"),
      berlin,
    ]);
    const run = await project.run(on);
    expect(askedAgainst("Takes 8 mg").sort()).toEqual([2, 3, 4, 5, 6].map((n) => `Takes ${n} mg`));
    expect(run.warnings.map(({ code }) => code)).toContain("replaced_without_embedding");
  });

  test("are found by spelling in a project without vectors", async () => {
    const project = await given(
      [berlin, ...others(20), said("porto", "Now lives in Porto", -1)].map((edge) => ({ ...edge, embedding: null })),
    );
    expect(await fates(await project.run(on))).toEqual({ berlin: "end applied" });
  });

  test("are asked about once, though older facts end or leave; and an estimate counts them beforehand", async () => {
    const project = await given([berlin, ...others(20), lisbon]);
    const { details } = await project.plan({ ...on, max_llm_calls: 0 });
    expect(details).toMatchObject({
      unverified: 95,
      replacements: { candidate_pairs: 95 },
      estimate: { pairs: 100, requests: 6 },
    });
    expect((await project.run(on)).details).toMatchObject({ ended: 1, llm_calls: 6 });

    await sql`delete from compactor.edges where project = ${project.project} and id in ('other-0', 'other-6')`;
    expect((await project.run(on)).details.llm_calls).toBe(0);
    await project.add([said("porto", "Moved to Porto", -1, { embedding: [0.1, 1, 0] })]);
    claude.requests = [];
    await project.run({ ...on, similarity_threshold: 0.99 });
    expect(claude.requests.map(({ pairs }) => pairs.length)).toEqual([5, 1]);
  });
});
