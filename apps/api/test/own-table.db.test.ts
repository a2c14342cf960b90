import postgres from "postgres";
import { afterAll, expect, test } from "vitest";
import { startTestApi } from "../../../test/support/api.ts";
import { startService } from "../../../test/support/service.ts";
import { createMigratedDatabase } from "../../../test/support/stack.ts";

const [first, second] = ["1", "2"].map((digit) => `${digit.repeat(8)}-0000-4000-8000-000000000000`);
const columns = { id: "Id", source: "from", target: "to", fact: "body", created_at: "at", deleted_at: null };
const edgeTable = {
  table: "public.facts",
  columns: { ...columns, project: "tenant", t_invalid: "until", attributes: "extra" },
};

const DATABASE_URL = await createMigratedDatabase();
const sql = postgres(DATABASE_URL, { max: 1 });
await sql.unsafe(`
  create table facts ("Id" integer primary key, tenant uuid, "from" text, "to" bigint, body text, at timestamp,
    until timestamptz, extra json);
  insert into facts values
    (2, '${first}', 'ada', 1, 'same', '2025-01-01', null, '[1]'),
    (10, '${first}', 'ada', 1, 'same', '2025-01-02', 'infinity', '[1]'),
    (11, '${first}', 'ada', 1, 'ended', '2025-01-03', null, null),
    (12, '${first}', 'ada', 1, 'ended', '2025-01-04', now(), null),
    (20, '${second}', null, null, null, null, null, null),
    (30, null, 'ada', 1, 'same', null, null, null)`);
await sql.end();
const service = await startService({ env: { DATABASE_URL }, edgeTable });
const api = await startTestApi(service.env, { edgeTable });
const client = api.client;
afterAll(async () => {
  await api.stop();
  await service.stop();
});

test("projects and edges are read in the order of their own types, whatever is null", async () => {
  expect(await client.projects({ limit: 1 }).all()).toMatchObject([
    { project: first, counts: { live: 4, soft_deleted: 0, stale: 0, without_embedding: 4 } },
    { project: second },
  ]);
  const edges = await client.edges(first, { limit: 1 }).all();
  expect(edges.map(({ id }) => id)).toEqual(["2", "10", "11", "12"]);
  expect(edges[1]).toMatchObject({ target: "1", t_invalid: null, attributes: { value: [1] } });
  expect(await client.edge(second, "20")).toMatchObject({ source: "", fact: "", created_at: null, attributes: {} });
});

test("a table without a project column is the project `default`", async () => {
  const plain = await startTestApi(service.env, { edgeTable: { table: "facts", columns } });
  expect(await plain.client.projects().all()).toMatchObject([{ project: "default", counts: { live: 6 } }]);
  await plain.stop();
});

test("text that no id or project of the table could be finds nothing", async () => {
  for (const path of ["junk", "junk/edges/2", `${first}/edges/junk`, `${first}/edges/99999999999`]) {
    expect((await api.call(`GET /projects/${path}`)).status).toBe(404);
  }
  await expect(client.decide(first, { keep_id: "x", drop_id: "2", verdict: "distinct" })).rejects.toThrow(
    'no edge "x"',
  );
  expect([await client.edges("junk").all(), await client.reviews("junk").all()]).toEqual([[], []]);
  const cursor = Buffer.from("listEdges:junk").toString("base64url");
  await expect(client.edges(first).page(cursor)).rejects.toMatchObject({ problem: { field: "cursor" } });
});

test("an edge that a merge took out of the table still resolves, and reviews are listed", async () => {
  await client.compact({ project: first });
  expect(await client.edges(first, { include_deleted: true }).all()).toHaveLength(3);
  expect(await client.edge(first, "2")).toMatchObject({
    fact: "same",
    deleted_at: expect.any(String),
    merged_into: "10",
    resolved_id: "10",
  });
  expect(await client.reviews(first).all()).toMatchObject([{ keep_id: "12", drop_id: "11" }]);
});

test("an import is refused", async () => {
  await expect(client.importEdges(first, "[]")).rejects.toMatchObject({ status: 409, code: "import_refused" });
});
