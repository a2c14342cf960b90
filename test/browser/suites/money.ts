// A decision about money has its figures.
import { expect, onTestFinished } from "vitest";
import { firm } from "../../nodes/memory.ts";
import { MIXED, pair } from "../../reviewing/edges.ts";
import { api, open, projectOf, service, test } from "../site.ts";

test("an estimate states its threshold and the cost at others, and the next dialog keeps the price and limit", async () => {
  const project = await projectOf(MIXED);
  const { page, dialog, field, press, confirm, shows } = await open(`/projects/${project}`, { width: 320 });
  await press("Start a dry run…");
  await dialog.getByLabel("Tier 2").check();
  await field("Most requests to Claude").fill("7");
  await dialog.getByLabel("Estimate only").check();
  await confirm("Start");
  await shows(/3 pairs above a similarity of 0\.9,.* roughly \$\S+ above 0\.92, \$\S+ above 0\.94, \$\S+ above 0\.96/);
  const labels = await page
    .locator(".histogram .tick")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  expect(labels.length).toBeGreaterThan(2);
  for (const [place, { left }] of labels.entries()) expect(left).toBeGreaterThan((labels[place - 1]?.right ?? 0) + 4);

  await page.reload();
  await press("Run it with Claude…");
  await shows(/That is about \$0\.\d+/, dialog);
  expect(await field("Most requests to Claude").inputValue()).toBe("7");
  await field("Most dollars for Claude").fill("0.0000001");
  await shows("Your limit is lower, and may cut the run short.", dialog);
});

test("an estimate on nodes says how many pairs are unjudged, and its dialog takes a limit in dollars", async () => {
  const project = await projectOf(firm.map((edge) => ({ ...edge, fact: `${edge.fact} ${Math.random()}` })));
  const estimate = await api.client.mergeNodes({ project, dry_run: true, max_llm_calls: 0 });
  const { dialog, field, press, confirm, shows } = await open(`/runs/${estimate.id}`);
  await shows(/No change is planned yet Claude has not judged \d pairs/);
  await press("Run it with Claude…");
  await shows("That is about $", dialog);
  await field("Most dollars for Claude").fill("2");
  await confirm("Start");
  await expect.poll(async () => (await api.client.runs({ project }).all())[0].input.max_cost_usd).toBe(2);
});

test("progress shows what was spent, and says when Claude does not answer", async () => {
  const project = await projectOf(
    pair(0, 0.99, { id: "a", fact: "Di owns a boat." }, { id: "b", fact: "Di has a boat." }),
  );
  onTestFinished(service.claude.hold());
  const run = await api.client.start({ project, tier: 2, dry_run: true });
  const { page, shows } = await open("/schedules");
  await page.clock.install();
  await page.goto(`${api.url}/#/runs/${run.id}`);
  await shows(/Sent to Claude so far: 1 request, for \$0\.00, and up to \$\S+ more for those without a reply/);
  await expect
    .poll(() => page.clock.fastForward(15_000).then(() => page.locator("main").innerText()))
    .toMatch("No verdict has come for");
});
