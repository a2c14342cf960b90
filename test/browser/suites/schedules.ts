import { expect, onTestFinished } from "vitest";
import { api, open, scheduleOf, service, test } from "../site.ts";

test("creates, edits and deletes a schedule", async () => {
  const { page, dialog, press, follow, confirm, shows } = await open("/schedules");
  await shows("No schedules");
  await follow("New schedule");
  await page.getByLabel("Name", { exact: true }).fill(" yearly ");
  await page.getByLabel("When (cron)").fill("0 4 29 2 *");
  await page.getByLabel("Project", { exact: true }).fill("one, and more");
  await press("Add another to Project");
  await page.getByLabel("Project", { exact: true }).fill("two ");
  await press("Save…");
  await confirm("Save");
  await shows("No edges in one, and more, two.");
  await follow("yearly");
  const created = await api.client.schedule("yearly");
  expect(created).toMatchObject({ cron: "0 4 29 2 *", projects: ["one, and more", "two"], input: { dry_run: true } });
  expect(created.skip_unchanged).toBe(true);

  await page.getByLabel("Change edges").check();
  await page.getByText("More options").click();
  await page.getByLabel("Fields that must agree", { exact: true }).selectOption("All");
  await press("Save…");
  await shows(/without asking: .* Facts that ended over 30 days ago are erased/, dialog);
  await confirm("Save");
  await shows("Compaction, tier 1");
  expect(await api.client.schedule("yearly")).toEqual({
    ...created,
    revision: expect.any(String),
    input: { ...created.input, dry_run: false, match_also: "all" },
  });

  await press("Delete yearly");
  await confirm("Delete");
  await shows("No schedules");
  await expect(api.client.schedule("yearly")).rejects.toMatchObject({ status: 404 });
});

test("shows how many projects the last firing passed over", async () => {
  await scheduleOf("sparing", { projects: ["idle"], skip_unchanged: true });
  for (const unchanged of [0, 1]) {
    await service.context.temporal.schedule.getHandle("compaction-sparing").trigger();
    await expect.poll(() => api.client.schedule("sparing")).toMatchObject({ last_firing: { unchanged } });
  }
  await (await open("/schedules")).shows("Last firing: 0 projects done, 1 passed over as unchanged");
  await api.client.deleteSchedule("sparing");
});

test("tells a schedule that is paused from one that never fires, and words no uneven cron", async () => {
  await Promise.all([scheduleOf("held"), scheduleOf("never", { cron: "*/45 0 30 2 *" })]);
  await service.context.temporal.schedule.getHandle("compaction-held").pause();
  const { shows } = await open("/schedules");
  await shows(/held At 04:00.* Paused .* never \*\/45 0 30 2 \* .* Never: no date matches/);
});

test("a stale tab does not overwrite a schedule, and saving changes no option that the form hides", async () => {
  const input = { scope: "same_nodes", max_llm_calls: 5, ignore_fields: [" padded "] };
  await scheduleOf("shared");
  const { field, press, confirm, shows } = await open("/schedules/shared", { expects: [412] });
  const save = () => press("Save…").then(() => confirm("Save"));
  await field("When (cron)").waitFor();
  await scheduleOf("shared", { cron: "0 5 29 2 *", input });
  await save();
  await shows("changed in the meantime");
  await press("Load it again");
  await shows("At 05:00");
  await save();
  await shows("New schedule");
  expect(await api.client.schedule("shared")).toMatchObject({ cron: "0 5 29 2 *", input });
});

test("saving a schedule that was deleted meanwhile says so", async () => {
  await scheduleOf("brief");
  const { field, press, confirm, shows } = await open("/schedules/brief", { expects: [412] });
  await field("When (cron)").waitFor();
  await api.client.deleteSchedule("brief");
  await press("Save…");
  await confirm("Save");
  await shows("deleted in the meantime");
  await expect(api.client.schedule("brief")).rejects.toMatchObject({ status: 404 });
});

test("shows each limit that can act, sends none that it hides, and confirms them all", async () => {
  await scheduleOf("limited", { input: { max_llm_calls: 0 } });
  const { page, dialog, field, press, follow, confirm, shows } = await open("/schedules/limited");
  await page.getByLabel("Merge nodes first").check();
  await press("Save…");
  await shows("Claude is asked nothing, so nodes are only estimated.", dialog);
  await confirm("Cancel");

  await page.getByLabel("Estimate only").uncheck();
  await field("Most requests to Claude").fill("7");
  await field("Most dollars for all projects").fill("3");
  await page.getByLabel("Change edges").check();
  await page.getByText("More options").click();
  await field("Most changes").fill("40");
  await press("Save…");
  await shows(/over 40 changes .* at most 7 requests for each run, and at most 10,000 requests and \$3.00/, dialog);
  await confirm("Save");

  await follow("limited");
  await page.getByText("More options").click();
  for (const label of ["Most requests to Claude", "Most requests for all projects", "Most changes"]) {
    await field(label).fill("-1");
  }
  await page.getByLabel("Merge nodes first").uncheck();
  await page.getByLabel("Only plan").check();
  await press("Save…");
  await confirm("Save");
  await shows("Dry run, tier 1");
});

test("a save whose reply was lost can be repeated, also with a correction", async () => {
  const { page, dialog, field, press, confirm, shows } = await open("/new-schedule", { expects: ["ERR_FAILED"] });
  onTestFinished(() => api.client.deleteSchedule("unheard"));
  await page.route("**/schedules/unheard", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await field("Name").fill("unheard");
  await field("When (cron)").fill("0 4 29 2 *");
  await field("Project").fill("one");
  await press("Save…");
  await confirm("Save");
  await shows("cannot be reached", dialog);
  await confirm("Cancel");
  await field("When (cron)").fill("0 5 29 2 *");
  await press("Save…");
  await confirm("Save");
  await shows("At 05:00", page.getByRole("table"));
});
