import fc from "fast-check";
import { expect, test } from "vitest";
import { compareWords } from "../src/pairs/word-diff.ts";

const marked = (text, other) => compareWords(text, other).flatMap((span) => (span.differs ? span.text : []));

test.each([
  ["Ada does not swim.", "Ada does swim.", ["not"]],
  ["Ada does swim.", "Ada does not swim.", []],
  ["It weighs 12.5 kg.", "It weighs 12.7 kg.", ["12.5"]],
  ["Rex is very much afraid of storms", "Rex is not so keen on storms", ["very much afraid of"]],
  ["Маша живёт в Москве", "Маша живёт в Минске", ["Москве"]],
  ["私は東京に住む", "私は大阪に住む", ["東京"]],
])("marks the words of %j that %j lacks", (text, other, words) => {
  expect(marked(text, other)).toEqual(words);
});

test("marks the whole of two long facts that share next to nothing", () => {
  const [text, other] = ["a ".repeat(5000), "b ".repeat(5000)];
  expect(marked(text, other)).toEqual([text]);
});

test("never alters the text", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "bc", " ", "\n", ".", "<", "é", "👩‍🔬", "東") });
  const keepsText = (a, b) => compareWords(a, b).reduce((all, span) => all + span.text, "") === a;
  fc.assert(fc.property(text, text, keepsText), { seed: 1 });
});
