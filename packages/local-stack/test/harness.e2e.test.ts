import { Client, Connection } from "@temporalio/client";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../../test/support/proxy.ts";
import { createEmptyDatabase, createNamespace, hasPgvector } from "../../../test/support/stack.ts";

function open(url: string) {
  const sql = postgres(url, { max: 1 });
  onTestFinished(() => sql.end({ timeout: 0 }));
  return sql;
}

test("a database is empty, or a copy of the template it names", async () => {
  const template = await createEmptyDatabase();
  const sql = open(template);
  await sql`CREATE TABLE marker ()`;
  const vector = await sql`SELECT FROM pg_available_extensions WHERE name = 'vector'`;
  expect(vector.length === 1).toBe(hasPgvector());
  await sql.end();

  const marker = async (url: string) => (await open(url)`SELECT to_regclass('marker')::text AS name`)[0].name;
  expect(await marker(await createEmptyDatabase(new URL(template).pathname.slice(1)))).toBe("marker");
  expect(await marker(await createEmptyDatabase())).toBeNull();
});

test("each new namespace takes workflows at once, apart from the others", async () => {
  for (let round = 0; round < 3; round++) {
    const { address, namespace } = await createNamespace();
    const connection = await Connection.connect({ address });
    onTestFinished(() => connection.close());
    const { workflow } = new Client({ connection, namespace });
    const handle = await workflow.start("idle", { workflowId: "same", taskQueue: "compaction" });
    expect((await handle.describe()).status.name).toBe("RUNNING");
  }
});

test("the proxy goes silent, refuses and recovers", async () => {
  const proxy = await startProxy(await createEmptyDatabase());
  onTestFinished(proxy.close);
  const get = () => open(proxy.address)`SELECT 1 AS one`;
  const old = open(proxy.address);
  await old`SELECT 1`;

  proxy.silence("existing");
  const unanswered = old`SELECT 1`.then(
    () => "answered",
    () => "cut",
  );
  expect(await get()).toEqual([{ one: 1 }]);

  proxy.refuse();
  expect(await unanswered).toBe("cut");
  await expect(fetch(`http://127.0.0.1:${proxy.port}`)).rejects.toThrow("fetch failed");

  proxy.silence();
  const signal = AbortSignal.timeout(200);
  await expect(fetch(`http://127.0.0.1:${proxy.port}`, { signal })).rejects.toThrow("timeout");

  proxy.recover();
  expect(await get()).toEqual([{ one: 1 }]);
});
