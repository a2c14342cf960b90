// A page tells what happened, apart from what is true today.
import { expect } from "vitest";
import { firm, firmNames, knowing } from "../../nodes/memory.ts";
import { CHAIN } from "../../reviewing/edges.ts";
import { insertEdges } from "../../support/edges.ts";
import { api, open, projectInConflict, projectOf, service, test } from "../site.ts";

test("an edge's timeline has a plan, an erasure and a restoration, and ends with the live edge", async () => {
  const project = await projectOf([{ id: "old", t_invalid: -90 }]);
  const plan = await api.client.compact({ project, dry_run: true });
  const applied = await api.client.wait(await api.client.startApply(plan.id));
  const { shows, revisit } = await open(`/projects/${project}/edges/old`, { expects: [404] });
  await shows(
    /Dry run .* Since applied Was to be erased old .* Apply .* Erased old .* Now No live edge holds this fact/,
  );
  await api.client.wait(await api.client.startUndo(applied.id));
  await revisit();
  await shows(/Was to be erased old .* Since undone Erased old .* Undo .* Restored old .* Now Stored, as ended old/);
});

test("a merged fact is followed past its purge, to its survivor's erasure, and back after an import", async () => {
  const project = await projectOf(CHAIN);
  await api.client.compact({ project, tier: 2 });
  await service.sql`update compactor.edges set deleted_at = deleted_at - interval '9 days' where project = ${project}`;
  await service.sql`update compactor.changes set applied_at = applied_at - interval '9 days'
    where run in (select number from compactor.runs where project = ${project})`;
  await api.client.compact({ project, purge_after_days: 1 });
  const { shows, revisit } = await open(`/projects/${project}/edges/copy`, { expects: [404] });
  await shows(/Merged into has-cat Bo has a cat\..* erases only the stored copy\. Now Lives on in has-cat/);

  await service.sql`update compactor.edges set t_invalid = '2020-01-01' where project = ${project}`;
  await api.client.compact({ project });
  await revisit();
  await shows("No live edge holds this fact. It was last in has-cat");
  await insertEdges(service.sql, project, [CHAIN[0]]);
  await revisit();
  await shows(/Now Live copy .* It was stored again since/);
});

test("an edge that a merge of nodes moved has that in its timeline, and History finds it", async () => {
  service.claude.judgeNodes = knowing(firmNames);
  const project = await projectOf(firm.map((edge) => ({ ...edge, id: `edge-${edge.id}` })));
  await api.client.mergeNodes({ project });
  const { page, shows } = await open(`/projects/${project}/edges/edge-c`);
  await shows(/Merge of nodes .* Merged I\.B\.M\. .* Took its edges .* Now Live edge-c/);
  await page.goto(`${api.url}/#/projects/${project}/history?q=edge-c`);
  await shows("Merged I.B.M.");
});

test("an undo that was cancelled says that the rest stayed as the run had left it", async () => {
  const project = await projectOf([{ id: "a" }, { id: "b" }]);
  const run = await api.client.compact({ project });
  const lock = await service.sql.reserve();
  await lock`begin`;
  await lock`select from compactor.edges where project = ${project} for update`;
  const undo = await api.client.startUndo(run.id);
  await expect.poll(async () => (await api.client.countChanges(undo.id)).length).toBe(1);
  await api.client.wait(await api.client.cancel(undo.id));
  await lock`rollback`.finally(() => lock.release());
  await (await open(`/runs/${undo.id}`)).shows(/Cancelled .* Not reached Stayed dropped a/);
});

test("an end in the future, or one that is not set, is not called an end", async () => {
  const ends = { future: "2999-01-01T00:00:00Z", past: "2020-01-01T00:00:00Z", unset: "1970-01-01T00:00:00Z" };
  const project = await projectOf(Object.entries(ends).map(([id, t_invalid]) => ({ id, t_invalid })));
  const { shows } = await open(`/projects/${project}/edges`);
  await shows(/Live future .* true until 2999-01-01 Ended past .* ended 2020-01-01 Live unset .* recorded 2025-01-01$/);
});

test("a deleted project's facts leave the review queue of another tab", async () => {
  const project = await projectInConflict(1);
  const { shows, revisit } = await open(`/projects/${project}/review`);
  await shows("Ada does swim.");
  await api.client.forgetProject(project, { confirm: project });
  await revisit();
  await shows("Nothing to review");
});
