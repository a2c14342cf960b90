import { expect, onTestFinished, test } from "vitest";
import { dumpAll, startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";
import { hasPgvector } from "../support/stack.ts";
import { insertRows, langGraphTables, mem0Tables, mem0Words, uuidOf } from "./tables.ts";

const input = { project: "ada", tier: 2, end_replaced: true };

async function start(tables, edgeTable) {
  const service = await startOn(tables, edgeTable);
  onTestFinished(service.stop);
  service.claude.judge = (keep, drop) =>
    keep.fact.startsWith("Moved") && drop.fact.startsWith("Lives") ? "replaces" : "distinct";
  return service;
}

test.runIf(hasPgvector())("mem0's replaced memories expire, but none that it has rewritten since", async () => {
  const service = await start(mem0Tables(), { preset: "mem0" });
  const { sql } = service;
  const memory = (name, data, created_at, more = {}) => ({
    id: uuidOf(name),
    vector: data.startsWith("Lives") ? "[1,0]" : "[0,1]",
    payload: { user_id: "ada", ...mem0Words(data), created_at, updated_at: created_at, ...more },
  });
  await insertRows(sql, "mem0", [
    memory("berlin", "Lives in Berlin", "2024-01-01T00:00:00-08:00"),
    memory("rewritten", "Lives in Porto", "2024-01-02T00:00:00-08:00", { updated_at: "2025-06-01T00:00:00-08:00" }),
    memory("by JavaScript", "Lives in Oslo", "2024-01-03T00:00:00Z", { updatedAt: "2025-06-01T00:00:00.000Z" }),
    memory("touched", "Lives in Rome", "2024-01-04T00:00:00Z"),
    memory("lisbon", "Moved to Lisbon", "2025-03-02T10:00:00Z"),
  ]);
  const plan = await service.compact({ ...input, dry_run: true });
  expect(plan.details.ended).toBe(2);
  await sql`update mem0 set payload = payload || '{"updated_at": "2025-07-01T00:00:00Z"}' where id = ${uuidOf("touched")}`;
  const before = await dumpAll(sql);

  const applied = await service.apply(plan);
  const expiring = () =>
    sql`select payload ->> 'data' as data, payload ->> 'expiration_date' as day from mem0 where payload ? 'expiration_date'`;
  expect([...(await expiring())]).toEqual([{ data: "Lives in Berlin", day: "2025-03-01" }]);
  expect(await service.changes(await service.compact(input))).toEqual([]);
  await service.undo(applied);
  expect(await dumpAll(sql)).toEqual(before);
});

test.runIf(hasPgvector())("LangGraph's store cannot hold an end, and refuses the input", async () => {
  const edgeTable = { preset: "langgraph", namespaces: ["memories.*"] };
  const service = await start(langGraphTables, edgeTable);
  const api = await startTestApi(service.env, { edgeTable });
  onTestFinished(api.stop);
  const { project, ...options } = input;
  const refusal = { status: 400, body: { detail: expect.stringMatching(/end_replaced.*lease/) } };
  expect(await api.call("POST /compactions", { json: input })).toMatchObject(refusal);
  expect(await api.call("POST /sweeps", { json: { projects: "all", input: options } })).toMatchObject(refusal);
});
