// Reading a long plan, and dialogs and totals that promise what follows.
import { expect } from "vitest";
import { firm, firmNames, knowing } from "../../nodes/memory.ts";
import { MIXED } from "../../reviewing/edges.ts";
import { dumpEdges, liveIds } from "../../support/edges.ts";
import { api, open, projectOf, scheduleOf, service, test } from "../site.ts";

const copies = (count) => Array.from({ length: count }, (_, n) => ({ id: `copy-${String(n).padStart(3, "0")}` }));

async function openPlan(edges, input = {}, options = {}) {
  const project = await projectOf(edges);
  const run = await api.client.compact({ project, dry_run: true, ...input });
  const tab = await open(`/runs/${run.id}`, options);
  const listed = () =>
    tab.page.getByRole("article").evaluateAll((cards) => cards.map((card) => card.ariaLabel.slice(10)));
  return { ...tab, project, run, listed, live: async () => liveIds(await dumpEdges(service.sql, project)) };
}

test("puts the riskiest change first, marks what differs, and unticks all that match for good", async () => {
  const tab = await openPlan(MIXED, { tier: 2, ignore_fields: ["user_id"] });
  const { page, dialog, field, press, confirm, shows, listed, project } = tab;
  const card = (id) => page.getByRole("article", { name: `Change of ${id}`, exact: true });
  await expect.poll(listed).toEqual(["tomato", "cat", "sings", "user-1", "copy", "ended"]);
  await shows("Nodes differ Loses words", card("tomato"));
  expect(await card("tomato").locator(".fact mark").allInnerTexts()).toEqual(["Tomato", "Lettuce"]);
  expect(await card("user-1").locator("dt, dd").allInnerTexts()).toEqual(["user_id", '"r1"', "user_id", '"r2"']);
  await shows(/Chain .* To be kept has-cat Bo has a cat\..* By way of cat/, card("copy"));
  await tab.expectAccessible();

  await field("Words, or a “phrase”").fill('"in a BLT"');
  await press("Search");
  await expect.poll(listed).toEqual(["tomato"]);
  await field("Words, or a “phrase”").fill("");
  await expect.poll(listed).toHaveLength(6);
  await field("Similarity").selectOption("At most 0.93");
  await expect.poll(listed).toEqual(["sings"]);
  await field("Similarity").selectOption("All");
  await field("Flag").selectOption("Loses words");
  await shows("1 change matches.");
  await press("Untick all that match…");
  await shows("Untick 1 change?", dialog);
  await dialog.getByLabel("Keep these pairs apart for good").check();
  await confirm("Untick");
  await shows(/Edges that would go 5 .*; 1 more unticked .* Apply 5 changes/);
  expect(await api.client.decisions(project).all()).toMatchObject([{ drop_id: "tomato", verdict: "distinct" }]);
});

test("keeps the reader's page and place through Back and a reload", async () => {
  const { page, follow, listed } = await openPlan(copies(130));
  await follow("Next");
  await expect.poll(async () => (await listed())[0]).toBe("copy-078");
  const link = page.getByRole("link", { name: "copy-050", exact: true });
  const top = async () => Math.round((await link.boundingBox()).y);
  await link.scrollIntoViewIfNeeded();
  const before = await top();
  await link.click();
  await page.getByRole("heading", { name: "Now" }).waitFor();
  await page.goBack();
  await expect.poll(top).toBe(before);
  await page.reload();
  await expect.poll(top).toBe(before);
  await follow("Previous");
  await expect.poll(async () => (await listed())[0]).toBe("copy-128");
});

test("an apply makes no more changes than its dialog said", async () => {
  const { page, dialog, press, confirm, shows, run, live } = await openPlan(copies(4), {}, { expects: [409] });
  await page.getByRole("checkbox", { name: "drop copy-000" }).uncheck();
  await press("Apply 2 changes…");
  await shows("Apply 2 changes?", dialog);
  const tickElsewhere = () => api.client.changeExclusions(run.id, { remove: ["copy-000"] });
  await page.route("**/apply", (route) => tickElsewhere().then(() => route.continue()), { times: 1 });
  await confirm("Apply");
  await shows(/Apply 3 changes\?.* is now 3, not 2, so nothing was applied/, dialog);
  expect(await live()).toHaveLength(4);
});

test("planning again keeps the unticks, an apply can make them last, and Tick all asks first", async () => {
  const { page, dialog, press, confirm, shows, project, live } = await openPlan(copies(3));
  await page.getByRole("checkbox", { name: "drop copy-000" }).uncheck();
  await press("Tick all…");
  await shows("Tick 1 unticked change again?", dialog);
  await confirm("Cancel");
  await press("Plan again…");
  await confirm("Start");
  await shows(/left them out of an earlier plan: 1\..* 1 unticked/);
  await press("Apply 1 change…");
  await dialog.getByLabel("Keep these pairs apart for good").check();
  await confirm("Apply");
  await shows("Edges removed 1");
  await api.client.compact({ project });
  expect(await live()).toEqual(["copy-000", "copy-002"]);
});

test("a plan that a later run has overtaken says so, on its page and in the list", async () => {
  const { project, follow, shows, revisit } = await openPlan(copies(3));
  await shows("Edges that would go 2");
  await api.client.compact({ project });
  await revisit();
  await shows(/Edges planned to go 2 .* out of date: the compaction of .* has changed the project since/);
  await follow(project);
  await shows("2 edges planned to go overtaken by a later run");
});

test("an undo promises only what no later run stands in the way of, and names that run", async () => {
  service.claude.judgeNodes = knowing(firmNames);
  const project = await projectOf(firm);
  const merged = await api.client.mergeNodes({ project });
  await service.sql`update compactor.edges set t_invalid = '2020-01-01' where project = ${project} and id = 'c'`;
  await api.client.compact({ project });
  const { dialog, press, confirm, shows } = await open(`/runs/${merged.id}`);
  await press("Undo 2 changes…");
  await shows(/Undo 1 change\?.* restore 1 node .* 1 change cannot be undone yet.* the compaction of \w/, dialog);
  await confirm("Undo");
  await shows(/Partly undone .* Undo these first: compaction of \w.* Stayed merged I.B.M./);
});

test("a run says that its limit cut it short, how deep it went, and which schedule started it", async () => {
  const rewordings = Array.from({ length: 60 }, (_, n) => ({
    id: `e${n}`,
    target: `t${"x".repeat(n >> 1)}`,
    fact: n % 2 ? "Ada has it." : "Ada owns it.",
  }));
  const project = await projectOf(rewordings);
  const deep = { tier: 2, fold_text: true, keep: "fullest", scope: "both", max_llm_calls: 1 };
  await scheduleOf("marked", { projects: [project], input: deep });
  await service.context.temporal.schedule.getHandle("compaction-marked").trigger();
  await (await open(`/projects/${project}`)).shows("Dry run deep by the schedule marked Cut short");
});
