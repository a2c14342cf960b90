import { expect, test } from "vitest";
import { firm, firmNames, knowing } from "../nodes/memory.ts";
import { insertEdges } from "../support/edges.ts";
import { CHAIN } from "./edges.ts";
import { useService } from "./service.ts";

const started = useService();

async function historyOf(project, id) {
  const { items, now } = await started.api.client.edgeHistory(project, id).page();
  const steps = items.toReversed().map(({ run_kind, stage, state_then }) => `${run_kind} ${stage} ${state_then}`);
  return { steps, now: now.edge ? now.edge.id : `gone with ${now.edge_id}` };
}

test("a plan, its apply and its undo each keep what they did", async () => {
  const { client } = started.api;
  const project = await started.projectOf([{ id: "old", t_invalid: -90 }]);
  const plan = await client.compact({ project, dry_run: true });
  const applied = await client.wait(await client.startApply(plan.id));
  const steps = ["compact stale planned", "apply stale applied"];
  expect(await historyOf(project, "old")).toEqual({ steps, now: "gone with old" });
  await client.wait(await client.startUndo(applied.id));
  expect(await historyOf(project, "old")).toEqual({ steps: [...steps, "undo stale undone"], now: "old" });
});

test("follows a fact through a chain and a purge, to its survivor's erasure, and back after an import", async () => {
  const { api, service } = started;
  const project = await started.projectOf(CHAIN);
  await api.client.compact({ project, tier: 2 });
  expect((await historyOf(project, "copy")).now).toBe("has-cat");

  await service.sql`update compactor.edges set deleted_at = deleted_at - interval '9 days' where project = ${project}`;
  await service.sql`update compactor.changes set applied_at = applied_at - interval '9 days'
    where run in (select number from compactor.runs where project = ${project})`;
  await api.client.compact({ project, purge_after_days: 1 });
  expect(await historyOf(project, "copy")).toEqual({
    steps: ["compact exact applied", "compact purge applied"],
    now: "has-cat",
  });

  await service.sql`update compactor.edges set t_invalid = '2020-01-01' where project = ${project}`;
  await api.client.compact({ project });
  expect((await historyOf(project, "copy")).now).toBe("gone with has-cat");
  await insertEdges(service.sql, project, [CHAIN[0]]);
  expect((await historyOf(project, "copy")).now).toBe("copy");
});

test("a merge of nodes is in the history of the edges that it moved, and stands in the way of an undo", async () => {
  const { client } = started.api;
  started.service.claude.judgeNodes = knowing(firmNames);
  const project = await started.projectOf(firm);
  const merged = await client.mergeNodes({ project });
  expect(await historyOf(project, "c")).toEqual({ steps: ["nodes node applied"], now: "c" });
  expect((await historyOf(project, "a")).steps).toEqual([]);
  const { fact } = await client.edge(project, "c");
  const found = await client.projectChanges(project, { q: `c "${fact}"` }).all();
  expect(found.map(({ edge_id }) => edge_id)).toContain("I.B.M.");

  await started.service
    .sql`update compactor.edges set t_invalid = '2020-01-01' where project = ${project} and id = 'c'`;
  const later = await client.compact({ project });
  expect(await client.blockers(merged.id)).toEqual([{ compaction_id: later.id, stage: "node", count: 1 }]);
  expect(await client.blockers(merged.id, { edge_id: "IBM" })).toEqual([]);
  for (const run of [later, merged]) await client.wait(await client.startUndo(run.id));
  expect((await historyOf(project, "c")).steps).toEqual([
    "nodes node applied",
    "compact stale applied",
    "undo stale undone",
    "undo node undone",
  ]);
});

test("finds an edge among the changes of a long run, as the dropped one and as a survivor", async () => {
  const { client } = started.api;
  const edges = Array.from({ length: 4400 }, (_, n) => ({ id: `e${n}`, fact: `Fact ${n >> 1}.` }));
  const project = await started.projectOf(edges);
  await client.compact({ project, dry_run: true });
  for (const n of [0, 2222, 4398]) {
    expect((await historyOf(project, `e${n}`)).steps).toEqual(["compact exact planned"]);
    expect(await client.projectChanges(project, { survivor_id: `e${n + 1}` }).all()).toMatchObject([
      { edge_id: `e${n}` },
    ]);
  }
  expect(await client.projectChanges(project, { edge_id: "e1" }).all()).toEqual([]);
  expect(await started.service.sql`select from compactor.change_places limit 1`).toHaveLength(1);
});
