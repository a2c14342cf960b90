import { expect, test } from "vitest";
import { doubtOnDates, fieldsOf, stemOfLabel } from "../src/index.ts";

const policy = { asOf: "2026-01-01T00:00:00Z" };
const recorded = (created_at) => ({ t_valid: null, t_invalid: null, created_at });
const older = recorded("2024-01-01T00:00:00Z");
const newer = recorded("2025-01-01T12:00:00Z");

test.each([
  [{ updated_at: "2025-01-01T11:59:59.999999+00:00" }, null],
  [{ updated_at: "2025-01-01T12:00:00Z" }, "updated_later"],
  [{ updatedAt: "2025-01-01T05:00:00-08:00" }, "updated_later"],
  [{ updated_at: "2025-01-01 13:00:00+02" }, null],
  [{ metadata: { last_modified: "2025-01-01" } }, "updated_later"],
  [{ modified: "2024-12-31" }, null],
  [{ updated: 1735689600 }, null],
  [{ updatedAtMs: 1750000000000 }, "updated_later"],
  [{ updated_at: "3 June 2024" }, "updated_later"],
  [{ modified: true, accessed_at: "2025-06-01T00:00:00Z" }, null],
])("an older fact with %j gives the doubt %s", (fields, doubt) => {
  expect(doubtOnDates(newer, older, fieldsOf(Object.entries(fields)), policy)).toBe(doubt);
});

test.each([
  ["2019-01-01T00:00:00Z", "2023-01-01T00:00:00+00:00", {}, "not_later"],
  ["2023-01-01T00:00:00Z[UTC]", "2019-01-01T00:00:00Z[UTC]", {}, null],
  ["2023-01-01T00:00:00Z", "2019-01-01T00:00:00Z", { updated_at: "2024-01-01T00:00:00Z" }, "updated_later"],
])("a fact said on %s and recorded after one said on %s with %j gives the doubt %s", (said, dropSaid, more, doubt) => {
  const keep = { ...newer, traits: { fields: fieldsOf([["reference_time", said]]) } };
  const fields = fieldsOf(Object.entries({ reference_time: dropSaid, ...more }));
  expect(doubtOnDates(keep, older, fields, policy)).toBe(doubt);
});

test("a fact of unknown age neither ends nor is ended", () => {
  expect(doubtOnDates(newer, recorded(null), new Map(), policy)).toBe("not_later");
  expect(doubtOnDates(recorded(null), older, new Map(), policy)).toBe("not_later");
});

test("labels are alike in any case and tense", () => {
  expect(new Set(["LIVES_IN", "livedIn", "is living in", "currently-lives-in"].map(stemOfLabel)).size).toBe(1);
  expect(new Set(["LIVES_IN", "WORKS_IN", "HAS", "IS", ""].map(stemOfLabel)).size).toBe(5);
});
