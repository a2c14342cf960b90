import { expect, onTestFinished } from "vitest";
import { firm } from "../../nodes/memory.ts";
import { pair } from "../../reviewing/edges.ts";
import { dumpEdges } from "../../support/edges.ts";
import { newProject } from "../../support/service.ts";
import { api, guardedBy, open, projectInConflict, projectOf, scheduleOf, service, test } from "../site.ts";

const COPIES = [{ id: "a" }, { id: "b" }, { id: "c" }];

const rewording = () => pair(0, 0.99, { id: "old", fact: "Bo owns a cat." }, { id: "new", fact: "Bo has a cat." });

/** The first page, for a key that has just these projects. */
async function openFor(projects, options = {}) {
  const { url, keys } = await guardedBy({ operator: { access: "write", projects } });
  const tab = await open("/", { url, expects: [401], ...options });
  await tab.field("API key").fill(keys.operator);
  await tab.press("Continue");
  return tab;
}

test("surveys all projects, goes from the estimate to the plans, applies them and takes that back", async () => {
  const projects = [await projectOf(COPIES), await projectOf([...COPIES.slice(1), ...rewording()])];
  const stored = () => Promise.all(projects.map((project) => dumpEdges(service.sql, project)));
  const before = await stored();
  const { dialog, press, follow, confirm, shows, expectAccessible } = await openFor(projects);

  await press("Survey all projects…");
  await dialog.getByLabel("Tier 2").check();
  await dialog.getByLabel("Estimate only").check();
  await expectAccessible();
  await confirm("Start");
  await shows(/Survey Succeeded .* Edges planned to go 3 43% of 7 .* up to 1 pair in 1 request/);
  await press("Run it with Claude…");
  await shows("That is about $", dialog);
  await confirm("Start");
  await shows(/Succeeded .* Edges planned to go 4 .* Cost \$0\.0\d+ for 1 request to Claude 2 done/);
  await expectAccessible();
  expect(await stored()).toEqual(before);

  await press("Apply all plans…");
  await shows(/Apply up to 4 changes\?.* merge 3 exact copies merge 1 rewording/, dialog);
  await confirm("Apply");
  await shows(/Apply of a sweep Succeeded .* Edges removed 4/);
  await press("Undo this sweep…");
  await confirm("Undo");
  await shows(/Undo of a sweep Succeeded .* Edges restored 4/);
  expect(await stored()).toEqual(before);
  await follow("The sweep that it undoes");
  await shows(/Undo of a sweep on .* 4 edges restored in 2 projects/);
});

test("the first page says what the last sweep did, and leads to the projects that need a person", async () => {
  const name = newProject();
  const tooLarge = await projectOf(COPIES, `${name}-failed`);
  const unjudged = await projectOf(rewording(), `${name}-short`);
  const fine = await projectOf(COPIES.slice(1), `${name}-a-fine-one`);
  const disputed = await projectInConflict(1);
  const projects = [tooLarge, unjudged, fine, disputed];
  const input = { tier: 2, max_changes: 1 };
  await api.client.waitForSweep(await api.client.startSweep({ projects, input, max_total_llm_calls: 0 }));
  const { page, field, follow, shows, expectAccessible } = await open(`/?q=${name}`);
  const listed = expect.poll(() => page.getByRole("rowheader").allInnerTexts());

  await shows(/Ended with failures .* Edges removed 1 .* Cost \$0\.00 .* 1 failed 1 cut short 2 done 1 to review/);
  await expectAccessible();
  await field("Order").selectOption("In need of attention first");
  await listed.toEqual([tooLarge, unjudged, fine]);
  await field("State").selectOption("Cut short");
  await listed.toEqual([unjudged]);
  await shows("Cut short", page.getByRole("table"));

  await follow("1 failed");
  await listed.toEqual([tooLarge]);
  await shows("so nothing was changed");
  await field("Outcome").selectOption("To review");
  await listed.toEqual([disputed]);
  await page.getByRole("table").getByRole("link", { name: "1 to review" }).click();
  await shows("Pair 1 of 1");
});

test("the list shows a failed merge of nodes even after a later run succeeded", async () => {
  const project = await projectOf(firm);
  service.claude.next("unauthorized");
  await api.client.mergeNodes({ project });
  await api.client.compact({ project });
  await (await open(`/?q=${project}&state=failed`)).shows(/Compaction .* Merge of nodes .* Failed/);
});

test("shows how far a sweep has come, and stops it", async () => {
  const projects = [await projectOf(COPIES), await projectOf(rewording())];
  onTestFinished(service.claude.hold());
  const { id } = await api.client.startSweep({ projects, input: { tier: 2 } });
  const { press, confirm, shows } = await open(`/sweeps/${id}`);
  await shows(/1 of 2 projects .* 1 running 1 done/);
  await press("Stop…");
  await confirm("Stop");
  await shows(/Cancelled .* Edges removed 2 .* 1 cancelled 1 done .* Undo this sweep…/);
});

test("pauses, resumes and fires a schedule", async () => {
  await scheduleOf("by-hand", { projects: [await projectOf(COPIES)] });
  const { dialog, press, follow, confirm, shows } = await open("/schedules");
  await press("Pause by-hand");
  await shows("Paused");
  await press("Resume by-hand");
  await expect.poll(async () => (await api.client.schedule("by-hand")).paused).toBe(false);
  await press("Fire by-hand");
  await shows("it will change nothing, but plan this", dialog);
  await confirm("Fire");
  await shows(/Survey Succeeded .*Schedule by-hand.* Edges planned to go 2/);
  await follow("Schedule by-hand");
  await follow("See the report");
  await shows("Edges planned to go 2");
});
