import { parseCompactionInput } from "@compactor/contract";
import { expect, test } from "vitest";
import { draftOf, optionsOf } from "../src/options/draft.ts";

const shownBy = (options, store) =>
  parseCompactionInput(JSON.parse(JSON.stringify({ project: "p", ...options })), store);

test.each([
  { tier: 2 },
  { tier: 2, similarity_threshold: 0.9 },
  { tier: 2, similarity_threshold: 0.8 },
  { tier: 2, spelling_threshold: 0.7 },
  { tier: 2, scope: "same_nodes", similarity_threshold: null },
  { keep_history: true, stale_after_days: 9, keep_events: false, ignore_fields: "all" },
])("planning again with %j gives the same run, on a table and on a graph", (options) => {
  for (const store of [{}, { keepsHistory: true }]) {
    const first = shownBy({ dry_run: true, ...options }, store);
    expect(shownBy(optionsOf(draftOf(first)), store)).toEqual(first);
  }
});
