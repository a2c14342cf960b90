import { expect } from "vitest";
import { edge, endsIn, FULL, firm, firmNames, knowing } from "../../nodes/memory.ts";
import { dumpEdges } from "../../support/edges.ts";
import { api, open, projectOf, service, test } from "../site.ts";

test("plans merges of nodes, shows both nodes' facts, applies some, reviews a pair, and undoes", async () => {
  const isFirm = knowing(firmNames);
  service.claude.judgeNodes = (keep, drop) => (drop.name === "Ada" ? "unsure" : isFirm(keep, drop));
  const project = await projectOf([...firm, edge("g: Ada <b>Lovelace</b> | wrote | notes")]);
  const ends = async () => endsIn(await dumpEdges(service.sql, project));
  const before = await ends();
  const { page, dialog, press, confirm, shows } = await open(`/projects/${project}`);
  await press("Merge nodes…");
  await confirm("Start");
  await shows(/Nodes under another name 2 to be merged/);
  await shows(new RegExp(`To be merged I.B.M. It makes mainframes. Takes its edges ${FULL} .*is based in Armonk`));
  await page.getByRole("checkbox", { name: "Same thing: drop I.B.M." }).uncheck();
  await press("Apply 1 change…");
  await shows("merge 1 node", dialog);
  await confirm("Apply");
  await shows(/Merged IBM .* Took its edges/);
  expect(await ends()).toMatchObject({ b: `${FULL} → mainframes`, c: "I.B.M. → mainframes" });
  await press("Undo 1 change…");
  await confirm("Undo");
  await shows("Restored IBM");
  expect(await ends()).toEqual(before);

  await page.goto(`${api.url}/#/projects/${project}/review`);
  await shows(/Claude was unsure First Ada .*Ada lives in Graz.* Second Ada <b>Lovelace<\/b>/);
  await press(/^F One thing: keep the first name/);
  await shows("You decided 1 pair");
  expect(await api.client.decisions(project).all()).toMatchObject([
    { subject: "nodes", keep_id: "Ada", verdict: "same" },
  ]);
});

test("planning merges of nodes again keeps the run's limit in dollars", async () => {
  const project = await projectOf(firm);
  const first = await api.client.mergeNodes({ project, dry_run: true, max_llm_calls: 0, max_cost_usd: 2 });
  const { page, press, confirm } = await open(`/runs/${first.id}`);
  await press("Plan again…");
  await confirm("Start");
  await expect.poll(() => page.url()).not.toContain(first.id);
  const second = await api.client.wait(page.url().split("/").at(-1));
  expect(second.input).toMatchObject({ subject: "nodes", max_cost_usd: 2 });
});
