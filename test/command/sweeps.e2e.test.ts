import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import postgres from "postgres";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { firm, firmNames, knowing } from "../nodes/memory.ts";
import { runSql } from "../own-table/tables.ts";
import { insertRows, mem0Tables, mem0Words, uuidOf } from "../presets/tables.ts";
import { startTestApi } from "../support/api.ts";
import { runCommand, scratchFolder } from "../support/command.ts";
import { insertEdges } from "../support/edges.ts";
import { startService } from "../support/service.ts";
import { createEmptyDatabase, hasPgvector } from "../support/stack.ts";

const service = await startService();
const api = await startTestApi(service.env);
afterAll(() => Promise.all([api.stop(), service.stop()]));

const compactor = (line) => runCommand(line.split(" "), { env: { COMPACTOR_URL: api.url } });
const json = async (line) => JSON.parse((await compactor(`${line} --json`)).stdout);

test("all projects are planned, applied, undone in part, and have their nodes merged", async () => {
  service.claude.judgeNodes = knowing(firmNames);
  await insertEdges(service.sql, "x", [{ id: "a" }, { id: "b" }, { id: "c" }]);
  await insertEdges(service.sql, "y", [{ id: "a" }, { id: "b" }, { id: "ending", t_invalid: 9 }]);
  await insertEdges(service.sql, "firm", firm);

  const { stdout } = await compactor("compact --all-projects --dry-run");
  expect(stdout).toContain("3 projects: 3 of 12 edges would go (dry run).");
  expect(stdout).toMatch(/Most changes\n {2}"x" +2 edges.*Waiting for review\n {2}"y" +1 pair/s);
  const applied = await json(`apply ${/compactor apply (\S+)/.exec(stdout)[1]}`);
  expect((await compactor(`undo ${applied.id} -p x`)).stdout).toContain("1 project: 2 edges brought back.");
  expect((await compactor(`status ${applied.id}`)).stdout).toContain("2 projects: 3 edges removed.");
  expect((await compactor(`cancel ${applied.id}`)).stderr).toContain("ended before");
  expect(await compactor(`undo ${applied.id} --edge a`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs the id of a run"),
  });

  expect(await json("merge-nodes --all-projects")).toMatchObject({
    kind: "nodes",
    result: { exact_deduped: 0 },
    details: { nodes_merged: 2 },
  });
});

test("a schedule is paused, resumed and fired, and a project that fails is named and fails the command", async () => {
  await insertEdges(service.sql, "large", [{ id: "a" }, { id: "b" }]);
  await api.client.putSchedule("s", { cron: "0 0 29 2 *", projects: ["large"], input: { max_changes: 0 } });
  expect([(await json("schedule s --pause")).paused, (await json("schedule s --resume")).paused]).toEqual([
    true,
    false,
  ]);
  const { code, stdout } = await compactor("schedule s --fire");
  expect(code).toBe(1);
  expect(stdout).toMatch(/Failed\n {2}"large" +The plan has 1 changes and --max-changes is 0/);
  expect((await compactor("compact -p large --skip-unchanged")).stderr).toContain(
    "--skip-unchanged needs --all-projects",
  );
});

test.skipIf(!hasPgvector())("survey prints the totals of a mem0 store, with nothing set up", async () => {
  const cwd = await scratchFolder();
  const DATABASE_URL = await createEmptyDatabase();
  await runSql(DATABASE_URL, mem0Tables(2));
  const sql = postgres(DATABASE_URL);
  onTestFinished(() => sql.end());
  const memory = (user_id, n) => ({
    id: uuidOf(`${user_id} ${n}`),
    vector: "[1,0]",
    payload: { ...mem0Words("Likes tea"), user_id, created_at: `2025-01-0${n}T00:00:00+00:00` },
  });
  await insertRows(sql, "mem0", [memory("ada", 1), memory("ada", 2), memory("bo", 1)]);
  await writeFile(join(cwd, "preset.json"), '{"preset": "mem0", "table": "public.mem0"}');

  const { code, stdout } = await runCommand(["survey"], { cwd, env: { DATABASE_URL, EDGE_TABLE: "preset.json" } });
  expect([code, stdout.split("\n")[0]]).toEqual([0, "2 projects: 1 of 3 edges would go (dry run)."]);
  expect(await sql`select from mem0`).toHaveLength(3);
});
