import {
  Census,
  chooseNodeMerges,
  FactSamples,
  FieldRules,
  fieldsOf,
  findCandidates,
  hideId,
  MAX_CANDIDATES,
  NodeDecisions,
  recheckNodeMerges,
} from "@compactor/rules";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const ref = (name) => ({ id: name, name });
const link = (source, target, attributes = {}, fact = "") => ({
  id: "",
  source: ref(source),
  target: ref(target),
  relation: "has",
  fact,
  traits: { match: "", lacks: "nothing" as const, fields: fieldsOf(Object.entries(attributes)) },
});

function censusOf(links, choice = {}) {
  const census = new Census(new FieldRules(choice));
  for (const one of links) census.add(one);
  return census;
}

/** Each name gets an edge to a bare id of its own, for each time that it is listed. */
const linksOf = (names) => names.map((name, place) => link(name, String(place)));
const arrow = ({ keep, drop }) => `${drop.id} > ${keep.id}`;
const candidatesOf = async (links, choice = {}) =>
  (await findCandidates(await censusOf(links, choice).mergeable())).map(arrow);

async function plan(names, judge, made = [], mergedInto = new Map()) {
  const [census, findings] = [censusOf(linksOf(names)), []];
  const decisions = new NodeDecisions(
    made.map(([drop_id, verdict, keep_id]) => ({ keep_id, drop_id, verdict })),
    mergedInto,
  );
  const decided = decisions.merges(census);
  for (let questions = await findCandidates(await census.mergeable()); ; ) {
    findings.push(...questions.map((pair) => ({ ...pair, outcome: judge(pair.keep.id, pair.drop.id) })));
    const chosen = chooseNodeMerges(findings, decisions, decided);
    if (chosen.questions.length === 0) return { ...chosen, decided, findings };
    questions = chosen.questions;
  }
}

describe("candidates", () => {
  test.each([
    ["I.B.M.", "IBM"],
    ["IBM", "International Business Machines"],
    ["DoD", "the Department of Defense"],
    ["Gates", "Bill Gates"],
    ["J. Smith", "John Smith"],
    ["Microsoft Corp", "Microsoft Corporation"],
    ["Zürich", "ZURICH"],
    ["Katherine", "Catherine"],
    ["北京", "北京市"],
  ])("%s is tried against %s", async (drop, keep) => {
    expect(await candidatesOf(linksOf([drop, keep, keep]))).toEqual([`${drop} > ${keep}`]);
  });

  test("the fuller name survives, however few edges it has", async () => {
    expect(await candidatesOf(linksOf(["Gates", "Gates", "Bill Gates"]))).toEqual(["Gates > Bill Gates"]);
  });

  test("names with nothing alike meet through their neighbours, or their vectors", async () => {
    const links = ["Mumbai", "Bombay"].flatMap((city) => [link(city, "1"), link(city, "2")]);
    expect(await candidatesOf([...links, link("Mumbai", "3")])).toEqual(["Bombay > Mumbai"]);
    const nodes = await censusOf(linksOf(["Peking", "Beijing"])).mergeable();
    expect((await findCandidates(nodes, [["Peking", "Beijing", 0.9]])).map(arrow)).toEqual(["Peking > Beijing"]);
  });

  test("bare ids, numbers and names that differ in a number have none", async () => {
    const id = "0f8fad5b-d9cb-469f-a165-70867728950e";
    expect(await candidatesOf(linksOf([id, id.toUpperCase(), "1.0", "10", "", " ", "Room 101", "Room 102"]))).toEqual(
      [],
    );
  });

  test("one user's Mum is not another's, and a node of two owners has none", async () => {
    const [ann, bob] = [{ user_id: "ann" }, { user_id: "bob" }];
    expect(await candidatesOf([link("Mum", "1", ann), link("mum", "2", bob)])).toEqual([]);
    expect(await candidatesOf([link("Mum", "1", ann), link("mum", "2", ann), link("3", "mum", bob)])).toEqual([]);
    const links = [link("Mum", "1", { ...ann, locale: "en" }), link("mum", "2", ann)];
    expect(await candidatesOf(links)).toEqual(["mum > Mum"]);
    expect(await candidatesOf(links, { match_also: ["locale"] })).toEqual([]);
  });
});

