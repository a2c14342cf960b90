import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { serveProjects } from "./projects.ts";

const { service, client, call, given, changes, fates, apply, undo, exclude } = await serveProjects();

const worded = (...ids) => ids.map((id) => ({ id, fact: `Ada is ${id}.` }));
const similar = (...ids) => worded(...ids).map((edge) => ({ ...edge, embedding: [1, 0] }));
const copies = (...ids) => ids.map((id) => ({ id }));

describe.concurrent("decisions", () => {
  test("are listed newest first, page by page, and a new one on a pair replaces the old", async () => {
    const { project, decide, withdraw } = await given(worded("a", "b", "c"));
    const replaced = await decide("a", "duplicate", "b");
    const made = [await decide("c", "distinct", "a"), await decide("b", "supersedes", "a")].reverse();
    const page = async (query) => (await call(`GET /projects/${project}/decisions?limit=1${query}`)).body;
    const first = await page("");
    const second = await page(`&cursor=${first.next_cursor}`);
    expect([...first.items, ...second.items]).toMatchObject(made.map(({ ends_at, warnings, ...listed }) => listed));
    expect(first.items).toMatchObject([{ keep: { fact: "Ada is b." }, drop: { fact: "Ada is a." } }]);
    expect(second.next_cursor).toBeNull();
    expect((await withdraw(replaced)).status).toBe(404);
  });

  test("are withdrawn once, and only in their own project", async () => {
    const [{ decide, decisions, withdraw, run }, other] = [await given(copies("a", "b")), await given([{ id: "a" }])];
    const decision = await decide("b", "distinct", "a");
    for (const refused of [other.withdraw(decision), withdraw({ id: "1" }), withdraw({ id: randomUUID() })]) {
      expect((await refused).body).toMatchObject({ status: 404, code: "not_found" });
    }
    expect(await fates(await run())).toEqual({});
    expect([(await withdraw(decision)).status, (await withdraw(decision)).status]).toEqual([204, 404]);
    expect(await decisions()).toEqual([]);
    expect(await fates(await run())).toEqual({ a: "exact applied" });
  });

  test("a change says who decided it, in a plan, its apply and its undo", async () => {
    const stale = { id: "stale", fact: "Ada was young.", t_invalid: -90 };
    const { decide, plan } = await given([...copies("a", "a+"), ...similar("b", "b+"), ...worded("c", "c+"), stale]);
    await decide("c+", "duplicate", "c");
    const planned = await plan({ tier: 2 });
    const applied = await apply(planned);
    for (const run of [planned, applied, await undo(applied)]) {
      const deciders = Object.fromEntries((await changes(run)).map(({ edge_id, decided_by }) => [edge_id, decided_by]));
      expect(deciders).toEqual({ a: "rule", stale: "rule", b: "claude", c: "person" });
    }
  });
});

describe.concurrent("a merge that a person asked for", () => {
  test.for([
    { how: "withdrawn", fate: "decision_changed" },
    { how: "turned round", again: ["a", "duplicate", "b"], fate: "decision_changed" },
    { how: "made an end", again: ["b", "supersedes", "a"], fate: "decision_changed" },
    { how: "made distinct", again: ["a", "distinct", "b"], fate: "decided_distinct" },
    { how: "made again", again: ["b", "duplicate", "a"], fate: "semantic applied" },
  ])("is $fate once the decision is $how", async ({ again, fate }) => {
    const { decide, withdraw, plan, live } = await given(worded("a", "b"));
    const decision = await decide("b", "duplicate", "a");
    const planned = await plan({ tier: 2 });
    await (again ? decide(...again) : withdraw(decision));
    expect(await fates(await apply(planned))).toEqual({ a: fate });
    expect(await live()).toEqual(fate === "semantic applied" ? ["b"] : ["a", "b"]);
  });

  test("outranks Claude's planned merge the other way", async () => {
    const { decide, plan } = await given(similar("x", "y"));
    const planned = await plan({ tier: 2 });
    await decide("x", "duplicate", "y");
    expect(await fates(await apply(planned))).toEqual({ x: "decision_changed" });
  });

  test("stays when the decision is withdrawn afterwards", async () => {
    const { decide, withdraw, run, live } = await given([
      { id: "a", fact: "Ada is a.", embedding: [1, 0] },
      { id: "b", fact: "Ada is b.", embedding: [0, 1] },
    ]);
    const decision = await decide("b", "duplicate", "a");
    const merged = await run({ tier: 2 });
    await withdraw(decision);
    expect(await live()).toEqual(["b"]);
    await undo(merged);
    expect(await fates(await run({ tier: 2 }))).toEqual({});
  });
});

