import { describe, expect, test } from "vitest";
import { daysFromNow } from "../support/edges.ts";
import { serveProjects } from "./projects.ts";

const { service, given, changes, fates, apply, undo } = await serveProjects({ limits: { batchChanges: 1 } });

const day = (number) => daysFromNow(number).replace(/T.*/, "T00:00:00Z");
const [longAgo, lastYear, move] = [day(-900), day(-400), day(-10)];
const graz = { id: "graz", fact: "Ada lives in Graz.", t_valid: longAgo, provenance: ["ep1"], embedding: [1, 0] };
const porto = { id: "porto", fact: "Ada lives in Porto.", t_valid: move, provenance: ["ep2"], embedding: [1, 0.1] };

/** A project in which a person has said that Porto supersedes Graz. */
async function moved(edges = [graz, porto]) {
  const project = await given(edges);
  const decision = await project.decide("porto", "supersedes", "graz");
  const ends = async () => Object.fromEntries(Object.values(await project.dump()).map((e) => [e.id, e.t_invalid]));
  return { ...project, decision, ends };
}

describe.concurrent("a superseded edge", () => {
  test.for([1, 2])("ends in tier %i when the kept one began, and passes nothing on", async (tier) => {
    const { decision, dump, plan, run } = await moved();
    expect(decision).toMatchObject({ ends_at: move, warnings: [] });
    const before = await dump();
    expect((await plan({ tier })).details.ended).toBe(1);
    expect(await dump()).toEqual(before);

    const ended = await run({ tier });
    expect(ended).toMatchObject({ result: { exact_deduped: 0, semantic_merged: 0 }, details: { ended: 1 } });
    expect(await changes(ended)).toMatchObject([
      { stage: "end", state: "applied", edge_id: "graz", survivor_id: "porto", decided_by: "person", ends_at: move },
    ]);
    expect(await dump()).toEqual({ ...before, graz: { ...before.graz, t_invalid: move } });
    expect(await changes(await run({ tier }))).toEqual([]);
  });

  test.for([
    { when: "at the kept edge's created_at, if it has no start", keep: { t_valid: null, created_at: move } },
    { when: "likewise if that start is unset", keep: { t_valid: "1970-01-01T00:00:00Z", created_at: move } },
    { when: "sooner than it would have", drop: { t_invalid: day(50) } },
    { when: "never later than it would have", drop: { t_invalid: day(-20) }, end: day(-20) },
    { when: "though it has no start", drop: { t_valid: null } },
    { when: "in the future, if the kept edge starts then", keep: { t_valid: day(9) }, end: day(9) },
  ])("ends $when", async ({ keep, drop, end = move }) => {
    const { decision, run, ends } = await moved([
      { ...graz, ...drop },
      { ...porto, ...keep },
    ]);
    expect(decision.ends_at).toBe(end);
    await run();
    expect(await ends()).toEqual({ graz: end, porto: null });
  });

  test.for([move, day(-1)])("is refused if it starts at %s, not before the kept one", async (t_valid) => {
    const { decision, decisions } = await moved([{ ...graz, t_valid }, porto]);
    expect(decision).toMatchObject({ status: 422, code: "end_before_start" });
    expect(await decisions()).toEqual([]);
  });

  test("whose end is long past is erased only stale_after_days after the run that ended it", async () => {
    const { project, decide, decisions, run } = await given([graz, { ...porto, t_valid: lastYear }]);
    const trial = await decide("porto", "supersedes", "graz", "?dry_run=true");
    expect(trial).toMatchObject({ id: null, ends_at: lastYear, warnings: [{ code: "end_long_past" }] });
    expect(await decisions()).toEqual([]);

    await decide("porto", "supersedes", "graz");
    expect(await fates(await run())).toEqual({ graz: "end applied" });
    const nextNight = await run();
    expect([await fates(nextNight), nextNight.result.stale_gc]).toEqual([{}, 0]);

    await service.sql`update compactor.runs set finished_at = finished_at - interval '31 days' where project = ${project}`;
    expect(await fates(await run({ stale_after_days: 32 }))).toEqual({});
    expect(await fates(await run({ keep_history: true }))).toEqual({});
    expect(await fates(await run())).toEqual({ graz: "stale applied" });
  });

  test("may be the one that was recorded later", async () => {
    const { run, ends } = await moved([porto, graz]);
    await run();
    expect(await ends()).toEqual({ graz: move, porto: null });
  });

  test("ends with its copies, but not with another owner's, a later period or one recorded since", async () => {
    const copies = { copy: {}, bobs: { attributes: { user_id: "bob" } }, back: { t_valid: day(-2) } };
    const { add, run, ends } = await moved([
      graz,
      ...Object.entries(copies).map(([id, more]) => ({ ...graz, id, ...more })),
      porto,
    ]);
    await add([{ ...graz, id: "since", created_at: 1 }]);
    expect(await fates(await run())).toEqual({ graz: "end applied", copy: "end applied", back: "exact applied" });
    expect(await ends()).toEqual({ graz: move, copy: move, bobs: null, back: null, since: null, porto: null });
  });

  test("that had merged into a copy ends that copy", async () => {
    const { run, decide } = await given([graz, { ...graz, id: "copy" }, porto]);
    await run();
    await decide("porto", "supersedes", "graz");
    expect(await fates(await run())).toEqual({ copy: "end applied" });
  });

  test("is not dropped by that run, nor is the kept edge, and it takes none in", async () => {
    const { run } = await moved([
      { ...graz, id: "older words", fact: "Graz is home.", t_invalid: -15, embedding: [1, 0, 0] },
      { ...graz, embedding: [1, 0, 0] },
      porto,
      { ...porto, id: "newer copy" },
      { ...porto, id: "newer words", fact: "Porto is home." },
    ]);
    expect(await fates(await run({ tier: 2 }))).toEqual({ graz: "end applied", "newer copy": "semantic applied" });
  });

  test("ends although the kept edge is stale, which that run then keeps", async () => {
    const { run } = await moved([graz, { ...porto, t_valid: lastYear, t_invalid: -90 }]);
    expect(await fates(await run())).toEqual({ graz: "end applied" });
  });

  test("may supersede another in the same run", async () => {
    const linz = { ...graz, id: "linz", fact: "Ada lives in Linz." };
    const { decide, run, ends } = await moved([linz, { ...graz, t_valid: day(-20) }, porto]);
    await decide("graz", "supersedes", "linz");
    await run();
    expect(await ends()).toEqual({ linz: day(-20), graz: move, porto: null });
  });

  test.for(["graz", "porto"])("stays once %s says something else", async (id) => {
    const { edit, run, decisions } = await moved();
    await edit(id, { fact: "Ada lives in Oslo." });
    expect(await fates(await run())).toEqual({});
    expect(await decisions()).toMatchObject([{ [id === "graz" ? "drop" : "keep"]: null }]);
  });

  test("stays while the kept edge is marked as no longer true", async () => {
    const { plan, edit, run, decide } = await moved();
    const planned = await plan();
    await edit("porto", { attributes: service.sql.json({ status: "retracted" }) });
    expect(await fates(await apply(planned))).toEqual({ graz: "survivor_changed" });
    expect(await fates(await run())).toEqual({});
    expect((await decide("porto", "supersedes", "graz")).warnings).toMatchObject([{ code: "edge_deleted" }]);
  });

  test("never merges into the kept edge, by a plan from before or a run after", async () => {
    const { plan, decide, run, dump } = await given([graz, porto]);
    const merge = await plan({ tier: 2 });
    await decide("porto", "supersedes", "graz");
    expect(await fates(await apply(merge))).toEqual({ graz: "decision_changed" });
    await run({ tier: 2 });
    expect(await fates(await run({ tier: 2 }))).toEqual({});
    expect((await dump()).porto.t_valid).toBe(move);
  });
});

