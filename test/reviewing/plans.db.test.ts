import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { dumpEdges, liveIds } from "../support/edges.ts";
import { CHAIN, MIXED } from "./edges.ts";
import { useService } from "./service.ts";

const started = useService();
const OPTIONS = { tier: 2, ignore_fields: ["user_id"] };

async function plan(edges = MIXED) {
  const { client } = started.api;
  const project = await started.projectOf(edges);
  const again = (options = {}) => client.compact({ project, dry_run: true, ...OPTIONS, ...options });
  const { id } = await again();
  const ids = async (filter, run = id) => (await client.changes(run, filter).all()).map(({ edge_id }) => edge_id);
  const live = async () => liveIds(await dumpEdges(started.service.sql, project));
  return { client, project, id, ids, again, live };
}

test("flags each change, shows the ignored fields that differ, and the last survivor of a chain", async () => {
  const { client, id } = await plan();
  const changes = Object.fromEntries((await client.changes(id).all()).map((change) => [change.edge_id, change]));
  expect(Object.fromEntries(Object.entries(changes).map(([edge, { flags }]) => [edge, flags]))).toEqual({
    copy: ["chain"],
    "user-1": ["fields_differ"],
    ended: [],
    tomato: ["nodes_differ", "loses_words"],
    sings: [],
    cat: [],
  });
  expect(changes["user-1"].differences).toEqual([{ name: "user_id", edge: '"r1"', survivor: '"r2"' }]);
  expect(changes.copy).toMatchObject({
    survivor_id: "cat",
    survivor_change: { stage: "semantic", survivor_id: "has-cat" },
    last_survivor: { id: "has-cat", fact: "Bo has a cat." },
  });

  await client.changeExclusions(id, { add: ["cat"] });
  const [copy] = await client.changes(id, { edge_id: "copy" }).all();
  expect([copy.flags, copy.last_survivor]).toEqual([[], undefined]);
});

test("the values of differing fields go when the undo window closes", async () => {
  const { client, id } = await plan();
  await started.service.sql`update compactor.runs set undoable_until = now() where id = ${id}`;
  expect(await client.changes(id, { flag: "fields_differ" }).all()).toMatchObject([{ differences: [] }]);
});

test("lists the riskiest first, in pages of any size, each with the total", async () => {
  const { client, id, ids } = await plan();
  const byRisk = ["tomato", "cat", "sings", "user-1", "copy", "ended"];
  for (const limit of [1, 2, 4, 5, 100]) expect(await ids({ order: "risk", limit })).toEqual(byRisk);
  const listing = client.changes(id, { order: "risk", limit: 4 });
  const first = await listing.page();
  expect([first.total, (await listing.page(first.next_cursor)).total]).toEqual([6, 6]);
  const exported = await text(await client.exportChanges(id, "ndjson", { order: "risk" }));
  expect(
    exported
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).edge_id),
  ).toEqual(byRisk);
});

test("a filter lists, counts, excludes and puts back the same changes", async () => {
  const { client, id, ids } = await plan();
  for (const [filter, wanted] of [
    [{ flag: "loses_words" }, ["tomato"]],
    [{ flag: "chain" }, ["copy"]],
    [{ max_similarity: 0.975 }, ["sings", "tomato"]],
    [{ q: "cat bo" }, ["cat", "copy"]],
    [{ q: '"cat bo"' }, []],
    [{ q: "“HAS a cat”" }, ["cat"]],
    [{ q: "cat", stage: "exact" }, ["copy"]],
  ]) {
    expect((await ids(filter)).sort()).toEqual(wanted);
    expect((await client.changes(id, { ...filter, limit: 1 }).page()).total).toBe(wanted.length);
    expect(await client.changeExclusions(id, { add_matching: filter })).toEqual({ excluded: wanted.length });
    expect((await ids({ excluded: true })).sort()).toEqual(wanted);
    expect(await client.changeExclusions(id, { remove_matching: filter })).toEqual({ excluded: 0 });
  }
});

test("an apply that expects another number of changes is refused, and changes nothing", async () => {
  const { client, id, live } = await plan();
  await client.changeExclusions(id, { add: ["tomato"] });
  await expect(client.startApply(id, { expected_changes: 6 })).rejects.toMatchObject({
    status: 409,
    code: "plan_changed",
  });
  expect(await live()).toHaveLength(MIXED.length);
  await client.wait(await client.startApply(id, { expected_changes: 4, exclude_edge_ids: ["sings"] }));
  expect(await live()).toHaveLength(MIXED.length - 4);
});

test("a new dry run starts with the last choice on each edge, also past a plan that lacked it", async () => {
  const { client, id, ids, again } = await plan();
  await client.changeExclusions(id, { add: ["tomato", "ended"] });
  const ofTier1 = await again({ tier: 1 });
  expect(await ids({ excluded: true }, ofTier1.id)).toEqual(["ended"]);
  await client.changeExclusions(ofTier1.id, { remove: ["ended"] });
  const last = await again();
  expect(await ids({ excluded: true }, last.id)).toEqual(["tomato"]);
  expect(last.warnings).toContainEqual({ code: "exclusions_carried_over", message: expect.stringContaining(": 1.") });
});

test("an exclusion can be made a decision, which a real run keeps to", async () => {
  const { client, project, id, again, live } = await plan();
  const stored = await client.changeExclusions(id, {
    add: ["ended"],
    add_matching: { flag: "loses_words" },
    keep_apart: true,
  });
  expect(stored).toEqual({ excluded: 2, decided: 1 });
  expect(await client.decisions(project).all()).toMatchObject([
    { keep_id: "lettuce", drop_id: "tomato", verdict: "distinct" },
  ]);
  await again({ dry_run: false });
  expect(await live()).toContain("tomato");
  await expect(client.changeExclusions(id, { keep_apart: true })).rejects.toMatchObject({
    problem: { field: "keep_apart" },
  });
});

test("an excluded copy is kept apart from its whole chain, and the apply makes as many changes as are left", async () => {
  const { client, id, again, live } = await plan(CHAIN);
  expect(await client.changeExclusions(id, { add: ["copy"], keep_apart: true })).toEqual({ excluded: 2, decided: 2 });
  await client.wait(await client.startApply(id, { expected_changes: 0 }));
  await again({ dry_run: false });
  expect(await live()).toEqual(["cat", "copy", "has-cat"]);
});

test("a restored edge is kept apart from its whole chain", async () => {
  const { client, again, live } = await plan(CHAIN);
  const run = await again({ dry_run: false });
  await client.wait(await client.startUndo(run.id, { edge_ids: ["copy"], keep_apart: true }));
  await again({ dry_run: false });
  expect(await live()).toEqual(["copy", "has-cat"]);
});

test("a copy that was kept apart stays out of a chain that forms later", async () => {
  const { client, project, again, live } = await plan(CHAIN);
  await client.decide(project, { keep_id: "cat", drop_id: "copy", verdict: "distinct" });
  await again({ dry_run: false });
  expect(await live()).toEqual(["copy", "has-cat"]);
});
