import { expect } from "vitest";
import { insertEdges } from "../../support/edges.ts";
import { alike, api, open, projectInConflict, projectOf, scheduleOf, service, test } from "../site.ts";

test("each view and dialog is accessible in light and dark, and fits 320 px", async () => {
  const project = await projectInConflict(2);
  const copies = ["a", "b", "c"].map((id) => ({ id, attributes: { confidence: id } }));
  await insertEdges(service.sql, project, [...copies, { id: "ended", fact: "Gone.", t_invalid: -90 }]);
  await api.client.decide(project, { keep_id: "no-swim", drop_id: "swim", verdict: "supersedes" });
  await insertEdges(service.sql, project, alike(3, { old: "Di owns a cat." }, { new: "Di has a cat." }));
  const plan = await api.client.compact({ project, tier: 2, dry_run: true, max_llm_calls: 0 });
  await api.client.changeExclusions(plan.id, { add: ["a"] });
  const done = await api.client.compact({ project: await projectOf(copies) });
  await scheduleOf("checked", { projects: [project, "missing"], input: { tier: 2 } });
  const { page, dialog, press, shows, expectAccessible } = await open("/");

  for (const [hash, words, opener] of [
    ["/", project],
    [`/projects/${project}`, /Stale .* Outcome/, "Start a dry run…"],
    [`/projects/${done.input.project}`, "Outcome", "Delete this project…"],
    [`/projects/${project}/edges`, "Live a", "Download…"],
    [`/projects/${done.input.project}/edges/a`, /Dropped .* Lives on in/],
    [`/projects/${project}/history?q=swim`, "To be ended"],
    [`/runs/${plan.id}`, "To be ended", /^Apply/],
    [`/runs/${plan.id}?tab=kept`, "These look alike"],
    [`/runs/${plan.id}?tab=details`, "Edges scanned"],
    [`/runs/${done.id}`, "Dropped", "Undo a"],
    [`/projects/${project}/review`, "Pair 1 of 1", /^R The newer/],
    [`/projects/${project}/decisions`, "Its successor", "Withdraw…"],
    ["/schedules", "No edges in missing"],
    ["/schedules/checked", "When (cron)", "Save…"],
  ]) {
    const unfold = () => page.evaluate(`for (const part of document.querySelectorAll("details")) part.open = true`);
    await page.goto(`${api.url}/#${hash}`);
    await shows(words);
    await unfold();
    await expectAccessible();
    if (!opener) continue;
    await press(opener);
    await dialog.waitFor();
    await unfold();
    await expectAccessible();
  }
});

test("at 320 px the apply bar shows its words and both buttons whole", async () => {
  const project = await projectOf(Array.from({ length: 1200 }, (_, n) => ({ id: `copy-${n}` })));
  const plan = await api.client.compact({ project, dry_run: true });
  await api.client.changeExclusions(plan.id, { add: ["copy-0"] });
  const { page, shows } = await open(`/runs/${plan.id}`, { width: 320, height: 568 });
  await shows("1 unticked. Tick all… Apply 1,198 changes…");
  const bar = page.locator(".action-bar");
  expect((await bar.boundingBox()).height).toBeLessThan(568 / 5);
  expect((await bar.getByRole("link").boundingBox()).height).toBeLessThan(25);
  expect(await bar.evaluate((part) => part.scrollWidth - part.clientWidth)).toBe(0);
});
