import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { dumpEdges, liveIds, withDefaults } from "../../support/edges.ts";
import { newProject } from "../../support/service.ts";
import { fileOf, open, projectOf, service, test } from "../site.ts";

const idsIn = async (project) => liveIds(await dumpEdges(service.sql, project));

test("previews a file's bad lines, groups and overwrites, and imports one group or every one", async () => {
  const [project, home, work] = [
    await projectOf([{ id: "c", fact: "Old." }]),
    `a-${newProject()}`,
    `b-${newProject()}`,
  ];
  const rows = withDefaults([
    { id: "a", group_id: home, source: "" },
    { id: "bad", group_id: work, t_valid: "soon" },
    { id: "c", group_id: work },
    { id: "dots", group_id: ".." },
    { id: "loose" },
  ]);
  const tab = await open(`/import?project=${project}`, { expects: [422] });
  const { dialog, field, press, confirm, shows, expectAccessible } = tab;

  await field("File").setInputFiles(fileOf(rows));
  await press("Preview");
  await field("Group").selectOption(work);
  await shows(/1 row cannot be read.* Line 2 t_valid .* overwrite 1 stored edge/);
  await expectAccessible();
  await press("Import this group");
  await shows(/Imported 1 edge .* 0 new, 1 updated.* Bad rows left out: 1/);
  expect([await idsIn(project), await idsIn(work)]).toEqual([["c"], []]);

  await press("Preview");
  await press("Import every group…");
  await shows(`There are edges in ${project} already`, dialog);
  await confirm("Import");
  await shows(/Imported 3 edges into 3 projects. 1 group was not imported.* No address reaches/);
  await shows(`is empty (line 1). Group: "${home}"`);
  expect(await Promise.all([home, work, project].map(idsIn))).toEqual([["a"], ["c"], ["c", "loose"]]);
});

test("maps columns, keeps the mapping for the same file once it is mended, and drops it for the next", async () => {
  const [project, folder] = [newProject(), await mkdtemp(join(tmpdir(), "compactor-"))];
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "people.csv");
  await writeFile(path, "Who,Whom,Said\nAda,Bo,Ada knows Bo.\n");
  const { field, press, shows } = await open(`/import?project=${project}`, { expects: [422] });

  await field("File").setInputFiles(path);
  await press("Preview");
  await shows("Choose the columns");
  await field("Source column").selectOption("Who");
  await field("Target column").selectOption("Whom");
  await shows(/Ada → Bo .* No column was read as the fact/);
  await field("Fact column").selectOption("Said");
  await shows("Ada knows Bo. Ada → Bo");
  expect(await idsIn(project)).toEqual([]);

  await writeFile(path, "Who,Whom,Said\nAda,Bo,Ada knows Bo well.\n");
  await press("Import 1 edge");
  await shows("people.csv has changed");
  await field("File").setInputFiles(path);
  await press("Preview");
  await shows("Ada knows Bo well.");
  await press("Import 1 edge");
  await shows("Imported 1 edge");
  expect(Object.values(await dumpEdges(service.sql, project))).toMatchObject([{ fact: "Ada knows Bo well." }]);

  await field("File").setInputFiles(fileOf(withDefaults([{ id: "a" }])));
  await press("Preview");
  await shows("read as NDJSON");
});

test("a typed name is trimmed, unless a project is stored under it as typed, and cannot be two dots", async () => {
  const [plain, padded] = [newProject(), await projectOf([{ id: "a" }], ` ${newProject()} `)];
  const { page, field, press, shows } = await open("/import");
  await field("File").setInputFiles(fileOf(withDefaults([{ id: "b" }])));
  for (const [typed, meant] of [
    [` ${plain} `, plain],
    [padded, padded],
  ]) {
    await field("Project").fill(typed);
    await press("Preview");
    await expect.poll(() => page.locator("[role=status] .name").textContent()).toBe(meant);
  }
  await field("Project").fill(" .. ");
  await press("Preview");
  await shows("A name needs more than spaces, or one or two dots.");
});

const csvFile = (text) => ({ name: "memory.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

test("offers the header's columns, unmaps wrong guesses, and leads past a repeated id", async () => {
  const project = newProject();
  const { field, page, press, shows, expectAccessible } = await open(`/import?project=${project}`, { expects: [422] });
  const rows = '1;Apollo;"Ana sells anvils, springs, glue,\nand rockets";Q1 2024\n1;Gemini;Ana lives in Oslo;Q2 2024\n';
  await field("File").setInputFiles(csvFile(`ID;Project;Note;Created At\n${rows}`));
  await press("Preview");
  await shows("Choose the columns");
  expect((await field("Fact column").locator("option").allTextContents()).slice(2)).toEqual([
    "Created At",
    "ID",
    "Note",
    "Project",
  ]);

  await field("Fact column").selectOption("Note");
  await shows("2 rows cannot be read");
  await page.getByText("Ids, groups, times and more").click();
  await field("Recorded column").selectOption("No column");
  await shows("The file holds 2 groups");
  await field("Group column").selectOption("No column");
  await shows(/line 4: the id "1" is also on line 2.* Nothing was stored. Keep only/);
  await expectAccessible();
  await press("Keep every row, and read no column as the id");
  await press("Import 2 edges");
  await shows("Imported 2 edges");
  expect(await idsIn(project)).toHaveLength(2);
});

test("the preview says that a group would mix in, that rows are there already, and that one is deleted", async () => {
  const project = await projectOf([{ id: "a", source: "", relation: "", target: "", fact: "Likes tea" }]);
  const { field, press, shows } = await open(`/import?project=${project}`);
  await field("File").setInputFiles(csvFile("project,text,deleted_at\nbo,Likes tea,\nbo,Smokes,2026-01-01\n"));
  await press("Preview");
  await shows(/Smokes stored as deleted.* probably there already.* two groups would mix/);
});
