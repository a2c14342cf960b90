import { expect, test } from "vitest";
import { inputOf, whyBarred } from "../src/review/choices.ts";

const recordedLate = {
  stage: "semantic",
  reason: "conflict",
  keep_id: "graz",
  drop_id: "porto",
  keep: { t_valid: "2019-01-01T00:00:00Z", created_at: "2025-06-01T00:00:00Z" },
  drop: { t_valid: "2024-01-01T00:00:00Z", created_at: "2024-01-02T00:00:00Z" },
};

test("a fact that was recorded late, but began early, can be chosen as the replaced one", () => {
  expect(inputOf(recordedLate, "replaceNewer")).toMatchObject({
    keep_id: "porto",
    drop_id: "graz",
    verdict: "supersedes",
  });
  expect(whyBarred(recordedLate, "replaceNewer")).toBeUndefined();
  expect(whyBarred(recordedLate, "replace")).toBe("Not possible: the older did not begin first.");
});
