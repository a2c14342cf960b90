import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { dumpEdges } from "../../support/edges.ts";
import { newProject } from "../../support/service.ts";
import { api, guardedBy, open, projectOf, service, test } from "../site.ts";

const MEMORY = [
  { id: "a/1", fact: "Ada owns 100% of a boat." },
  { id: "b", fact: "Ada owns 100% of a boat.", attributes: { access_count: 7 } },
  { id: "c", fact: "Bo sings." },
  { id: "old", fact: "Ada lives in Leeds.", t_invalid: -90 },
];

test("browses and searches a project's edges, and downloads what it found with the tab's key", async () => {
  const project = await projectOf(MEMORY);
  await api.client.compact({ project });
  const { url, keys } = await guardedBy({ reader: { access: "read", projects: [project] } });
  const { page, field, press, follow, confirm, shows } = await open(`/projects/${project}`, { url, expects: [401] });
  await field("API key").fill(keys.reader);
  await press("Continue");
  await follow("Edges");
  await shows(/Live b .* Live c/);

  await field("Words or an id").fill(" BOAT 100% ");
  await press("Search");
  await field("Also soft-deleted").click();
  await shows(/Merged a\/1 .* Live b (?!.*Bo sings)/);
  await press("Download…");
  await page.getByLabel("CSV").check();
  const [download] = await Promise.all([page.waitForEvent("download"), confirm("Download")]);
  expect(download.suggestedFilename()).toBe(`${project}.csv`);
  const lines = (await text(await download.createReadStream())).trim().split("\r\n");
  expect(lines.map((line) => line.split(",")[0])).toEqual(["id", "a/1", "b"]);
});

test("tells what happened to a fact across runs, from its words or its id", async () => {
  const project = await projectOf(MEMORY);
  const first = await api.client.compact({ project });
  await api.client.wait(await api.client.startUndo(first.id, { edge_ids: ["old"] }));
  await api.client.compact({ project });
  const { page, field, press, follow, shows } = await open(`/projects/${project}/edges?q=leeds`, { expects: [404] });

  await follow("history");
  await shows(/Compaction .* Erased old .* Undo .* Restored old .* Compaction .* Since undone Erased old/);
  await page.getByRole("link", { name: "old", exact: true }).first().click();
  await shows(/No edge with this id is stored now.* Erased old Ada lives in Leeds/);

  await page.goBack();
  await field("A fact's words or id").fill("a/1");
  await press("Search");
  await follow("a/1");
  await shows(/Merged a\/1 .* Dropped a\/1 .* Lives on in b/);
  await page.getByRole("link", { name: "b", exact: true }).first().click();
  await shows(/access_count: 7 .* No run that is still on record has changed it/);
  await follow("What it took in");
  await shows("Dropped a/1");
});

test("finds a project by a part of its name, and deletes it once its name is typed", async () => {
  const part = newProject();
  const project = await projectOf(MEMORY, `Team ${part}`);
  const run = await api.client.compact({ project });
  const { page, dialog, field, press, follow, confirm, shows } = await open("/", { expects: [404] });
  await field("Part of a name").fill(` ${part.toUpperCase()} `);
  await press("Search");
  await expect.poll(() => page.getByRole("rowheader").allInnerTexts()).toEqual([project]);

  await follow(project);
  await press("Delete this project…");
  await field("Type the project's name").fill(part);
  expect(await dialog.getByRole("button", { name: "Delete for good" }).isDisabled()).toBe(true);
  await field("Type the project's name").fill(project);
  await confirm("Delete for good");
  await shows("The project was deleted Erased: 3 edges");
  expect(await dumpEdges(service.sql, project)).toEqual({});
  await page.goBack();
  await shows("No project's name holds that");
  await page.goto(`${api.url}/#/runs/${run.id}`);
  await shows("Its changes are no longer kept");
});
