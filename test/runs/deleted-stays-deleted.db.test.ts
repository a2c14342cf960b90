import { expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";
import { edge } from "../nodes/memory.ts";
import { daysFromNow, insertEdges } from "../support/edges.ts";

const { service, client, call, given, apply, undo, fates } = await serveProjects();
const { sql } = service;
const empty = (project) => sql`delete from compactor.edges where project = ${project}`;
const ended = { id: "old", fact: "Ada lived in Graz.", t_invalid: -40 };

test.for([
  ["noted what it left", () => {}],
  [
    "did not, as in 0.1.0",
    ({ id }) => sql`update compactor.runs set details = details - 'left_live_edges' where id = ${id}`,
  ],
])("undo tells who emptied a project, after a run that %s", async ([, age]) => {
  const byOwner = await given([ended, { id: "new" }]);
  const byRun = await given([ended]);
  const runs = [await apply(await byOwner.plan()), await apply(await byRun.plan())];
  for (const run of runs) await age(run);
  await byOwner.edit("new", { deleted_at: daysFromNow(0) });
  expect(await fates(await undo(runs[0]))).toEqual({ old: "project_emptied" });
  expect(await fates(await undo(runs[1]))).toEqual({ old: "stale undone" });
});

test("an edge that arrived between the plan and its apply counts as left by the run", async () => {
  const memory = await given([ended]);
  const plan = await memory.plan();
  await memory.add([{ id: "new" }]);
  const run = await apply(plan);
  await empty(memory.project);
  expect(await fates(await undo(run))).toEqual({ old: "project_emptied" });
});

test("a correction anywhere along the chain of survivors keeps the copy away", async () => {
  const memory = await given([{ id: "a" }, { id: "b" }]);
  const first = await memory.run();
  await memory.add([{ id: "c", created_at: 0 }]);
  await memory.run();
  await memory.edit("c", { fact: "Ada left Acme." });
  expect(await fates(await undo(first))).toEqual({ a: "survivor_changed" });
});

test("force needs edge_ids, and overwrites nothing that the owner wrote", async () => {
  const memory = await given([ended, { id: "a" }, { id: "b" }]);
  const run = await memory.run();
  expect(await call(`POST /compactions/${run.id}/undo`, { json: { force: true } })).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining("edge_ids") },
  });
  await memory.add([{ id: "old", fact: "Something new." }]);
  await memory.edit("a", { deleted_at: daysFromNow(1) });
  const forced = await undo(run, { edge_ids: ["old", "a"], force: true });
  expect(await fates(forced)).toEqual({ old: "id_taken", a: "edge_changed" });
});

test("force frees a merge of nodes that waited behind an ended survivor", async () => {
  const fact = "She works there.";
  const memory = await given([
    edge("a: Ada | works at | Acme", { fact }),
    edge("b: Ada | works at | Acme Corp", { fact }),
  ]);
  const { project } = memory;
  await client.decide(project, { subject: "nodes", keep_id: "Acme Corp", drop_id: "Acme", verdict: "same" });
  const nodes = await client.mergeNodes({ project });
  const run = await memory.run();
  await memory.edit("b", { t_invalid: daysFromNow(-1) });
  expect(await fates(await undo(run))).toEqual({ a: "survivor_ended" });
  expect(await fates(await undo(nodes))).toEqual({ Acme: "later_change" });

  await undo(run, { edge_ids: ["a"], force: true });
  expect(await fates(await undo(nodes))).toEqual({ Acme: "node undone" });
  expect((await memory.dump()).a).toMatchObject({ target: "Acme", deleted_at: null, t_invalid: null });
});

test("a project is listed, once and in its place, while a run holds its words", async () => {
  const names = ["a", "b", "c", "d", "e", "f"].map((letter) => `listed-${letter}`);
  for (const project of names) {
    await insertEdges(sql, project, project === "listed-d" ? [{ id: "1" }] : [{ id: "1" }, { id: "2" }]);
    await client.compact({ project });
  }
  for (const letter of "acdf") await empty(`listed-${letter}`);
  const listed = async (filter) =>
    (await client.projects(filter).all()).flatMap(({ project }) => project.match(/^listed-(.)$/)?.[1] ?? []).join("");
  for (const filter of [{}, { limit: 1 }, { limit: 2, q: "LISTED" }]) expect(await listed(filter)).toBe("abcef");

  await call("DELETE /projects/listed-c?confirm=listed-c");
  await sql`update compactor.runs set holds_content = false where project in ('listed-a', 'listed-b')`;
  expect(await listed({})).toBe("bef");
});
