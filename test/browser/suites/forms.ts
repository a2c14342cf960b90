import { expect } from "vitest";
import { api, open, projectOf, scheduleOf, test } from "../site.ts";

test("a switch overrides a field without losing what was typed there", async () => {
  const project = await projectOf([{ id: "a" }]);
  const { dialog, field, press, follow, confirm, shows } = await open(`/projects/${project}`);
  await press("Start a dry run…");
  await dialog.getByLabel("Tier 2").check();
  await dialog.getByText("More options").click();
  await field("Most requests to Claude").fill("5");
  await field("Facts that have ended").selectOption("Erase them after some days");
  await field("Days after their end").fill("90");
  await field("Facts that have ended").selectOption("Keep them");
  await field("A fact that was true twice").selectOption("Keep both periods");
  for (const name of ["Estimate only", "Compare all vectors anew"]) await dialog.getByLabel(name).check();
  await dialog.getByLabel("Estimate only").uncheck();
  await field("Facts that have ended").selectOption("Erase them after some days");
  await confirm("Start");
  await shows("Nothing to compact");
  const [{ input }] = await api.client.runs({ project }).all();
  expect(input).toMatchObject({ max_llm_calls: 5, keep_history: true, stale_after_days: 90, rescan: true });
  await follow("Details");
  await shows(/Vectors compared, in a rescan \d/);
});

test("the forms send only what was set, and say what the defaults do on each store", async () => {
  const project = await projectOf([{ id: "a" }]);
  const { page, dialog, field, press, confirm, shows } = await open(`/projects/${project}`);
  async function sentBy(button, method) {
    const [request] = await Promise.all([page.waitForRequest((sent) => sent.method() === method), confirm(button)]);
    return request.postDataJSON();
  }
  const byDefault = "Facts that ended over 30 days ago are erased, except in a Graphiti graph.";
  await press("Start a dry run…");
  await shows(byDefault, dialog);
  await dialog.getByLabel("Tier 2").check();
  expect(await sentBy("Start", "POST")).toEqual({ project, dry_run: true, tier: 2 });
  await shows("Nothing to compact");

  await page.goto(`${api.url}/#/new-schedule`);
  await field("Name").fill("bare");
  await field("When (cron)").fill("0 4 29 2 *");
  await field("Project").fill(project);
  await press("Save…");
  await shows(byDefault, dialog);
  expect((await sentBy("Save", "PUT")).input).toEqual({ dry_run: true, tier: 1 });
  await shows("New schedule", page.locator(".page-title .actions"));
  await api.client.deleteSchedule("bare");
});

test("at 320 px, a refusal is said in plain words at its field, which is on screen and has the focus", async () => {
  await scheduleOf("taken");
  const { page, field, press, confirm, shows } = await open("/new-schedule", {
    width: 320,
    height: 480,
    expects: [400, 412],
  });
  async function expectFault(label, words) {
    await shows(words, page.getByRole("alert"));
    const { y, height } = await page.getByRole("alert").boundingBox();
    expect([y > 0, y + height < 480]).toEqual([true, true]);
    await expect.poll(() => field(label).evaluate((input) => input.matches(":focus[aria-invalid]"))).toBe(true);
  }
  await press("Save…");
  await expectFault("Name", "This must be filled in.");
  await field("Name").fill("taken");
  await page.getByLabel("All projects").check();
  await page.getByText("More options").click();
  for (const [label, wrong, right, words] of [
    ["Purge merged edges after (days)", "400000", "", "This must be at most 365,000."],
    ["When (cron)", "nightly", "0 4 29 2 *", "write minute, hour, day, month and weekday"],
    ["Time zone", "Mars/Olympus", "UTC", "This is not a known time zone"],
    ["Name", "taken", "", "There is a schedule named taken already"],
  ]) {
    await field(label).fill(wrong);
    await press("Save…");
    await confirm("Save");
    await expectFault(label, words);
    await field(label).fill(right);
  }
});

test("the focus goes back to what opened a dialog, and stays in the page when that is gone", async () => {
  await scheduleOf("focused");
  const { page, press, confirm, shows } = await open("/schedules");
  await press("Delete focused");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.evaluate("document.activeElement.ariaLabel")).toBe("Delete focused");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await press("Delete focused");
  await confirm("Delete");
  await shows("No schedules");
  expect(await page.evaluate("document.activeElement.className")).toBe("stack");
});

test("a dry run names the copies that it leaves, and the one choice Deep finds them", async () => {
  const project = await projectOf([{ id: "a", fact: "ada works at acme" }, { id: "b" }]);
  const { page, dialog, press, confirm, shows } = await open(`/projects/${project}`);
  await press("Start a dry run…");
  await confirm("Start");
  await shows("a final full stop: 1. Set fold_text");
  await page.goBack();
  await press("Start a dry run…");
  await dialog.getByLabel("Deep").check();
  await dialog.getByText("More options").click();
  await confirm("Start");
  await shows("ada works at acme");
  const [{ input }] = await api.client.runs({ project }).all();
  expect(input).toMatchObject({ tier: 2, fold_text: true, keep: "fullest", scope: "both" });
});
