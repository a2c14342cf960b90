import { expect, test } from "vitest";
import { FieldRules, fieldsOf } from "../src/index.ts";

const traitsOf = (fields: object, more = {}) => ({
  match: "",
  hasSentence: true,
  fields: fieldsOf(Object.entries(fields)),
  ...more,
});
const differs = (fields: object, rules = new FieldRules(), more = {}) =>
  !rules.agree(traitsOf(fields, more), traitsOf({}, more));

test.for([
  { uuid: "x" },
  { "Content-Hash": "x" },
  { lastAccessedAt: "x" },
  { created: "2025-01-01" },
  { last_seen: 1735689600 },
  { payload: { metadata: { updated_at: 1 } } },
  { rank: 3, combined_degree: 9 },
  { confidence: 0.4 },
])("bookkeeping need not agree: %j", (fields) => expect(differs(fields)).toBe(false));

test.for([
  { timestamp: 1 },
  { modified: true },
  { extracted: "a molar" },
  { rank: 3 },
  { order: { id: 7 } },
  { n: 0 },
  { metadata: { payload: { id: 7 } } },
])("what only looks like bookkeeping must agree: %j", (fields) => expect(differs(fields)).toBe(true));

test("in a graph no name makes a property bookkeeping", () => {
  expect(differs({ weight: 3 }, new FieldRules(), { hasNoBookkeeping: true })).toBe(true);
});

test("a run lifts a description's all, but not a field that it names", () => {
  const lifting = (store: object) => new FieldRules({ ignore_fields: "all" }, store);
  expect(differs({ run_id: "r" }, lifting({ match_also: "all" }))).toBe(false);
  expect(differs({ run_id: "r" }, lifting({ match_also: ["run_id"] }))).toBe(true);
  expect(lifting({ match_also: ["run_id"] }).canIgnore("runId")).toBe(false);
  expect(differs({ hash: "h" }, new FieldRules({ ignore_fields: "all", match_also: ["hash"] }))).toBe(true);
});

test("for a node merge, any id is an owner unless it names where a fact came from", () => {
  const isOwner = (name: string, rules = new FieldRules()) =>
    rules.ownerOf(traitsOf({ [name]: 1 })) !== rules.ownerOf(traitsOf({}));
  const names = ["tenant", "patient_id", "patientID", "patient.id", "session_id", "sourceDocumentId", "id", "paid"];
  expect(names.filter((name) => isOwner(name))).toEqual(["tenant", "patient_id", "patientID", "patient.id"]);
  expect(isOwner("patient_id", new FieldRules({ ignore_fields: ["patient_id"] }))).toBe(false);
});

test.for(["9999-12-31", "infinity", 253402300799, 253402300799000])("a mark of %s has not expired", (expired_at) => {
  const agrees = (one: unknown) =>
    new FieldRules().agree(traitsOf({ expired_at: one }), traitsOf({ expired_at: "2025-01-01" }));
  expect([agrees(expired_at), agrees(1735689600)]).toEqual([false, true]);
});
