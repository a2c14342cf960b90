import { expect, onTestFinished, test } from "vitest";
import { refusing, startClaudeStandIn } from "../../../test/support/claude-stand-in.ts";
import { createVerifier } from "../src/index.ts";

const pair = (name) => ({ keep: { name: "IBM", facts: ["IBM makes computers."] }, drop: { name, facts: [] } });

async function start() {
  const claude = await startClaudeStandIn({ judgeNodes: (_, drop) => (drop.name === "I.B.M." ? "same" : "different") });
  onTestFinished(claude.close);
  const settings = { apiKey: claude.apiKey, baseUrl: claude.url, model: "m", retry: { firstDelayMs: 1 } };
  const verifier = createVerifier({ ...settings, concurrency: 1 });
  async function verdictsOn(questions) {
    const verdicts = new Map();
    const onReply = (settled, { answers }) => settled.map((one, place) => verdicts.set(one, answers[place]?.verdict));
    await verifier.verifyNodes(questions, { spend: () => true, settle() {}, onReply });
    return questions.map((question) => verdicts.get(question));
  }
  return { claude, verdictsOn };
}

test("shows Claude each node's name and facts, and nothing else", async () => {
  const { claude, verdictsOn } = await start();
  const { keep, drop } = pair("I.B.M.");
  expect(await verdictsOn([{ keep: { ...keep, id: "n1" }, drop, why: "acronym" }])).toEqual(["same"]);
  const { messages, output_config } = claude.requests[0].body;
  expect(JSON.parse(messages[0].content)).toEqual({ pairs: [{ pair: expect.any(String), keep, drop }] });
  const { verdict } = output_config.format.schema.properties.verdicts.items.properties;
  expect(verdict.enum).toEqual(["same", "different", "unsure"]);
});

test("batches, waits out an overload, and leaves only a refused pair unsure", async () => {
  const { claude, verdictsOn } = await start();
  claude.next("overloaded");
  claude.otherwise = refusing(({ drop }) => drop.name === "refused", "reasoning_extraction");
  const others = Array.from({ length: 23 }, (_, number) => `firm ${number}`);
  const verdicts = await verdictsOn(["I.B.M.", "refused", ...others].map(pair));
  expect(verdicts).toEqual(["same", "unsure", ...others.map(() => "different")]);
  expect(claude.requests.at(-1).pairs).toHaveLength(5);
});

test.each(["shifted", "renumbered", "omits_first"])("takes no verdict from a reply that is %s", async (behaviour) => {
  const { claude, verdictsOn } = await start();
  claude.next(behaviour);
  expect(await verdictsOn(["Ibiza", "I.B.M.", "Intel"].map(pair))).toEqual([undefined, undefined, undefined]);
});

test("takes no verdict on edges for one on nodes", async () => {
  const { claude, verdictsOn } = await start();
  claude.judgeNodes = () => "duplicate";
  expect(await verdictsOn([pair("I.B.M.")])).toEqual([undefined]);
});
