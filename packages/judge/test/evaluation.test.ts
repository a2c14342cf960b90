import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startClaudeStandIn } from "../../../test/support/claude-stand-in.ts";
import { createVerifier } from "../src/claude/index.ts";
import { evaluate, readLabelledPairs, renderEvaluation } from "../src/evaluation/index.ts";

const folder = mkdtempSync(join(tmpdir(), "pairs-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  writeFileSync(join(folder, "pairs"), content);
  return readLabelledPairs(join(folder, "pairs"));
}
const ndjson = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const times = (count, a, same) => Array(count).fill({ a, b: "b", same });

async function start(concurrency = 1) {
  const claude = await startClaudeStandIn({ judge: (keep) => (keep.fact.startsWith("yes") ? "duplicate" : "unsure") });
  onTestFinished(claude.close);
  return { claude, verifier: createVerifier({ apiKey: claude.apiKey, baseUrl: claude.url, model: "m", concurrency }) };
}

const rows = [
  { a: "Zoë sings.", b: "Zoë hums.", same: false },
  { a: { source: "s", target: "t", id: "1" }, b: "x", same: 1 },
];
const blank = { source: "", relation: "", target: "", fact: "", t_valid: null, t_invalid: null, created_at: null };

test.each([
  ["NDJSON", ndjson(rows)],
  ["a JSON array", JSON.stringify(rows, null, 2)],
  ["gzip", gzipSync(ndjson(rows))],
  ["a byte-order mark, CRLF and blank lines", `\ufeff${ndjson(rows).replace("\n", "\r\n\r\n")}\r\n`],
  ["UTF-16", Buffer.from(`\ufeff${ndjson(rows)}`, "utf16le")],
])("reads sentences and edges from %s, a as keep and b as drop", async (_, content) => {
  expect(await read(content)).toMatchObject([
    { keep: { ...blank, fact: "Zoë sings." }, drop: { ...blank, fact: "Zoë hums." }, same: false },
    { keep: { ...blank, source: "s", target: "t" }, drop: { ...blank, fact: "x" }, same: true },
  ]);
});

test.each([
  [`${ndjson(rows)}\n\n{"a": `, "line 4:"],
  ['{"a": "x", "b": "y", "same": "false"}', "line 1: same must be true, false"],
  ['[{"a": "x", "same": true}]', "item 1: b is required"],
  ['{"a": {"fact": "x"}, "b": "y", "same": true}', "line 1: a.source is required"],
  ['{"a": "x", "b": " ", "same": true}', "line 1: b is empty"],
  ['{"a": "x", "b": "y", "same": true, "reverse": true}', "line 1: reverse cannot be true where same is"],
  ['{"a": "x", "b": "y", "same": false, "reverse": "no"}', "line 1: reverse must be true, false"],
  ['{"a": "x", "b": "y", "same": true, "replaces": true}', "line 1: replaces cannot be true where same is"],
  ['{"a": {"name": "x"}, "b": "y", "same": true}', "line 1: b must be a node"],
  ['{"a": {"name": "x", "facts": "y"}, "b": {"name": "y"}, "same": true}', "line 1: a.facts must be"],
  ["\n", "it holds none"],
  [Buffer.from(ndjson(rows), "latin1"), "save it as UTF-8"],
])("refuses a bad file and names the fault (%#)", async (content, fault) => {
  await expect(read(content)).rejects.toMatchObject({ code: "invalid_pairs", message: expect.stringContaining(fault) });
});

test("the shipped pairs are all different, and each category has both labels", async () => {
  const pairs = await readLabelledPairs(fileURLToPath(new URL("../../../eval/pairs.ndjson", import.meta.url)));
  expect(new Set(pairs.map(({ keep, drop }) => JSON.stringify([keep, drop]))).size).toBe(pairs.length);
  const categories = (label) =>
    new Set(pairs.filter(({ same, replaces }) => (replaces ?? same) === label).map(({ category }) => category));
  const changes = pairs.filter(({ replaces }) => replaces !== undefined);
  expect(categories(true)).toEqual(categories(false).add("rewording"));
  expect(changes.length).toBeGreaterThanOrEqual(100);
  expect(2 * changes.filter(({ replaces }) => replaces).length).toBeLessThanOrEqual(changes.length);
});

test("reports precision and recall with Wilson intervals, and the wrong merges", async () => {
  const { claude, verifier } = await start();
  claude.next("normal", "omits_first");
  const labelled = [
    ...times(8, "yes", true),
    ...times(2, "yes\u001b[2J\n", false),
    ...times(8, "no", true),
    ...times(12, "no", false),
  ];
  const result = await evaluate(verifier, await read(ndjson(labelled)), {});
  expect(result).toMatchObject({ pairs: 30, unanswered: 10, requests: 2, input_tokens: 200, output_tokens: 20 });
  expect(result.wrong_merges.map(({ where }) => where)).toEqual(["line 9", "line 10"]);
  const text = renderEvaluation(result);
  expect(text).toContain("80.0% (95% interval 49.0% to 94.3%): 8 of 10");
  expect(text).toContain("50.0% (95% interval 28.0% to 72.0%): 8 of 16");
  expect(text).toContain("a, kept     yes [2J \n");
});

test("scores reverse where it is labelled, and nodes, each apart from duplicates", async () => {
  const { claude, verifier } = await start();
  claude.judge = (keep) => (keep.fact === "thin" ? "reverse" : "distinct");
  claude.judgeNodes = (keep) => (keep.name === "IBM" ? "same" : "unsure");
  const edges = (a, reverse) => ({ a, b: "b", same: false, reverse });
  const nodes = (name, same) => ({ a: { name }, b: { name: "I.B.M.", facts: ["It sells."] }, same });
  const labelled = [edges("thin", true), edges("thin", false), edges("thin"), edges("other", true), edges("x", true)];
  labelled.push(nodes("IBM", true), nodes("IBM", false), nodes("IBM", true));
  const result = await evaluate(verifier, await read(ndjson(labelled)), {});
  expect(result).toMatchObject({
    pairs: 8,
    requests: 2,
    precision: null,
    recall: null,
    reverse: { precision: { count: 1, of: 2 }, recall: { count: 1, of: 3 }, wrong_merges: [{ where: "line 2" }] },
    nodes: { precision: { count: 2, of: 3 }, recall: { count: 2, of: 2 }, wrong_merges: [{ where: "line 7" }] },
  });
  expect(renderEvaluation(result)).toContain("a, dropped  thin");
  expect(renderEvaluation(result)).toContain('b, dropped  I.B.M. ["It sells."]');
});

test("scores ends by both opinions, and each opinion alone", async () => {
  const { claude, verifier } = await start();
  claude.judge = (keep) => (keep.fact.includes("first") ? "replaces" : "distinct");
  claude.judgeAgain = (keep) => (keep.fact.includes("second") ? "replaces" : "distinct");
  const change = (fact, replaces) => ({
    a: { source: "", target: "", fact, recorded_at: "2025-05-01" },
    b: "b",
    same: false,
    replaces,
  });
  const labelled = [
    change("first, second", true),
    change("first, second", false),
    change("first", false),
    change("second", true),
    change("first, second"),
  ];
  const result = await evaluate(verifier, await read(ndjson(labelled)), {});
  expect(result).toMatchObject({
    ends: { precision: { count: 1, of: 2 }, recall: { count: 1, of: 2 }, wrong_merges: [{ where: "line 2" }] },
    first_opinion: { precision: { count: 1, of: 3 } },
    second_opinion: { precision: { count: 2, of: 3 }, recall: { count: 2, of: 2 } },
  });
  expect(renderEvaluation(result)).toContain(
    "Wrong ends: 1\n\nline 2\n  a, kept     first, second recorded 2025-05-01",
  );
});

test("keeps to its limit and its concurrency, and claims no precision without a merge", async () => {
  const { claude, verifier } = await start(2);
  const release = claude.hold();
  const running = evaluate(verifier, await read(ndjson(times(200, "no", true))), { limit: 90 });
  await expect.poll(() => claude.requests.length, { timeout: 5000 }).toBe(2);
  release();
  expect(renderEvaluation(await running)).toContain("Precision   not measured");
  expect([claude.pairsAsked().length, claude.mostInFlight]).toEqual([90, 2]);
});

test("asks no more once Claude cannot be used", async () => {
  const { claude, verifier } = await start();
  claude.otherwise = "spend_limit";
  const running = evaluate(verifier, await read(ndjson(times(200, "no", true))), {});
  await expect(running).rejects.toMatchObject({ code: "claude_spend_limit" });
  expect(claude.requests).toHaveLength(1);
});