describe.concurrent("stored exclusions", () => {
  const excludedIn = async (run) => (await changes(run)).flatMap(({ edge_id, excluded }) => (excluded ? edge_id : []));

  test("hold in every stage, for an apply that names none or others", async () => {
    const stale = { id: "stale", fact: "Ada was young.", t_invalid: -90 };
    const edges = [...copies("a", "b", "c", "d"), ...similar("e", "f"), ...worded("old", "new"), stale];
    const { decide, plan, dump } = await given(edges);
    await decide("new", "supersedes", "old");
    const [before, planned] = [await dump(), await plan({ tier: 2 })];
    const add = ["a", "e", "old", "stale"];
    expect((await exclude(planned, { add })).body).toEqual({ excluded: 4 });
    expect((await excludedIn(planned)).sort()).toEqual(add);
    expect(await client.changes(planned.id, { excluded: false }).all()).toHaveLength(2);

    const applied = await apply(planned, { exclude_edge_ids: ["b"] });
    expect(applied.details).toMatchObject({ skipped: 5, ended: 0 });
    expect((await excludedIn(applied)).sort()).toEqual(add);
    await apply(planned);
    const { c, ...kept } = before;
    expect(await dump()).toEqual({ ...kept, c: { ...c, deleted_at: expect.any(String), merged_into: "d" } });
  });

  test("add up over calls, and one that is removed is applied, even after an apply", async () => {
    const { plan, live } = await given(copies("a", "b", "c", "d"));
    const planned = await plan();
    await exclude(planned, { add: ["a", "c"] });
    expect((await exclude(planned, { add: ["a", "b"], remove: ["c"] })).body).toEqual({ excluded: 2 });
    await apply(planned);
    expect(await live()).toEqual(["a", "b", "d"]);
    await exclude(planned, { remove: ["b", "c"] });
    expect(await fates(await apply(planned))).toEqual({ b: "exact applied" });
    expect(await live()).toEqual(["a", "d"]);
  });

  test("belong to one plan", async () => {
    const { plan } = await given(copies("a", "b"));
    const [one, other] = [await plan(), await plan()];
    await exclude(one, { add: ["a"] });
    expect(await fates(await apply(other))).toEqual({ a: "exact applied" });
  });

  test("are refused whole for an edge that is not in the plan, or in both lists, and for a run with no plan", async () => {
    const { plan } = await given(copies("a", "b"));
    const planned = await plan();
    const codeOf = async (run, json) => (await exclude(run, json)).body.code;
    expect(await codeOf(planned, { add: ["a", "b"] })).toBe("unknown_edge_ids");
    expect(await codeOf(planned, { add: ["a"], remove: ["a"] })).toBe("invalid_input");
    expect(await codeOf({ id: randomUUID() }, { add: ["a"] })).toBe("not_found");
    expect(await excludedIn(planned)).toEqual([]);
    expect(await codeOf(await apply(planned), { add: ["a"] })).toBe("not_applicable");
  });

  test("are refused while an apply is under way, which would not see them", async () => {
    const { project, plan } = await given(copies("a", "b"));
    const planned = await plan();
    const applying = await service.sql.begin(async (tx) => {
      await tx`select from compactor.edges where project = ${project} for update`;
      const started = await client.startApply(planned.id);
      expect((await exclude(planned, { add: ["a"] })).body.code).toBe("compaction_in_progress");
      return started;
    });
    await client.wait(applying);
  });
});
