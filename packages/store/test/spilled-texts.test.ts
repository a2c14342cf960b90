import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { SpilledTexts } from "../src/index.ts";

afterEach(() => vi.unstubAllEnvs());

const edgeOf = (word) => ({
  id: word,
  source: "ada",
  relation: "",
  target: word.repeat(2000),
  fact: `${word} é😀 `.repeat(500),
});
const isHeld = (edge) => "value" in Object.getOwnPropertyDescriptor(edge, "fact");

test("the texts past the share of memory read as before, from a file that has no name", () => {
  const folder = mkdtempSync(join(tmpdir(), "compactor-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  vi.stubEnv("TMPDIR", folder);
  const texts = new SpilledTexts(6000);
  const edges = [..."abc"].map((word) => texts.addEdge(edgeOf(word)));
  expect(edges.map(isHeld)).toEqual([true, false, false]);
  expect(edges.map((edge) => ({ ...edge }))).toEqual([..."abc"].map(edgeOf));
  expect(readdirSync(folder)).toEqual([]);
});

test("a temporary folder that cannot be written is named, with the setting that moves it", () => {
  vi.stubEnv("TMPDIR", join(tmpdir(), "compactor-test-missing"));
  expect(() => new SpilledTexts(0).addEdge(edgeOf("a"))).toThrow(
    /compactor-test-missing cannot take them \(ENOENT\).*TMPDIR/,
  );
});
