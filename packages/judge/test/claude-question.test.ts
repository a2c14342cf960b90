import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateUsage, nodeQuestionKey, packRequests, questionKey } from "../src/claude/index.ts";

const undated = { t_valid: null, t_invalid: null, created_at: null };
const edge = (fact) => ({ source: "ada", relation: "R", target: "acme", fact, ...undated });
const question = (keep, drop = "b") => ({ keep: edge(keep), drop: edge(drop) });

test("a key changes with the model, the direction and each field shown, and with nothing else", () => {
  const { keep, drop } = question("a");
  const edited = Object.keys(keep).flatMap((field) => [
    { keep: { ...keep, [field]: "x" }, drop },
    { keep, drop: { ...drop, [field]: "x" } },
  ]);
  const keys = [{ keep, drop }, { keep: drop, drop: keep }, ...edited].map((one) => questionKey("m", one));
  expect(new Set([...keys, questionKey("other", { keep, drop })]).size).toBe(17);
  expect(questionKey("m", { similarity: 1, drop, keep: { id: "7", ...keep } })).toBe(keys[0]);
});

test("a key of nodes changes with the names and the facts, and with nothing else", () => {
  const key = (keep) => nodeQuestionKey("m", { keep, drop: { name: "b", facts: [] } });
  const keys = [
    { name: "a", facts: [] },
    { name: "a", facts: ["x"] },
    { name: "A", facts: [] },
  ].map(key);
  expect(new Set(keys).size).toBe(3);
  expect(key({ id: "7", facts: [], name: "a" })).toBe(keys[0]);
});

test("requests hold 20 pairs, and an oversize pair goes alone", () => {
  const small = Array(25).fill(question("a"));
  const requests = packRequests([...small, question("é".repeat(30_000)), ...small]);
  expect(requests.map(({ length }) => length)).toEqual([20, 5, 1, 20, 5]);
});

test("packing keeps every pair, in order and within the size limit", () => {
  const check = (sizes) => {
    const questions = sizes.map((size) => question("x".repeat(size)));
    const requests = packRequests(questions);
    expect(requests.flat()).toEqual(questions);
    for (const request of requests) expect(request.length === 1 || JSON.stringify(request).length < 48_100).toBe(true);
  };
  fc.assert(fc.property(fc.array(fc.nat(60_000)), check), { seed: 1, numRuns: 50 });
});

test("an estimate counts the requests that packing makes, and grows with the text", () => {
  expect(estimateUsage([])).toEqual({ requests: 0, input_tokens: 0, output_tokens: 0 });
  const short = estimateUsage(Array(41).fill(question("a")));
  expect(short.requests).toBe(3);
  expect(estimateUsage(Array(41).fill(question("a".repeat(301)))).input_tokens).toBe(short.input_tokens + 4100);
});
