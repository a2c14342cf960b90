import { expect } from "vitest";
import { openTab } from "./chromium.ts";

/** What `reviewApplyAndUndo` needs in the project, oldest first. */
export const STORY = [
  { id: "first", fact: "Ada works at Acme.", embedding: [1, 0] },
  { id: "second", fact: "Ada works at Acme.", embedding: [1, 0] },
  { id: "third", fact: "Ada works at Acme.", embedding: [1, 0] },
  { id: "tomato", fact: "Tomato is in a BLT.", embedding: [0, 1] },
  { id: "lettuce", fact: "Lettuce is in a BLT.", embedding: [0.1, 1] },
];

/** A reviewer's way through a project on any store. Claude must confirm every pair. `idOf` gives the stored ids. */
export async function reviewApplyAndUndo(browser, api, project, idOf) {
  const home = `${api.url}/#/projects/${encodeURIComponent(project)}`;
  const { page, dialog, field, press, confirm, shows } = await openTab(browser, home, { expects: [404] });
  const liveIds = async () => (await api.client.edges(project).all()).map(({ id }) => id);
  const before = await liveIds();

  await press("Start a dry run…");
  await dialog.getByLabel("Tier 2").check();
  await dialog.getByLabel("Estimate only").check();
  await confirm("Start");
  await press("Run it with Claude…");
  await shows("That is about $", dialog);
  await confirm("Start");
  await shows("Edges that would go 3");
  await shows(/Loses words .* Tomato is in a BLT/, page.getByRole("article").first());
  await field("Flag").selectOption("Loses words");
  await press("Untick all that match…");
  await confirm("Untick");
  await shows("Edges that would go 2");
  await press("Apply 2 changes…");
  await confirm("Apply");
  await shows("Edges removed 2");
  expect(await liveIds()).toEqual(before.filter((id) => id !== idOf("first") && id !== idOf("second")));

  const applied = page.url();
  const timeline = `${home}/edges/${encodeURIComponent(idOf("first"))}`;
  await page.goto(timeline);
  await shows(new RegExp(`Was to be dropped .* Apply .* Dropped .* Now Lives on in ${idOf("third")}`));
  await page.goto(applied);
  await press("Undo 2 changes…");
  await confirm("Undo");
  await shows("Edges restored 2");
  await page.goto(timeline);
  await shows(new RegExp(`Since undone Dropped .* Undo .* Restored .* Now Live ${idOf("first")}`));
  expect(await liveIds()).toEqual(before);
}
