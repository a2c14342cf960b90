import { generateKey } from "@compactor/api";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startTestApi, type TestApi } from "../support/api.ts";
import { dumpEdges, insertEdges, liveIds, mergesIn, withDefaults } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { launchChromium, openTab, skipsBrowser } from "./chromium.ts";

const fileOf = (rows) => ({
  name: "memory.ndjson",
  mimeType: "application/octet-stream",
  buffer: Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")),
});

/** Two edges that are similar to each other, and to no other pair. */
const alike = (axis, older, newer) => {
  const embedding = [0, 0, 0, 0].with(axis, 1);
  return Object.entries({ ...older, ...newer }).map(([id, fact]) => ({ id, fact, embedding }));
};

describe.skipIf(skipsBrowser)("the dashboard", () => {
  let browser: Browser;
  let service: Awaited<ReturnType<typeof startService>>;
  let api: TestApi;
  const open = (hash, options = {}) => openTab(browser, `${api.url}/#${hash}`, options);

  beforeAll(async () => {
    browser = await launchChromium();
    service = await startService();
    api = await startTestApi(service.env);
    service.claude.judge = (keep) => (keep.fact.includes(" not ") ? "conflict" : "duplicate");
  });
  afterAll(async () => {
    await browser?.close();
    await Promise.all([api?.stop(), service?.stop()]);
  });

  test("leads from an import through a dry run, an apply and an undo to a review by keyboard", async () => {
    const project = "a/b c?d#e%20&ü";
    const edges = withDefaults([
      ...[{ id: "copy-1" }, { id: "copy-2" }, { id: "copy-3" }],
      { id: "ended", fact: "Ada lives in Leeds.", t_invalid: -90 },
      ...alike(0, { afraid: "Rex is afraid of storms." }, { scared: "Rex is scared of storms." }),
      ...alike(1, { swims: "Ada swims." }, { "swims-not": "Ada does not swim." }),
      ...alike(2, { sings: "Ada sings." }, { "sings-not": "Ada does not sing." }),
    ]);
    const { page, dialog, press, follow, confirm, shows } = await open("/");
    const stored = () => dumpEdges(service.sql, project);

    await shows("No projects yet");
    await follow("Import a file");
    await page.getByLabel("File", { exact: true }).setInputFiles(fileOf(edges));
    await page.getByLabel("Project", { exact: true }).fill(project);
    await press("Import");
    await shows("Imported 10 edges");
    const imported = await stored();

    await follow("Open the project");
    await shows("Live edges 10");
    await press("Start a dry run…");
    await dialog.getByLabel("Tier 2").check();
    await confirm("Start");
    await shows("Edges that would go 4");
    const reworded = page.getByRole("article", { name: "Change of afraid" });
    await shows("Claude: The stand-in says duplicate.", reworded);
    expect(await reworded.locator("mark").allInnerTexts()).toEqual(["afraid", "scared"]);
    expect(await stored()).toEqual(imported);
    const plan = page.url();

    await page.getByRole("checkbox", { name: "drop copy-1" }).uncheck();
    await page.reload();
    await press("Apply 3 changes…");
    await shows(/merge 1 exact copy merge 1 rewording erase 1 fact .* 1 unticked change is left out/, dialog);
    await confirm("Apply");
    await shows("Edges removed 3");
    expect(mergesIn(await stored())).toEqual({ "copy-2": "copy-3", afraid: "scared" });
    expect(await stored()).not.toHaveProperty("ended");

    await press("Undo afraid");
    await confirm("Undo");
    await shows("Edges restored 1");
    expect(mergesIn(await stored())).toEqual({ "copy-2": "copy-3" });
    await page.goto(plan);
    await follow("Open the apply run to undo it");
    await press("Undo 2 changes…");
    await confirm("Undo");
    await shows("Edges restored 2");
    expect(await stored()).toEqual(imported);

    await follow(project);
    await page.getByRole("link", { name: /^Dry run, .*: 10 live edges, 0 removed$/ }).waitFor();
    await follow("Review queue 2");
    await shows("Pair 1 of 2");
    const [first, second] = await api.client.reviews(project).all();
    await page.keyboard.press("o");
    await shows("Pair 2 of 2");
    await page.keyboard.press("ArrowLeft");
    await shows("Pair 1 of 2");
    await page.keyboard.press("b");
    await shows("Pair 2 of 2");
    await page.keyboard.press("o");
    await shows("You decided 2 pairs");

    await api.client.compact({ project, tier: 2 });
    expect(mergesIn(await stored())).toEqual({
      "copy-1": "copy-3",
      "copy-2": "copy-3",
      [second.keep_id]: second.drop_id,
    });
    expect(liveIds(await stored())).toEqual(expect.arrayContaining([first.keep_id, first.drop_id, "afraid"]));
  });

  test("shows a fact full of HTML as text, within a narrow window", async () => {
    const html = `<img src=x onerror="document.title='ran'"><script>alert(1)</script> &amp; </p>${"W".repeat(200)}`;
    const project = `<b>${newProject()}</b>`;
    const edges = alike(0, { "<i>old</i>": `${html} a` }, { new: `${html} b` });
    await insertEdges(
      service.sql,
      project,
      edges.map((edge) => ({ ...edge, source: html })),
    );
    const run = await api.client.compact({ project, tier: 2, dry_run: true });

    const { page, shows } = await open(`/runs/${run.id}`, { width: 360 });
    await shows("<i>old</i>");
    await shows(project);
    expect(await page.locator(".fact").allTextContents()).toEqual([`${html} a`, `${html} b`]);
    expect(await page.locator("main :is(img, script, b, i)").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360);
  });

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
    expect(await page.getByRole("button").count()).toBe(0);
  });

  test("estimates tier 2 without asking Claude, and follows and cancels a run that asks", async () => {
    const project = newProject();
    await insertEdges(service.sql, project, alike(0, { a: "Bo owns a cat." }, { b: "Bo has a cat." }));
    const { page, dialog, press, confirm, shows } = await open(`/projects/${project}`);
    const asked = service.claude.requests.length;

    await press("Start a dry run…");
    await dialog.getByLabel("Tier 2").check();
    await dialog.getByLabel("Estimate only").check();
    await confirm("Start");
    await shows("up to 1 pair in 1 request");
    await page.getByLabel("0.99 to 1.00: 1 pair").waitFor();
    expect(service.claude.requests).toHaveLength(asked);

    onTestFinished(service.claude.hold());
    await page.goBack();
    await press("Start a dry run…");
    await dialog.getByLabel("Tier 2").check();
    await confirm("Start");
    await shows("Find similar pairs", page.locator("[aria-current=step]"));
    await press("Cancel run");
    await confirm("Cancel run");
    await shows("The run was cancelled, and changed nothing.");
  });

  test("names a file's bad lines, offers its groups, and asks before it imports over edges", async () => {
    const project = newProject();
    await insertEdges(service.sql, project, [{ id: "stored" }]);
    const rows = withDefaults([
      { id: "a", group_id: "home" },
      { id: "bad", group_id: "work", t_valid: "soon" },
      { id: "c", group_id: "work" },
    ]);
    const { page, dialog, press, confirm, shows } = await open(`/import?project=${project}`, { expects: [422] });

    await page.getByLabel("File", { exact: true }).setInputFiles(fileOf(rows));
    await press("Import");
    await shows("has 1 live edge", dialog);
    await confirm("Import");
    await shows(/Line 2 t_valid/);
    await press("Import without the bad rows");
    await page.getByLabel("Group", { exact: true }).selectOption("work");
    await press("Import this group");
    await shows(/Imported 1 edge .* Bad rows left out: 1/);
    expect(liveIds(await dumpEdges(service.sql, project))).toEqual(["c", "stored"]);
  });

  test("creates, edits and deletes a schedule", async () => {
    const { page, dialog, press, follow, confirm, shows } = await open("/schedules");
    await shows("No schedules");
    await follow("New schedule");
    await page.getByLabel("Name", { exact: true }).fill("yearly");
    await page.getByLabel("When (cron)").fill("0 4 29 2 *");
    await page.getByLabel("Project", { exact: true }).fill("one, and more");
    await press("Add another");
    await page.getByLabel("Project", { exact: true }).fill("two");
    await press("Save…");
    await confirm("Save");
    await follow("yearly");
    const created = await api.client.schedule("yearly");
    expect(created).toMatchObject({ cron: "0 4 29 2 *", projects: ["one, and more", "two"], input: { dry_run: true } });

    await page.getByLabel("Change edges").check();
    await press("Save…");
    await shows(/without asking: .* erase facts that ended over 30 days ago/, dialog);
    await confirm("Save");
    await shows("Compaction, tier 1");
    expect(await api.client.schedule("yearly")).toEqual({ ...created, input: { ...created.input, dry_run: false } });

    await press("Delete yearly");
    await confirm("Delete");
    await shows("No schedules");
    await expect(api.client.schedule("yearly")).rejects.toMatchObject({ status: 404 });
  });

  test("asks for a key, keeps it in the tab alone, and explains what it may not do", async () => {
    const [project, { key, sha256 }] = [newProject(), generateKey()];
    await insertEdges(service.sql, project, [{ id: "a" }]);
    const apiKeys = [{ name: "reader", sha256, access: "read", projects: [project] }];
    const guarded = await startTestApi(service.env, { apiKeys });
    onTestFinished(guarded.stop);
    const tab = await openTab(browser, `${guarded.url}/#/projects/${project}`, { expects: [401, 403] });
    const { page, dialog, press, confirm, shows } = tab;

    await page.getByLabel("API key").fill("wrong");
    await press("Continue");
    await shows("does not know that key");
    await page.getByLabel("API key").fill(key);
    await press("Continue");
    await shows("Live edges 1");
    await page.reload();
    await press("Start a dry run…");
    await confirm("Start");
    await shows("Your key does not allow this. This key may only read.", dialog);
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });

    await press("Use another key");
    await shows("Enter an API key");
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
  });

  test("says when the service cannot be reached, and recovers", async () => {
    const { page, press, follow, shows } = await open("/import", { expects: ["ERR_INTERNET_DISCONNECTED"] });
    await page.context().setOffline(true);
    await follow("Schedules");
    await shows("The service cannot be reached");
    await page.context().setOffline(false);
    await press("Try again");
    await expect.poll(() => page.getByRole("alert").count()).toBe(0);
    await shows(/No schedules|yearly/);
  });
});
