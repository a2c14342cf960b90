import { expect, test } from "vitest";
import { riskOfMerge } from "../src/stages/assess/risk.ts";

const sentence = (fact) => ({ source: "", relation: "", target: "", fact });
const riskOf = (drop, keep) => riskOfMerge(sentence(keep), sentence(drop), 0.95);

test.each([
  ["Tomato is in a BLT.", "Lettuce is in a BLT."],
  ["James likes tea.", "Bo likes tea."],
  ["Lives in Berlin with Ada", "Lives in Berlin"],
  ["Paid 1,200 dollars", "Paid 1,300 dollars"],
  ["Ada doesn't swim.", "Ada swims."],
  ["Ada schwimmt nicht.", "Ada schwimmt."],
  ["我不喜欢茶", "我喜欢茶"],
  ["Живёт в Москве", "Живёт в столице"],
])("%s loses words in %s", (drop, keep) => {
  expect(riskOf(drop, keep).flags).toEqual(["loses_words"]);
});

test.each([
  ["Likes jazz", "Enjoys jazz"],
  ["The user lives in Zürich.", "Lives in zurich"],
  ["Ada's runway is 2,702.0 long.", "The runway of Ada has a length of 2702."],
  ["Ada doesn't swim.", "Ada never swims."],
  ["Lives in Berlin", "Lives in Berlin with Ada"],
])("%s loses no name, number or negation in %s", (drop, keep) => {
  expect(riskOf(drop, keep).flags).toEqual([]);
});

test("nodes differ by their words, and not by their spelling", () => {
  const edge = (source, target) => ({ source, relation: "KNOWS", target, fact: "They know each other." });
  const flags = (drop) => riskOfMerge(edge("Ada King", "Bo"), drop, 0.95).flags;
  expect([flags(edge("ada_king", "BO")), flags(edge("Bo", "Ada King"))]).toEqual([[], ["nodes_differ"]]);
});

test("a lost name outranks a lost plain word, which outranks a mere reordering", () => {
  const drops = ["Ada sings in Graz.", "Ada sings loudly in Rome.", "In Rome, Ada sings."];
  const [name, word, none] = drops.map((drop) => riskOf(drop, "Ada sings in Rome.").risk);
  expect([name > word, word > none]).toEqual([true, true]);
});

test("a survivor that adds a negation is as risky as one that loses a name", () => {
  expect(riskOf("Ada swims.", "Ada never swims.").risk).toBeGreaterThan(1);
});
