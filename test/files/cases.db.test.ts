// Small files as people keep them, through an import and through the steps of `compactor run --out`.
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "@compactor/runtime";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { compactEach, rewritten } from "../../apps/cli/src/files/compact-groups.ts";
import { splitByGroup } from "../../apps/cli/src/files/groups.ts";
import { bytesOf, collect } from "../../packages/formats/test/reading.ts";
import { startTestApi } from "../support/api.ts";
import { ndjson, scratchFolder } from "../support/command.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService();
const { client, stop } = await startTestApi(service.env);
afterAll(() => stop().then(() => service.stop()));
// A file's rows go to the project `default`, or to that of their group.
beforeEach(() => service.sql`truncate compactor.edges`.then(() => {}));

const caseFile = (name) => readFileSync(packageFile("test/files/cases", name), "utf8");
const importCase = (name, options = {}) => client.importEdges(newProject(), caseFile(name), options);
const refusal = (problem) => ({ problem: { status: 422, ...problem } });

async function run(text, more = {}) {
  const flags = { out: "new", examples: 0, ...more };
  const split = await splitByGroup(bytesOf(text), flags, await scratchFolder(), "run");
  const results = await compactEach(client, split, flags, new AbortController().signal);
  const out = String(await collect(rewritten(() => bytesOf(text), results, flags)));
  const [{ report, changes }] = results;
  expect(report.run.status).toBe("succeeded");
  return { out, read: report.run.details.edges_scanned, gone: changes.length, warnings: split.warnings };
}

const withoutLine = (text, line) =>
  text
    .split(/(?<=\n)/)
    .toSpliced(line - 1, 1)
    .join("");

describe("one id on different facts", () => {
  test("refuses an import, and names the lines and both ways on", async () => {
    const project = newProject();
    await expect(client.importEdges(project, caseFile("repeated-id.ndjson"))).rejects.toMatchObject(
      refusal({
        code: "repeated_id",
        lines: [{ line: 2, problem: expect.stringContaining('"7" is also on line 1') }],
        detail: expect.stringMatching(/columns=id=.*on_repeated_id=last/),
      }),
    );
    expect(await client.edges(project).all()).toEqual([]);
    expect(await importCase("repeated-id.ndjson", { columns: "id=" })).toMatchObject({ inserted: 3 });
    expect(await importCase("repeated-id.ndjson", { on_repeated_id: "last" })).toMatchObject({ inserted: 2 });
  });

  test("is left alone by a run, so that the allergy stays", async () => {
    const text = caseFile("repeated-id.ndjson");
    expect(await run(text)).toMatchObject({ out: text, warnings: [{ code: "ids_left_alone" }] });
  });

  test.each([{ user_id: "bo" }, { source: "a", target: "b" }, { relation: "R" }])(
    "may differ only in %j",
    async (other) => {
      const row = { id: "1", fact: "Likes tea", user_id: "ada" };
      await expect(client.importEdges(newProject(), ndjson(row, { ...row, ...other }))).rejects.toMatchObject(
        refusal({ code: "repeated_id" }),
      );
    },
  );

  test("is not a later version of one fact, which wins", async () => {
    const project = newProject();
    const row = { id: "1", fact: "Likes tea", user_id: "ada" };
    await client.importEdges(project, ndjson({ ...row, mood: "calm" }, { ...row, mood: "glad" }));
    expect(await client.edges(project).all()).toMatchObject([{ attributes: { mood: "glad" } }]);
  });
});

describe("columns", () => {
  const nodes = "source=Person,target=Thing,fact=Note";

  test("an id of a customer can be left unmapped", async () => {
    await expect(importCase("id-of-a-customer.csv", { columns: nodes })).rejects.toMatchObject(
      refusal({ code: "repeated_id" }),
    );
    expect(await importCase("id-of-a-customer.csv", { columns: `${nodes},id=` })).toMatchObject({ inserted: 3 });
  });

  test("so can a quarter and a project, which leaves one project", async () => {
    const result = await importCase("quarter-as-date.csv", { columns: `${nodes},id=,created_at=,project=` });
    expect(result).toMatchObject({ inserted: 3, other_columns: ["ID", "Project", "Created At"] });
  });

  test("those of the header are offered", async () => {
    const columns = ["Who", "Whom", "Sentence"];
    await expect(importCase("cell-of-three-lines.csv")).rejects.toMatchObject(refusal({ columns }));
    await expect(importCase("ragged-row.csv")).rejects.toMatchObject(refusal({ columns }));
    expect(await importCase("semicolons-and-commas.csv")).toMatchObject({
      columns: { fact: ["Text"] },
      other_columns: ["Entity1", "Entity2"],
    });
    const mapped = { columns: "source=Who,target=Whom,fact=Sentence" };
    expect(await importCase("cell-of-three-lines.csv", mapped)).toMatchObject({ inserted: 2 });
    await expect(importCase("ragged-row.csv", mapped)).rejects.toMatchObject(
      refusal({ lines: [{ line: 3 }, { line: 4 }] }),
    );
  });

  test("a sentence under an unknown name is asked for", async () => {
    await expect(importCase("observations.csv")).rejects.toThrow(/"title", "narrative"/);
    const text = caseFile("observations.csv");
    expect(await run(text, { columns: "fact=narrative" })).toMatchObject({ read: 2, out: withoutLine(text, 2) });
  });
});

