import { expect, onTestFinished, test } from "vitest";
import { countsFor, insertMemory, judge } from "../crashes/memory.ts";
import { firm, firmNames, knowing } from "../nodes/memory.ts";
import { dumpAll, runSql } from "../own-table/tables.ts";
import { insertRows, mem0Tables, mem0Words, uuidOf } from "../presets/tables.ts";
import { startTestApi } from "../support/api.ts";
import { insertEdges } from "../support/edges.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase, hasPgvector } from "../support/stack.ts";
import { expectSweepToEqualOwnRuns } from "./as-alone.ts";

async function serve(options) {
  const service = await startService(options);
  const api = await startTestApi(service.env, { edgeTable: options.edgeTable });
  onTestFinished(() => Promise.all([api.stop(), service.stop()]));
  return { ...service, client: api.client };
}

test("on the built-in table, a sweep leaves small and large projects as their own runs would", async () => {
  const { sql, claude, client } = await serve({ limits: { smallProjectEdges: 15 } });
  Object.assign(claude, { judge, judgeNodes: knowing(firmNames) });
  const projects = ["small", "other", "large"];
  for (const project of projects) {
    await insertMemory(sql, project, project === "large" ? 3 : 1);
    await insertEdges(sql, project, firm);
  }
  const dump = async () => [
    ...(await sql`select (to_jsonb(e) - 'deleted_at')::text, deleted_at is null as live from compactor.edges e order by 1`),
  ];

  const sweep = await expectSweepToEqualOwnRuns({ client, projects, dump, input: { tier: 2 }, merge_nodes: true });
  // Merging the firm's names uncovers one more copy in each project.
  expect(sweep.result).toEqual({ ...countsFor(5), exact_deduped: 10 + 3 });
  expect(sweep.details).toMatchObject({ nodes_merged: 6, edges_scanned: 48 });
  const withWorkflows = await sql`select distinct project from compactor.runs
    where sweep_id is not null and workflow_run_id is not null`;
  expect(withWorkflows).toEqual([{ project: "large" }]);
});

test.skipIf(!hasPgvector())("on mem0, a sweep leaves each user as their own run would", async () => {
  const DATABASE_URL = await createMigratedDatabase();
  await runSql(DATABASE_URL, mem0Tables(2));
  const { sql, claude, client } = await serve({
    env: { DATABASE_URL },
    edgeTable: { preset: "mem0", table: "public.mem0" },
  });
  claude.judge = () => "duplicate";
  const projects = ["ada", "bo", "cy"];
  for (const user_id of projects) {
    const memories = ["Likes tea", "Likes tea", "Likes to drink tea", "Plays chess"].map((data, n) => ({
      id: uuidOf(`${user_id} ${n}`),
      vector: data.includes("tea") ? "[1,0]" : "[0,1]",
      payload: { ...mem0Words(data), user_id, created_at: `2025-01-0${n + 1}T00:00:00+00:00` },
    }));
    await insertRows(sql, "mem0", memories);
    const payload = { data: "tea", user_id, linked_memory_ids: [memories[0].id, memories[2].id] };
    await insertRows(sql, "mem0_entities", [{ id: uuidOf(`${user_id} tea`), vector: "[1,1]", payload }]);
  }

  const sweep = await expectSweepToEqualOwnRuns({ client, projects, dump: () => dumpAll(sql), input: { tier: 2 } });
  expect(sweep.result).toEqual({ exact_deduped: 3, stale_gc: 0, semantic_merged: 3 });
});
