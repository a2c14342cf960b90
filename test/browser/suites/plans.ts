import { expect } from "vitest";
import { dumpEdges, insertEdges, liveIds } from "../../support/edges.ts";
import { newProject } from "../../support/service.ts";
import { alike, api, open, projectOf, service, test } from "../site.ts";

test("keeps a plan's page and filter in the address, and what was unticked across them", async () => {
  const project = newProject();
  const copies = Array.from({ length: 60 }, (_, n) => ({ id: `copy-${n}` }));
  await insertEdges(service.sql, project, [...copies, { id: "ended", fact: "Gone.", t_invalid: -90 }]);
  const run = await api.client.compact({ project, dry_run: true });
  const { page, follow, shows } = await open(`/runs/${run.id}`);
  const listed = expect.poll(() => page.getByRole("article").count());

  await listed.toBe(50);
  await page.getByRole("checkbox").first().uncheck();
  await follow("Next");
  await listed.toBe(10);
  await page.getByLabel("Stage").selectOption("Ended long ago");
  await listed.toBe(1);
  await page.getByRole("checkbox").uncheck();
  await page.goBack();
  await listed.toBe(10);
  await follow("Previous");
  await listed.toBe(50);
  await shows("Apply 58 changes");
});

test("offers the plan of a run that was too large, until its undo window closes", async () => {
  const project = newProject();
  await insertEdges(service.sql, project, [{ id: "a" }, { id: "b" }, { id: "c" }]);
  const run = await api.client.compact({ project, max_changes: 1 });
  const { page, shows } = await open(`/runs/${run.id}`);
  await shows(/Failed .* nothing was changed.* Apply 2 changes/);

  await service.sql`update compactor.runs set undoable_until = now() where id = ${run.id}`;
  await expect.poll(async () => (await api.client.run(run.id)).undoable_until).not.toBe(run.undoable_until);
  await page.reload();
  await shows(/The time to apply or undo this run ended .* Its text is no longer kept/);
  expect(await page.getByRole("button").allInnerTexts()).toEqual(["Plan again…", "Download…", "Search"]);
});

test("stores what is unticked with the plan, so that an apply from another tab leaves it", async () => {
  const project = await projectOf([{ id: "a" }, { id: "b" }, { id: "c" }, { id: "d" }]);
  const run = await api.client.compact({ project, dry_run: true });
  const [one, other] = await Promise.all([open(`/runs/${run.id}`), open(`/runs/${run.id}`)]);
  await other.shows("Apply 3 changes");

  await one.page.getByRole("checkbox", { name: "drop b" }).uncheck();
  await one.press("Tick all…");
  await one.confirm("Tick all");
  await one.shows("Untick what should stay");
  await one.page.getByRole("checkbox", { name: "drop a" }).uncheck();
  await one.follow("1 unticked.");
  await expect.poll(() => one.page.getByRole("article").count()).toBe(1);

  await other.press(/^Apply \d changes/);
  await other.shows("Apply 2 changes?", other.dialog);
  await other.confirm("Apply");
  await other.shows("Edges removed 2");
  expect(liveIds(await dumpEdges(service.sql, project))).toEqual(["a", "d"]);
});

test("says so when an untick was not stored, and ticks the box again", async () => {
  const run = await api.client.compact({ project: await projectOf([{ id: "a" }, { id: "b" }]), dry_run: true });
  const { page, shows } = await open(`/runs/${run.id}`, { expects: ["ERR_FAILED"] });
  await page.route("**/exclusions", (route) => route.abort());
  await page.getByRole("checkbox").click();
  await shows("Your last tick or untick was not stored");
  await expect.poll(() => page.getByRole("checkbox").isChecked()).toBe(true);
});

test("names the fields that kept edges apart or differ, and plans again with them", async () => {
  const said = (id, run_id, locale) => ({ id, attributes: { run_id, locale } });
  const project = await projectOf([said("a", "monday", "de"), said("b", "friday", "de"), said("c", "friday", "pt")]);
  const run = await api.client.compact({ project, dry_run: true, ignore_fields: ["locale"] });
  const { press, confirm, shows, field } = await open(`/runs/${run.id}`);
  await shows(/run_id.*ignore_fields.*differ in a field: locale \(1 merge\).*match_also/);

  await press("Plan with them apart…");
  await field("Fields that need not agree").fill(" run_id ");
  await confirm("Start");
  await shows("differ in a field: run_id (1 merge)");
  const [again] = await api.client.runs({ project }).all();
  expect(again.input).toMatchObject({ match_also: ["locale"], ignore_fields: ["run_id"] });
});

test("keeps events and differing fields apart by default, until both rules are turned off", async () => {
  const visit = (id, month, amount) => ({
    id,
    fact: "Ada paid.",
    t_valid: `2024-${month}-01T00:00:00Z`,
    attributes: { amount },
  });
  const project = await projectOf([visit("a", "01", 5), visit("b", "02", 7), visit("c", "03", 7)]);
  const { page, dialog, field, press, follow, confirm, shows } = await open(`/projects/${project}`);
  await press("Start a dry run…");
  await confirm("Start");
  await shows("Edges that would go 0");
  await follow("Kept pairs");
  await shows("They may be two events", page.getByRole("article"));
  await follow("Details");
  await shows("Kept as separate events 1");

  await press("Plan again…");
  await dialog.getByLabel("Keep events apart").uncheck();
  await field("Fields that must agree").selectOption("None");
  await confirm("Start");
  await shows("Edges that would go 2");
  const [{ input }] = await api.client.runs({ project }).all();
  expect(input).toMatchObject({ keep_events: false, ignore_fields: "all" });
});

test("calls no survivor kept that the same run drops, and counts live edges apart from deleted ones", async () => {
  const [older, newer] = alike(0, { b: "Bo owns a cat." }, { c: "Bo has a cat." });
  const project = await projectOf([{ ...older, id: "a" }, older, newer, { id: "gone", deleted_at: -1 }]);
  const run = await api.client.compact({ project, tier: 2, dry_run: true });
  const { page, shows } = await open(`/runs/${run.id}`);
  const card = page.getByRole("article", { name: "Change of a" });
  await shows("of 3 live and 1 soft-deleted");
  await shows(/To be kept c Bo has a cat.* By way of b/, card);
  await page.getByRole("checkbox", { name: "drop b" }).uncheck();
  await shows("To be kept b", card);
});

test("an undone run reads as undone, on its page, on its plan's and in the list", async () => {
  const project = await projectOf([{ id: "a" }, { id: "b" }]);
  const plan = await api.client.compact({ project, dry_run: true });
  const applied = await api.client.wait(await api.client.startApply(plan.id));
  await api.client.wait(await api.client.startUndo(applied.id));
  const { follow, shows } = await open(`/runs/${applied.id}`);
  await shows(/Edges still removed 0 .* merged, then undone .* has since been undone/);
  await follow("The plan that it applies");
  await shows(/Edges planned to go 1 .* has since been undone/);
  await follow(project);
  await shows(/1 edge removed undone .* 1 edge planned to go 1 applied, then undone/);
});
