import { readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import postgres from "postgres";
import { expect, onTestFinished, test, vi } from "vitest";
import { startClaudeStandIn } from "../support/claude-stand-in.ts";
import { ndjson, runCommand, scratchFolder, startCommand } from "../support/command.ts";
import { startMemoryServiceStandIn } from "../support/memory-service-stand-in.ts";
import { createEmptyDatabase } from "../support/stack.ts";

// These start whole services, which takes minutes on an overloaded machine.
vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

const edge = (fact, fields = {}) => ({ source: "ada", relation: "AT", target: "acme", fact, ...fields });

async function withClaude() {
  const claude = await startClaudeStandIn({ judge: () => "duplicate" });
  onTestFinished(() => claude.close());
  return { claude, env: { ANTHROPIC_API_KEY: claude.apiKey, ANTHROPIC_BASE_URL: claude.url } };
}

test("--out is the file without what went, each group apart, and the user's own services are left alone", async () => {
  const [cwd, TMPDIR, { env }] = await Promise.all([scratchFolder(), scratchFolder(), withClaude()]);
  const [DATABASE_URL, memoryService] = await Promise.all([createEmptyDatabase(), startMemoryServiceStandIn()]);
  onTestFinished(() => memoryService.close());
  const entity = '{ "type": "entity", "name": "ada", "entityType": "person", "observations": [] }\n';
  const copy = edge("Ada works at Acme.", { project: "x", provenance: ["b"], t_valid: "2024-01-01T00:00:00Z" });
  const otherGroup = edge("Ada works at Acme.", { project: "y", embedding: [1, 0] });
  const reworded = edge("Acme employs Ada.", { project: "y", embedding: [1, 0.1] });
  const before =
    ndjson({ ...copy, provenance: ["a"], t_valid: "2020-01-01T00:00:00Z", embedding: [0.5, 1] }) +
    entity +
    ndjson(otherGroup, edge("Ada was an intern.", { project: "x", t_invalid: "2019-01-01" }), copy, reworded);
  await writeFile(join(cwd, "memory"), before, { mode: 0o600 });

  const { code, stdout, stderr } = await runCommand(["run", "memory", "--tier", "2", "--out", "new", "--json"], {
    cwd,
    env: { ...env, TMPDIR, DATABASE_URL, EDGE_TABLE: "absent.json", MEMORY_SERVICE_URL: memoryService.url },
  });

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout).projects).toMatchObject([
    { project: "x", run: { result: { exact_deduped: 1, stale_gc: 1, semantic_merged: 0 } } },
    { project: "y", changes: [{ stage: "semantic", edge_id: "line-00000003", survivor_id: "line-00000006" }] },
  ]);
  const heir = { ...copy, provenance: ["b", "a"], t_valid: "2020-01-01T00:00:00Z", embedding: [0.5, 1] };
  expect(await readFile(join(cwd, "new"), "utf8")).toBe(entity + ndjson(heir, reworded));
  expect((await stat(join(cwd, "new"))).mode & 0o777).toBe(0o600);
  expect(await readFile(join(cwd, "memory"), "utf8")).toBe(before);

  const sql = postgres(DATABASE_URL);
  expect(await sql`select from pg_namespace where nspname = 'compactor'`.finally(() => sql.end())).toHaveLength(0);
  expect(memoryService.requests).toEqual([]);
  expect(await readdir(TMPDIR)).toEqual([]);
});

test("Ctrl-C in mid-run removes the throwaway servers, and writes nothing", async () => {
  const [cwd, TMPDIR, { claude, env }] = await Promise.all([scratchFolder(), scratchFolder(), withClaude()]);
  claude.otherwise = "silence";
  const stdin = ndjson(edge("One.", { embedding: [1, 0] }), edge("The same.", { embedding: [1, 0] }));
  const command = startCommand(["run", "-", "--tier", "2", "--out", "new"], { cwd, stdin, env: { ...env, TMPDIR } });
  onTestFinished(async () => void (await command.signal("SIGKILL")));
  await expect.poll(() => claude.requests.length, { timeout: 240_000 }).toBe(1);
  const [scratch] = await readdir(TMPDIR);
  const postmaster = Number.parseInt(
    await readFile(join(TMPDIR, scratch, "postgres/cluster/postmaster.pid"), "utf8"),
    10,
  );

  expect(await command.signal("SIGINT")).toMatchObject({ code: 130, stdout: "" });
  expect(() => process.kill(postmaster, 0)).toThrow("ESRCH");
  expect([await readdir(TMPDIR), await readdir(cwd)]).toEqual([[], []]);
});

test.each([
  ["a link to its input", ["edges.csv", "--out", "link"], "never overwritten"],
  ["--out for GraphML", ["edges.graphml", "--out", "new"], "GraphML cannot be written"],
  ["--merge-nodes without a key", ["edges.csv", "--merge-nodes"], "--merge-nodes needs ANTHROPIC_API_KEY"],
  ["a date that reads two ways", ["edges.csv"], "pass --date-order dmy or --date-order mdy"],
])("%s is refused with exit code 2", async (_, args, message) => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, "edges.csv"), "source,target,fact,t_invalid\na,b,c,03/04/2025\n");
  await writeFile(join(cwd, "edges.graphml"), "<graphml></graphml>");
  await symlink("edges.csv", join(cwd, "link"));
  const { code, stdout, stderr } = await runCommand(["run", ...args, "--json"], { cwd });
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(JSON.parse(stdout).error.message).toContain(message);
});

test("without a key, the demo runs tier 1 and says what tier 2 would ask", async () => {
  const { code, stdout } = await runCommand(["demo"]);
  expect(code).toBe(0);
  expect(stdout).toContain("16 of 48 edges removed");
  expect(stdout).toContain("Maya lives in Porto. [e01], ended 2023-02-28");
  expect(stdout).toMatch(
    /as a field differs: "user_id" \(1\).*\n.*\[e36\], user_id "tomas"\n.*\[e45\], user_id "maya"/,
  );
  expect(stdout).toContain("ANTHROPIC_API_KEY is not set");
  expect(stdout).toMatch(
    /may have changed.*(\n.*)*\n.*weighs 12 kilograms.*\n.*weighs 14.*\n.*decide e43 supersedes e23/,
  );
  expect(stdout).toMatch(/It would ask Claude about up to 8 pairs.* \$0\.00\d+ with claude-haiku-5-5/);
});
