import fc from "fast-check";
import { expect, test } from "vitest";
import { Decisions, MergeOrder, numbersIn, setAsideTest, Timeline } from "../src/index.ts";

const outcome = fc.constantFrom("duplicate", "distinct", "reverse", "reverse", "conflict", "unsure", "unverified");
const graph = fc.integer({ min: 2, max: 14 }).chain((edges) => {
  const link = fc.option(
    fc.record({ similarity: fc.constantFrom(0.91, 0.95, 1, Number.NaN), outcome, isBarred: fc.boolean() }),
    { freq: 4 },
  );
  const all = Array.from({ length: edges }, (_, drop) =>
    Array.from({ length: drop }, (_, keep) => ({ keep, drop })),
  ).flat();
  return fc.array(link, { minLength: all.length, maxLength: all.length }).map((links) => ({
    edges,
    pairs: all.flatMap((pair, place) => (links[place] ? [{ ...pair, ...links[place] }] : [])),
  }));
});

function triedOneAtATime({ edges, pairs }, keepsFullest) {
  const [dropped, heirs, tried] = [new Set(), new Set(), new Map()];
  for (let edge = 0; edge < edges; edge++) {
    const rivals = pairs.filter(({ keep, drop }) => drop === edge && !dropped.has(keep));
    rivals.sort((a, b) => (b.similarity || 0) - (a.similarity || 0) || a.keep - b.keep);
    for (const pair of rivals.slice(0, 5)) {
      let { outcome } = pair;
      if (outcome === "duplicate" && heirs.has(edge)) outcome = "merged_elsewhere";
      if (outcome === "reverse" && keepsFullest && !pair.isBarred && !heirs.has(pair.keep)) outcome = "gave_way";
      tried.set(pairs.indexOf(pair), outcome);
      if (outcome !== "duplicate" && outcome !== "gave_way") continue;
      dropped.add(outcome === "duplicate" ? edge : pair.keep);
      heirs.add(outcome === "duplicate" ? pair.keep : edge);
      if (outcome === "duplicate") break;
    }
  }
  return tried;
}

test("merges as if it asked one pair at a time, however many it asks at once", () => {
  const property = fc.property(graph, fc.integer({ min: 1, max: 30 }), fc.boolean(), (given, atOnce, keepsFullest) => {
    const column = (name) => given.pairs.map((pair) => pair[name]);
    const numbered = {
      keep: Uint32Array.from(column("keep")),
      drop: Uint32Array.from(column("drop")),
      similarity: Float32Array.from(column("similarity")),
    };
    const mayReverse = keepsFullest ? (pair) => !given.pairs[pair].isBarred : undefined;
    const order = new MergeOrder(given.edges, numbered, () => true, mayReverse);
    for (let asked = order.nextQuestions(atOnce); asked.length > 0; asked = order.nextQuestions(atOnce)) {
      for (const pair of asked) order.answer(pair, given.pairs[pair].outcome);
    }
    expect(order.tried).toEqual(triedOneAtATime(given, keepsFullest));
  });
  fc.assert(property, { seed: 1, numRuns: 800 });
});

test.for([
  ["1,000", "1000.0"],
  ["007", "7"],
  ["0.50", "00.5"],
  ["1,234,567.80", "1234567.8"],
  ["1,2", "1 and 2"],
  ["1,0000", "1 and 0"],
  ["-5", "5"],
])("reads %s and %s as the same numbers", ([one, other]) => {
  expect(numbersIn(one)).toEqual(numbersIn(other));
});

const policy = { asOf: "2026-01-01T00:00:00Z", keepHistory: false, staleBefore: null, purgeBefore: null };
const edge = {
  id: "a",
  hash: "a",
  source: "ada",
  relation: "",
  target: "acme",
  fact: "",
  t_valid: null,
  t_invalid: null,
  traits: {},
};
const uuid = "11111111-1111-4111-8111-111111111111";

test.for([
  [{ fact: "order 17" }, { fact: "order 18" }, "different_numbers"],
  [{ fact: "card 12345678901234567890" }, { fact: "card 12345678901234567891" }, "different_numbers"],
  [{ fact: "order 17 of 2024" }, { fact: "order 17" }, null],
  [{ fact: "order" }, { fact: "order 17" }, null],
  [{ source: "17" }, { source: "ada" }, "different_nodes"],
  [{ source: "Ada L." }, { source: uuid }, "different_nodes"],
  [{ source: uuid, target: "7" }, { source: "7", target: uuid }, null],
  [{ source: "Ada L." }, { source: "ada" }, null],
  [{ t_invalid: "2027-01-01T00:00:00Z" }, {}, "would_shorten"],
  [{ t_invalid: "2027-01-01T00:00:00Z" }, { t_invalid: "2027-01-01T00:00:00.000001Z" }, "would_shorten"],
  [{ t_valid: "2027-01-01T00:00:00Z" }, {}, "would_shorten"],
  [{ t_valid: "2027-01-01T00:00:00Z" }, { t_valid: "2028-01-01T00:00:00Z" }, "would_shorten"],
  [{ t_valid: "2027-01-01T00:00:00Z" }, { t_valid: "2027-01-01T00:00:00Z" }, null],
])("of %j and %j says: %s", ([keep, drop, reason]) => {
  expect(setAsideTest(policy, new Decisions([]), new Timeline())({ ...edge, ...keep }, { ...edge, ...drop })).toBe(
    reason,
  );
});
