import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { ndjson, scratchFolder } from "../../../test/support/command.ts";
import { fateOf, rowNamer } from "../src/files/fates.ts";
import { splitByGroup } from "../src/files/groups.ts";

const edge = (fact, project = undefined) => ({ source: "a", target: "b", fact, project });

async function split(text, flags = {}, purpose = undefined) {
  const result = await splitByGroup(Readable.from([Buffer.from(text)]), flags, await scratchFolder(), purpose);
  const facts = {};
  for (const { project, file } of result.groups) {
    const lines = (await readFile(file, "utf8")).trim().split("\n");
    facts[project] = lines.map((line) => JSON.parse(line).fact);
  }
  return { ...result, facts };
}

const mixed = ndjson(edge("1", "x"), edge("2", "../y"), edge("3"), edge("4", "x"));

test("each group is kept apart, and edges without one go to `default`", async () => {
  expect((await split(mixed)).facts).toEqual({ x: ["1", "4"], "../y": ["2"], default: ["3"] });
});

test("--group takes one group, and names the others if it is not there", async () => {
  expect((await split(mixed, { group: "x" })).facts).toEqual({ x: ["1", "4"] });
  expect((await split(mixed, { group: "" })).facts).toEqual({ default: ["3"] });
  await expect(split(mixed, { group: "z" })).rejects.toThrow('names "../y", "x"');
});

test("a group called `default` is not mixed with the edges that name none", async () => {
  await expect(split(ndjson(edge("1", "default"), edge("2")))).rejects.toMatchObject({ code: "mixed_projects" });
});

test("a bad row refuses the file by its line, unless it is to be skipped", async () => {
  const damaged = `${mixed}{"source":\n`;
  await expect(split(damaged)).rejects.toMatchObject({ code: "invalid_rows", particulars: { lines: [{ line: 5 }] } });
  expect(await split(damaged, { onError: "skip" })).toMatchObject({ skipped: 1, facts: { x: ["1", "4"] } });
});

test("rows without ids sort as they stand in the file, also within a line", () => {
  const lines = [...Array(12).fill(1), 2, 10, 100, 2, 100];
  const idOf = rowNamer();
  const ids = lines.map((line) => idOf({ line, group: null, edge: edge("") }));
  expect([...new Set(ids)].sort()).toEqual(ids);
});

test("a survivor's row is touched only where it inherited something", () => {
  const row = { ...edge(""), provenance: ["p", "p"], t_valid: "2024-01-01T00:00:00Z", embedding: [0.123456789] };
  const stored = { provenance: ["p"], t_valid: row.t_valid, embedding: [0.12345679] };
  expect(fateOf(row, stored)).toBe("keep");
  expect(fateOf({ ...row, embedding: null }, stored)).toEqual({ embedding: stored.embedding });
  expect(fateOf(row, { ...stored, provenance: ["p", "q"] })).toEqual({ provenance: ["p", "q"] });
  expect(fateOf({ ...row, t_valid: undefined }, stored)).toEqual({ t_valid: row.t_valid });
  const later = { created_at: "2026-01-01T00:00:00Z" };
  expect(fateOf({ ...row, created_at: "2025-01-01T00:00:00Z" }, later)).toEqual(later);
  expect(fateOf(row, later)).toBe("keep");
});

const clashing = ndjson(
  ...[
    ["7", "Allergic"],
    ["7", "Works"],
    ["8", "Works"],
    ["8", "Works"],
  ].map(([id, fact]) => ({ ...edge(fact), id })),
  { ...edge("Other", "x"), id: "8" },
);

test("an id on different facts refuses an import, by the file's own lines, unless the last is to win", async () => {
  await expect(split(`\n${clashing}`)).rejects.toMatchObject({
    code: "repeated_id",
    message: expect.stringMatching(/^line 3: the id "7" is also on line 2.*columns=id=.*on_repeated_id=last/),
  });
  expect((await split(clashing, { onRepeatedId: "last" })).facts.default).toHaveLength(4);
});

test("a run leaves alone the rows of such an id, and says so", async () => {
  expect(await split(clashing, {}, "run")).toMatchObject({
    facts: { default: ["Works", "Works"], x: ["Other"] },
    warnings: [{ code: "ids_left_alone" }],
  });
});

test("a run leaves alone the items of Markdown that could not be taken out", async () => {
  expect(await split("1. First\n\n- Parent\n  - Child\n", {}, "run")).toMatchObject({
    facts: { default: ["Child"] },
    warnings: [{ code: "items_left_alone" }],
  });
});
