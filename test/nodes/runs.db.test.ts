import { beforeEach, expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";
import { ndjson } from "../support/command.ts";
import { liveIds } from "../support/edges.ts";
import { edge, endsIn, FULL, firm, firmNames, knowing } from "./memory.ts";

const { service, client, call, given: givenEdges, changes, apply, undo, exclude, fates } = await serveProjects();
const { claude, sql } = service;

beforeEach(async () => {
  claude.judgeNodes = knowing(firmNames);
  claude.requests.length = 0;
  await sql`truncate compactor.verdicts`;
});

async function given(edges) {
  const memory = await givenEdges(edges);
  const { project } = memory;
  return {
    ...memory,
    ends: async () => endsIn(await memory.dump()),
    async merge(input = {}) {
      const run = await client.mergeNodes({ project, ...input });
      expect(run).toMatchObject({ kind: "nodes", status: "succeeded", error: null });
      return run;
    },
    say: (keep_id, verdict, drop_id) => client.decide(project, { subject: "nodes", keep_id, drop_id, verdict }),
    reviews: () => client.reviews(project).all(),
  };
}

const merged = {
  a: `${FULL} → Armonk`,
  b: `${FULL} → mainframes`,
  c: `${FULL} → mainframes`,
  d: `Ada → ${FULL}`,
  e: `${FULL} → ${FULL}`,
  f: "Ada → Graz",
};

test("a merge moves edges to the fuller name, rewrites nothing else, and is undone exactly", async () => {
  const memory = await given(firm);
  const before = await memory.dump();
  const run = await memory.merge();
  expect(run.details).toMatchObject({ nodes_merged: 2, nodes_scanned: 7, llm_calls: 1, skipped: 0 });
  expect(await memory.ends()).toEqual(merged);
  const rest = (dump) => Object.values<object>(dump).map((row) => ({ ...row, source: null, target: null }));
  expect(rest(await memory.dump())).toEqual(rest(before));
  expect((await changes(run)).find(({ edge_id }) => edge_id === "I.B.M.")).toMatchObject({
    stage: "node",
    state: "applied",
    survivor_id: FULL,
    decided_by: "claude",
    reason: "The stand-in says same.",
    node: { name: "I.B.M.", facts: ["It makes mainframes."] },
    surviving_node: { name: FULL, facts: expect.arrayContaining([`${FULL} is based in Armonk.`]) },
  });
  const found = await client.projectChanges(memory.project, { q: "i.b.m." }).all();
  expect(found).toMatchObject([{ run_kind: "nodes", node: { name: "I.B.M." } }]);
  expect(await client.audit(run.result.audit_id)).toMatchObject({ kind: "nodes", nodes_merged: 2 });

  expect((await undo(run)).details).toMatchObject({ nodes_merged: 2, skipped: 0 });
  expect(await memory.dump()).toEqual(before);
  expect((await memory.merge()).details).toMatchObject({ nodes_merged: 2, llm_calls: 0, cached_verdicts: 3 });
});

test("an estimate asks nothing, a plan changes nothing, and an apply honours exclusions", async () => {
  const memory = await given(firm);
  const before = await memory.dump();
  const estimate = await memory.merge({ max_llm_calls: 0 });
  expect(estimate.details).toMatchObject({ nodes_merged: 0, estimate: { pairs: 3, requests: 1 } });
  expect(claude.requests).toEqual([]);

  const plan = await memory.merge({ dry_run: true });
  expect(plan.details.nodes_merged).toBe(2);
  expect(await memory.dump()).toEqual(before);
  await exclude(plan, { add: ["I.B.M."] });
  const applied = await apply(plan);
  expect(await fates(applied)).toEqual({ IBM: "node applied", "I.B.M.": "excluded" });
  expect(await memory.ends()).toEqual({ ...merged, c: "I.B.M. → mainframes" });
  await undo(applied);
  expect(await memory.dump()).toEqual(before);
});

test("a plan over max_changes waits for a person, and only its apply has anything to undo", async () => {
  const memory = await given(firm);
  const before = await memory.dump();
  const refused = await client.mergeNodes({ project: memory.project, max_changes: 1 });
  expect(refused.error).toMatchObject({ code: "too_many_changes" });
  expect(await memory.dump()).toEqual(before);
  const applied = await apply(refused);
  expect((await undo(refused)).details.nodes_merged).toBe(0);
  expect(await memory.ends()).toEqual(merged);
  await undo(applied);
  expect(await memory.dump()).toEqual(before);
});

test("undos wait for the later run that built on them, and name it", async () => {
  const memory = await given([edge("old: IBM | sells | cloud"), edge("new: IBM | sells | cloud"), ...firm]);
  const before = await memory.dump();
  const first = await memory.run();
  const nodes = await memory.merge();
  const last = await memory.run();
  expect(liveIds(await memory.dump())).toEqual(["a", "c", "d", "e", "f", "new"]);

  const blocked = (run) => ({ state: "skipped", reason: "later_change", blocked_by: run.id });
  expect(await changes(await undo(first))).toMatchObject([blocked(nodes)]);
  const early = await undo(nodes);
  expect(await changes(early)).toMatchObject([blocked(last), blocked(last)]);
  expect(early.warnings).toContainEqual({ code: "later_change", message: expect.stringContaining(last.id) });

  for (const run of [last, nodes, first]) expect((await undo(run)).details.skipped).toBe(0);
  expect(await memory.dump()).toEqual(before);
});

test("undoing one merge moves back just its edges, and keeps the two apart", async () => {
  const memory = await given(firm);
  const run = await memory.merge();
  await memory.add([edge(`g: ${FULL} | bought | Red Hat`)]);
  await memory.edit("d", { target: "Acme" });
  const undone = await undo(run, { edge_ids: ["IBM"] });
  const after = { ...merged, b: "IBM → mainframes", d: "Ada → Acme", e: `IBM → ${FULL}`, g: `${FULL} → Red Hat` };
  expect(await memory.ends()).toEqual(after);
  expect(undone.warnings).toMatchObject([{ code: "edges_not_moved_back" }]);
  expect(await memory.decisions()).toMatchObject([{ subject: "nodes", verdict: "different", node: { name: "IBM" } }]);
  expect((await memory.merge()).details).toMatchObject({ nodes_merged: 0, set_aside: 1 });
});

test("one user's node is not another's, when planned or when applied", async () => {
  claude.judgeNodes = () => "same";
  const of = (user_id) => ({ attributes: { user_id } });
  const memory = await given([
    edge("a: Mum | lives in | Graz", of("ada")),
    edge("b: mum | likes | tea", of("bob")),
    edge("c: Dad | lives in | Linz", of("ada")),
    edge("d: dad | likes | jazz", of("ada")),
  ]);
  const plan = await memory.merge({ dry_run: true });
  expect(await fates(plan)).toEqual({ dad: "node planned" });
  await memory.add([edge("e: Dad | plays | chess", of("bob"))]);
  expect(await fates(await apply(plan))).toEqual({ dad: "owners_differ" });
  expect((await memory.merge()).warnings).toMatchObject([{ code: "nodes_of_several_owners" }]);
  expect((await memory.say("Mum", "same", "mum")).warnings).toMatchObject([{ code: "owners_differ" }]);
  expect((await memory.merge()).details.nodes_merged).toBe(0);
});

test("a name between two things, and an unsure pair, wait for a person", async () => {
  const smiths = knowing(["Smith", "John Smith"], ["Smith", "Mary Smith"]);
  claude.judgeNodes = (keep, drop) => (drop.name === "Bob" ? "unsure" : smiths(keep, drop));
  const memory = await given(
    ["Smith", "John Smith", "Mary Smith", "Bob", "Bob Dylan"].map((name, at) => edge(`${at}: ${name} | has | ${at}`)),
  );
  expect((await memory.merge()).details.nodes_merged).toBe(0);
  const open = async () =>
    (await memory.reviews()).map((each) => `${each.node.name}, ${each.surviving_node.name}: ${each.reason}`).sort();
  expect(await open()).toEqual([
    "Bob, Bob Dylan: unsure",
    "Smith, John Smith: ambiguous",
    "Smith, Mary Smith: ambiguous",
  ]);
  expect(await client.reviews(memory.project, { subject: "edges" }).all()).toEqual([]);

  await memory.say("Bob Dylan", "different", "Bob");
  const decision = await memory.say("Mary Smith", "same", "Smith");
  const plan = await memory.merge({ dry_run: true });
  expect(await changes(plan)).toMatchObject([{ edge_id: "Smith", survivor_id: "Mary Smith", decided_by: "person" }]);
  await memory.withdraw(decision);
  expect(await fates(await apply(plan))).toEqual({ Smith: "decision_changed" });
  await memory.say("Mary Smith", "same", "Smith");
  await memory.merge();
  expect(await memory.ends()).toMatchObject({ 0: "Mary Smith → 0", 3: "Bob → 3" });
  expect(await open()).toEqual([]);
});

test("a decision must name live nodes, and a verdict of its subject", async () => {
  const { project } = await given(firm);
  const status = async (json) => (await call(`POST /projects/${project}/reviews`, { json })).status;
  expect(await status({ subject: "nodes", keep_id: "IBM", drop_id: "HAL", verdict: "same" })).toBe(404);
  expect(await status({ subject: "nodes", keep_id: "IBM", drop_id: "Ada", verdict: "duplicate" })).toBe(400);
  expect(await status({ keep_id: "a", drop_id: "b", verdict: "same" })).toBe(400);
  expect((await call("POST /compactions/nodes", { json: { project, tier: 1 } })).status).toBe(400);
});

test("people's decisions on edges follow them, there and back", async () => {
  const memory = await given(firm);
  await memory.decide("c", "distinct", "b");
  const run = await memory.merge();
  expect((await memory.run()).result.exact_deduped).toBe(0);
  const standing = [{ keep: { id: "c" }, drop: { id: "b" } }];
  expect(await memory.decisions()).toMatchObject(standing);
  await undo(run);
  expect(await memory.decisions()).toMatchObject(standing);
});

test("an import that brings a merged name back warns", async () => {
  const memory = await given(firm);
  await memory.merge();
  const load = async (line) => (await client.importEdges(memory.project, ndjson(edge(line)))).warnings;
  expect(await load("g: Ada | likes | tea")).toEqual([]);
  expect(await load("h: Ada | left | IBM")).toEqual([
    { code: "merged_node_returned", message: expect.stringContaining('"IBM"') },
  ]);
});

test("no edge is lost that a writer adds to a dropped node meanwhile", async () => {
  const memory = await given(firm);
  const plan = await memory.merge({ dry_run: true });
  await memory.add([edge("early: IBM | bought | Red Hat")]);
  const applied = await sql.begin(async (writer) => {
    await writer`insert into compactor.edges (project, id, source, target) values (${memory.project}, 'late', 'IBM', 'Lotus')`;
    return apply(plan);
  });
  expect(await memory.ends()).toEqual({ ...merged, early: `${FULL} → Red Hat`, late: "IBM → Lotus" });
  const next = await memory.merge();
  expect(await memory.ends()).toMatchObject({ late: `${FULL} → Lotus` });
  for (const run of [next, applied]) await undo(run);
  expect(await memory.ends()).toMatchObject({ b: "IBM → mainframes", early: "IBM → Red Hat", late: "IBM → Lotus" });
});

test("a node merges whole or not at all, while a writer holds one of its edges", async () => {
  const memory = await given(firm);
  const run = await sql.begin(async (writer) => {
    await writer`select from compactor.edges where project = ${memory.project} and id = 'd' for update`;
    return memory.merge();
  });
  expect(await fates(run)).toEqual({ IBM: "busy", "I.B.M.": "node applied" });
  expect(await memory.ends()).toMatchObject({ b: "IBM → mainframes", d: "Ada → IBM" });
});