describe.concurrent("a planned end is skipped", () => {
  test.for([
    ["porto", { deleted_at: day(0) }, "survivor_deleted"],
    ["porto", { project: "elsewhere" }, "survivor_missing"],
    ["porto", { fact: "Ada visits Porto." }, "survivor_changed"],
    ["porto", { t_valid: day(-3) }, "survivor_changed"],
    ["porto", { t_invalid: day(-3) }, "survivor_changed"],
    ["graz", { fact: "Ada was born in Graz." }, "edge_changed"],
    ["graz", { t_valid: day(-3) }, "edge_changed"],
    ["graz", { t_invalid: day(-20) }, "edge_changed"],
    ["graz", { deleted_at: day(0) }, "edge_deleted"],
  ])("when %s gets %j", async ([id, fields, reason]) => {
    const { plan, edit, dump } = await moved();
    const planned = await plan();
    await edit(id, fields);
    const before = await dump();
    const run = await apply(planned);
    expect([await fates(run), run.details.ended]).toEqual([{ graz: reason }, 0]);
    expect(await dump()).toEqual(before);
  });

  test("for a copy that has since gone to another owner", async () => {
    const { plan, edit } = await moved([graz, { ...graz, id: "copy" }, porto]);
    const planned = await plan();
    await edit("copy", { attributes: service.sql.json({ user_id: "bob" }) });
    expect(await fates(await apply(planned))).toEqual({ graz: "end applied", copy: "match_also_differs" });
  });

  test.for(["withdrawn", "distinct", "duplicate"])("with its copies' once the decision is %s", async (verdict) => {
    const { plan, decision, decide, withdraw } = await moved([graz, { ...graz, id: "copy" }, porto]);
    const planned = await plan();
    await (verdict === "withdrawn" ? withdraw(decision) : decide("porto", verdict, "graz"));
    expect(await fates(await apply(planned))).toEqual({ graz: "decision_changed", copy: "decision_changed" });
  });
});

describe.concurrent("undoing an end", () => {
  test.for([null, "1970-01-01T00:00:00Z", "infinity", "2999-01-01T00:00:00.000001Z"])(
    "restores the end %s, and withdraws the decision",
    async (t_invalid) => {
      const { run, dump, decisions } = await moved([{ ...graz, t_invalid }, { ...graz, id: "copy" }, porto]);
      const before = await dump();
      expect((await undo(await run())).details.ended).toBe(2);
      expect(await dump()).toEqual(before);
      expect(await decisions()).toEqual([]);
      expect((await run()).details.ended).toBe(0);
    },
  );

  test("of one copy withdraws the decision too, so that no run ends it again", async () => {
    const { run, ends } = await moved([graz, { ...graz, id: "copy" }, porto]);
    await undo(await run(), { edge_ids: ["copy"] });
    await run();
    expect(await ends()).toEqual({ graz: move, copy: null, porto: null });
  });

  test("leaves an end that its owner has set since", async () => {
    const { run, edit, ends } = await moved();
    const ended = await run();
    await edit("graz", { t_invalid: day(-3) });
    expect(await fates(await undo(ended))).toEqual({ graz: "edge_changed" });
    expect((await ends()).graz).toBe(day(-3));
  });

  test("must come before undoing a merge into the ended edge", async () => {
    const { run, decide, dump } = await given([{ ...graz, id: "copy" }, graz, porto]);
    const [before, merged] = [await dump(), await run()];
    await decide("porto", "supersedes", "graz");
    const ended = await run();
    expect(await fates(await undo(merged))).toEqual({ copy: "survivor_ended" });
    await undo(ended);
    await undo(merged);
    expect(await dump()).toEqual(before);
  });
});
