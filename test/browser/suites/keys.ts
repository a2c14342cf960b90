import { expect, onTestFinished } from "vitest";
import { insertEdges } from "../../support/edges.ts";
import { api, guardedBy, open, projectInConflict, scheduleOf, service, test } from "../site.ts";

test("asks for a key, keeps it in the tab alone, and shows a read key nothing that it cannot use", async () => {
  const project = await projectInConflict(2);
  await insertEdges(service.sql, project, [{ id: "a" }, { id: "b" }]);
  const plan = await api.client.compact({ project, dry_run: true });
  await api.client.decide(project, { keep_id: "no-swim", drop_id: "swim", verdict: "distinct" });
  await scheduleOf("seen", { projects: [project] });
  const { url, keys } = await guardedBy({ reader: { access: "read", projects: [project] } });
  const { page, field, press, shows } = await open(`/projects/${project}`, { url, expects: [401] });

  await field("API key").fill("wrong");
  await press("Continue");
  await shows("does not know that key");
  await field("API key").fill(keys.reader);
  await press("Continue");
  await shows("Live edges 6");
  await page.reload();
  for (const [hash, words, controls] of [
    [`/projects/${project}`, "Live edges 6", []],
    [`/runs/${plan.id}`, "To be dropped", ["Download…", "", "Search"]],
    [`/projects/${project}/review`, "Pair 1 of 1", ["→ Skip"]],
    [`/projects/${project}/decisions`, "Keep both", []],
    ["/schedules", "seen", []],
    ["/schedules/seen", "When (cron)", []],
    ["/import", "Your key may only read", ["Use another key"]],
  ]) {
    await page.goto(`${url}/#${hash}`);
    await shows(words);
    const offered = page.locator(`main :is(button, input):enabled, a[href*=import], a[href*=new-]`);
    expect(await offered.allTextContents()).toEqual(controls);
  }
  expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });

  await press("Forget key");
  await shows("Enter an API key");
  expect(await page.evaluate("sessionStorage.length")).toBe(0);
});

test("a form keeps what was typed while another key is entered", async () => {
  const grants = { tenant: { access: "write", projects: ["mine"] }, owner: { access: "write", projects: "all" } };
  const { url, keys } = await guardedBy(grants);
  const { page, field, press, confirm, shows, expectAccessible } = await open("/new-schedule", {
    url,
    expects: [401, 403],
  });
  await field("API key").fill(keys.tenant);
  await expectAccessible();
  await press("Continue");
  await field("Name").fill("keyed");
  await field("When (cron)").fill("0 4 29 2 *");
  await field("Project").fill("theirs");
  await press("Save…");
  await confirm("Save");
  await press("Use another key");
  await field("API key").fill(keys.owner);
  await expectAccessible();
  await press("Continue");
  await field("API key").waitFor({ state: "detached" });
  expect(await page.getByRole("alert").count()).toBe(0);
  onTestFinished(() => api.client.deleteSchedule("keyed"));
  await confirm("Save");
  await shows("theirs", page.getByRole("table"));
});

test("after a change of key, a page shows only what the new key may see", async () => {
  const project = await projectInConflict(1);
  await scheduleOf("private", { projects: [project] });
  const grants = { tenant: { access: "write", projects: ["mine"] }, owner: { access: "write", projects: "all" } };
  const { url, keys } = await guardedBy(grants);
  const { page, field, press, shows } = await open("/", { url, expects: [401, 403, 404] });
  async function changeKey(key) {
    await press("Change key");
    await field("API key").fill(key);
    await press("Continue");
  }
  await field("API key").fill(keys.owner);
  await press("Continue");
  await shows("Projects");

  for (const [hash, words] of [
    [`/projects/${project}/review`, "Ada does swim."],
    ["/schedules/private", project],
  ]) {
    await page.goto(`${url}/#${hash}`);
    await shows(words);
    await changeKey(keys.tenant);
    await page.getByRole("alert").waitFor();
    expect(await page.locator("main").innerText()).not.toContain(words);
    await changeKey(keys.owner);
    await shows(words);
    expect(await page.getByRole("alert").count()).toBe(0);
  }
});