test("a dry run says that rows without ids are there already, and that a row will be stored as deleted", async () => {
  const project = newProject();
  await client.importEdges(project, ndjson({ text: "Likes tea" }));
  const file = ndjson({ text: "Likes tea" }, { text: "Is new", deleted_at: "2026-01-01" });
  expect((await client.importEdges(project, file, { dry_run: true })).warnings).toMatchObject([
    { code: "stored_as_deleted" },
    { code: "probably_stored", message: expect.stringContaining(": 1.") },
  ]);
});

describe("a run", () => {
  test.each([
    ["valid-to.csv", 2, 3],
    ["mem0-get-all.json", 2, 2],
    ["qdrant-scroll.json", 2, 2],
    ["no-nodes.ndjson", 2, 1],
    ["notes.md", 3, 3],
  ])("reads %s as %i memories, and takes out only line %i", async (name, read, line) => {
    expect(await run(caseFile(name))).toMatchObject({ read, gone: 1, out: withoutLine(caseFile(name), line) });
  });

  test("with fold_text takes three spellings of a label as one", async () => {
    const text = caseFile("mcp-label-spelling.jsonl");
    expect(await run(text, { foldText: true })).toMatchObject({ gone: 2, out: withoutLine(withoutLine(text, 1), 1) });
  });

  test("keeps mem0's relation", async () => {
    const { results, relations } = JSON.parse(caseFile("mem0-get-all-graph.json"));
    const out = JSON.stringify({ results: results.slice(1), relations }, null, 1);
    expect(await run(caseFile("mem0-get-all-graph.json"))).toMatchObject({ read: 3, out });
  });

  test("writes back a start that the survivor lacked", async () => {
    const older = { text: "Ada works at Acme.", valid_from: "1 May 2019", created_at: "2024-01-01" };
    const newer = { text: older.text, created_at: "2025-01-01" };
    expect((await run(ndjson(older, newer))).out).toBe(ndjson({ ...newer, valid_from: "1 May 2019" }));
  });

  test("writes back the later time of a fact that was said again in fewer words", async () => {
    const fuller = { text: "Ada works at Acme as a nurse.", vector: [1, 0], createdAt: 1704067200000 };
    const later = { text: "Ada works at Acme.", vector: [1, 0], createdAt: 1735689600000 };
    service.claude.judge = () => "reverse";
    const { out } = await run(ndjson(fuller, later), { tier: 2, keep: "fullest" });
    expect(out).toBe(ndjson({ ...fuller, createdAt: later.createdAt }));
  });

  test("writes back the end of a fact that a newer one replaced, and keeps its row", async () => {
    const older = { text: "Lives in Berlin", vector: [1, 0], created_at: "2024-01-01T00:00:00Z" };
    const newer = { text: "Moved to Lisbon", vector: [1, 1], created_at: "2025-01-01T00:00:00Z" };
    service.claude.judge = () => "replaces";
    const { out } = await run(ndjson(older, newer), { tier: 2, endReplaced: true });
    expect(out).toBe(ndjson({ ...older, t_invalid: newer.created_at }, newer));
  });

  test("keeps two people's lists apart", async () => {
    const text = JSON.stringify({ ann: [{ text: "Likes tea" }], ben: [{ text: "Likes tea" }] });
    expect(await run(text)).toMatchObject({ read: 2, out: text });
    const numbered = text.replaceAll('"text"', '"id":1,"text"');
    await expect(client.importEdges(newProject(), numbered)).rejects.toMatchObject(refusal({ code: "repeated_id" }));
  });
});

describe("the MCP memory server", () => {
  /** What the real server reads from the text. */
  async function graphOf(text) {
    const MEMORY_FILE_PATH = join(await scratchFolder(), "memory.jsonl");
    await writeFile(MEMORY_FILE_PATH, text);
    const args = [packageFile("node_modules/@modelcontextprotocol/server-memory/dist/index.js")];
    const mcp = new Client({ name: "test", version: "1" });
    await mcp.connect(
      new StdioClientTransport({ command: process.execPath, args, env: { MEMORY_FILE_PATH }, stderr: "ignore" }),
    );
    onTestFinished(() => mcp.close());
    return (await mcp.callTool({ name: "read_graph", arguments: {} })).structuredContent;
  }

  test("opens our output, with every entity and every distinct observation", async () => {
    const { out, read, gone } = await run(caseFile("mcp-observations.jsonl"), { foldText: true });
    expect({ read, gone }).toEqual({ read: 5, gone: 1 });
    expect(await graphOf(out)).toEqual({
      entities: [
        { name: "Ada", entityType: "person", observations: ["lives in Leeds.", "Her home is in Leeds"] },
        { name: "Acme", entityType: "company", observations: ["Makes anvils"] },
      ],
      relations: [{ from: "Ada", to: "Acme", relationType: "works_at" }],
    });
  });

  test("opens it after nodes have merged", async () => {
    const entity = (name, ...observations) => ({ type: "entity", name, entityType: "company", observations });
    const relation = (from) => ({ type: "relation", from, to: "Armonk", relationType: "based_in" });
    service.claude.judgeNodes = (...pair) => (pair.every(({ name }) => name.startsWith("Acme")) ? "same" : "different");
    const text = ndjson(
      entity("Acme Corp", "Makes anvils"),
      entity("Acme", "Makes anvils", "Sells rockets"),
      relation("Acme"),
      relation("Acme Corp"),
    );
    expect(await graphOf((await run(text, { mergeNodes: true })).out)).toEqual({
      entities: [{ name: "Acme Corp", entityType: "company", observations: ["Makes anvils", "Sells rockets"] }],
      relations: [{ from: "Acme Corp", to: "Armonk", relationType: "based_in" }],
    });
  });
});
