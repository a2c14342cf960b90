import { expect, test } from "vitest";
import { copyKeyOf, Decisions, foldedHash, foldText } from "../src/index.ts";

test.for([
  ["Ada works at Acme.", " ADA  works\tat\u00a0acme\n"],
  ["WORKS_AT", "Works_At"],
  ["O'Brien lives in the U.S.", "o'brien lives in the u.s"],
  ["Zoe\u0308 É\u0301", "zoë é\u0301"],
  ["ΟΔΟΣ", "Οδος"],
  ["In 2020, Ada left", "in 2020, ada left."],
  ["It needs 5 MW.", "IT NEEDS 5 MW"],
  ["  ", ""],
])("%j folds as %j does", ([one, other]) => {
  expect(foldText(one)).toBe(foldText(other));
});

test.for([
  ["5 MW", "5 mw"],
  ["5MW", "5mw"],
  ["some mW", "some mw"],
  ["some MHz", "some mhz"],
  ["the password is Hunter2", "the password is hunter2"],
  ["see /etc/Hosts", "see /etc/hosts"],
  ["see C:\\Temp", "see C:\\temp"],
  ["see README.md", "see readme.md"],
  ["see .Xresources", "see .xresources"],
  ["Maße", "MASSE"],
  ["sí", "si"],
  ["x²", "x2"],
  ["ﬁn", "fin"],
  ["wait..", "wait."],
  ["now here", "nowhere"],
  ["yes!", "yes"],
  [".", ""],
])("%j stays apart from %j", ([one, other]) => {
  expect(foldText(one)).not.toBe(foldText(other));
});

test("the folded hash is a stored format", () => {
  expect(foldedHash({ source: "ada", relation: "WORKS_AT", target: "Acme", fact: "Ada works." })).toBe(
    "f+amU7k1xKSS+Yu1sM1LHs",
  );
});

const labelled = (relation, fact = "") => ({
  id: relation + fact,
  hash: relation + fact,
  source: "a",
  relation,
  target: "b",
  fact,
});

test.for([
  ["DEPENDS_ON", "depends-on", true],
  ["depends on", "Depends_On", true],
  ["top_10", "top 10", true],
  ["type A-", "type A", false],
  ["scored 1-2", "scored 1 2", false],
  ["offset_-5", "offset 5", false],
  ["dependson", "depends on", false],
])("the relations %j and %j are copies: %s", ([one, other, areCopies]) => {
  expect(copyKeyOf(labelled(one)) === copyKeyOf(labelled(other))).toBe(areCopies);
  expect(copyKeyOf(labelled("R", one))).not.toBe(copyKeyOf(labelled("R", other)));
});

test.for([
  ["depends on", "Depends On"],
  ["depends on", "DEPENDS_ON"],
  ["DEPENDS_ON", "depends-on"],
  ["is a-part_of", "IS A-PART_OF"],
])("a stored decision on %j, whose edges have gone, covers %j", ([decided, copy]) => {
  const keep = labelled(decided, "One");
  const drop = labelled(decided, "Other");
  const stored = { keep, drop, verdict: "distinct", keep_folded: foldedHash(keep), drop_folded: foldedHash(drop) };
  const decisions = new Decisions([stored]);
  const copies = ["one.", "other.", "third."].map((fact) => labelled(copy, fact));
  decisions.learn(copies);
  expect([decisions.keepApart(copies[0], copies[1]), decisions.keepApart(copies[0], copies[2])]).toEqual([true, false]);
});