describe("merges", () => {
  const smiths = ["Smith", "John Smith", "Jane Smith"];
  const bySurname = (_keep, drop) => (drop === "Smith" ? "same" : "different");

  test("a short name that is the same as two different nodes stays for a person", async () => {
    const { merges, kept } = await plan(smiths, bySurname);
    expect(merges).toEqual([]);
    expect(kept.filter(({ reason }) => reason === "ambiguous").map(({ drop }) => drop.id)).toEqual(["Smith", "Smith"]);
  });

  test("either answer of a person settles it", async () => {
    const apart = await plan(smiths, bySurname, [["Smith", "different", "Jane Smith"]]);
    expect(apart.merges.map(arrow)).toEqual(["Smith > John Smith"]);
    const same = await plan(smiths, bySurname, [["Smith", "same", "Jane Smith"]]);
    expect([...same.decided, ...same.merges].map(arrow)).toEqual(["Smith > Jane Smith"]);
  });

  test("two nodes that a person keeps apart never meet in a third, now or later", async () => {
    const made = [["Bill", "different", "Gates"]];
    expect((await plan(["Bill Gates", "Bill", "Gates"], () => "same", made)).merges).toHaveLength(1);
    const later = await plan(["Bill Gates", "Gates"], () => "same", made, new Map([["Bill", "Bill Gates"]]));
    expect(later.merges).toEqual([]);
  });

  test("whatever is answered, each merge has `same` on its very pair, and none is in a chain", async () => {
    const word = fc.constantFrom("Ada", "ada", "A.", "King", "Kings", "Byron", "Lovelace", "AL", "The");
    const names = fc.array(
      fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(" ")),
      { minLength: 8, maxLength: 30 },
    );
    const verdict = fc.constantFrom("same", "same", "same", "same", "same", "different", "unsure", "unverified");
    let merged = 0;
    const property = fc.asyncProperty(names, fc.func(verdict), async (names, answer) => {
      const judge = (...pair) => answer(pair.sort());
      const { merges, findings } = await plan(names, judge);
      const survivors = new Map(merges.map(({ keep, drop }) => [drop.id, keep.id]));
      const rootOf = ({ id }) => survivors.get(id) ?? id;
      expect(survivors.size).toBe(merges.length);
      for (const [drop, keep] of survivors) expect([judge(keep, drop), survivors.has(keep)]).toEqual(["same", false]);
      for (const { keep, drop, outcome } of findings) {
        if (outcome === "different") expect(rootOf(keep)).not.toBe(rootOf(drop));
      }
      const candidates = await candidatesOf(linksOf(names));
      for (const name of names) {
        expect(candidates.filter((pair) => pair.startsWith(`${name} > `)).length).toBeLessThanOrEqual(MAX_CANDIDATES);
      }
      expect(await candidatesOf(linksOf(names).reverse())).toEqual(candidates);
      merged += merges.length;
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
    expect(merged).toBeGreaterThan(100);
  });
});

describe("the recheck of a merge", () => {
  const planned = (drop, keep) => ({ seq: 1, stage: "node" as const, drop, keep, decided_by: "claude" as const });
  const now = censusOf(linksOf(["Ada", "A. King", "Ada King"]));
  const different = (keep_id, drop_id) => new NodeDecisions([{ keep_id, drop_id, verdict: "different" }]);

  test.for([
    [ref("Ada"), ref("Ada King"), undefined],
    [{ id: "Ada", name: "Eve" }, ref("Ada King"), "node_changed"],
    [ref("Ada"), { id: "Ada King", name: "Eve King" }, "survivor_changed"],
    [ref("Eve"), ref("Ada King"), "node_missing"],
    [ref("Ada"), ref("Eve King"), "survivor_missing"],
  ])("of %j into %j gives %s", ([drop, keep, reason]) => {
    expect(recheckNodeMerges([planned(drop, keep)], now, new NodeDecisions([]))).toEqual([reason]);
  });

  test("heeds a person who has since told two nodes apart, also where they would meet in a third", () => {
    const merges = ["Ada", "A. King"].map((name) => planned(ref(name), ref("Ada King")));
    expect(recheckNodeMerges(merges, now, different("Ada King", "Ada"))).toEqual(["decided_distinct", undefined]);
    expect(recheckNodeMerges(merges, now, different("Ada", "A. King"))).toEqual([undefined, "decided_distinct"]);
  });
});

test.for([
  [["ada"], ["ada"], ["Ada > Ada King"]],
  [["ada"], ["bo"], []],
  [["ada", "bo"], ["ada", "bo"], []],
])("a person's merge of a node of %j into one of %j plans %j", ([ofDrop, ofKeep, merges]) => {
  const owned = (name, owners) => owners.map((user_id) => link(name, "1", { user_id }));
  const census = censusOf([...owned("Ada", ofDrop), ...owned("Ada King", ofKeep)]);
  const decisions = new NodeDecisions([{ keep_id: "Ada King", drop_id: "Ada", verdict: "same" }]);
  expect(decisions.merges(census).map(arrow)).toEqual(merges);
});

test("a node shows the same few facts in any order of reading, and first one that joins the pair", () => {
  const links = Array.from({ length: 30 }, (_, n) => link("Acme", String(n), {}, `Fact ${n % 20}.`));
  const shown = [links, links.toReversed()].map((order) => {
    const samples = new FactSamples(["Acme", "Acme Holdings"]);
    for (const one of [...order, link("Acme Holdings", "Acme")]) samples.add(one);
    return samples.show({ keep: ref("Acme Holdings"), drop: ref("Acme") });
  });
  expect(shown[0]).toEqual(shown[1]);
  expect(shown[0].keep.facts).toEqual(["Acme Holdings has Acme"]);
  expect([shown[0].drop.facts[0], new Set(shown[0].drop.facts).size]).toEqual(["Acme Holdings has Acme", 5]);
});

test("a decision whose names are hidden keeps apart all that it did with them", () => {
  const made = [{ keep_id: hideId("Linda"), drop_id: hideId("Lovelace"), verdict: "different" as const }];
  const merged = new NodeDecisions(made, new Map([["Lovelace", "Ada"]]));
  expect([merged.keepApart("Ada", "Linda"), merged.keepApart("Ada", "Lovelace")]).toEqual([true, false]);

  const decisions = new NodeDecisions(made);
  expect(decisions.forbid("Ada", "Lovelace", () => undefined)).toBe(false);
  expect(decisions.forbid("Ada", "Linda", (id) => (id === "Lovelace" ? "Ada" : undefined))).toBe(true);
});
