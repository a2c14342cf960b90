import { expect, test } from "vitest";
import { readClaudeSettings } from "../src/index.ts";

test.each([
  ["claude-sonnet-5-5", 2, 10],
  ["claude-opus-5-5", 4, 20],
  ["claude-haiku-4-5", 1, 5],
  ["claude-haiku-4-5-20251001", 1, 5],
])("knows the price of %s", (ANTHROPIC_MODEL, input, output) => {
  expect(readClaudeSettings({ ANTHROPIC_MODEL }).price).toEqual({ input, output });
});
