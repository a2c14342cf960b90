import { Database } from "@compactor/ledger";
import { createLogger, readSettings } from "@compactor/runtime";
import { openEdgeTable, parseTableDescription } from "@compactor/store-postgres";
import { startWorker } from "@compactor/worker";
import { afterAll, expect, test } from "vitest";
import { storeFor } from "../../apps/cli/src/store.ts";
import { startTestApi } from "../support/api.ts";
import { createMigratedDatabase } from "../support/stack.ts";
import { clearPublicSchema, columns, edgeColumns, plainTable, runSql, trigger } from "./tables.ts";

const url = await createMigratedDatabase();
const database = new Database(url);
afterAll(() => database.close());

async function open(statements: string, { match_also = [], ...remapped } = {}) {
  await runSql(url, clearPublicSchema + statements);
  const description = parseTableDescription({ table: "edges", columns: { ...columns, ...remapped }, match_also });
  return database.transaction((tx) => openEdgeTable(tx, description));
}

const rows = `create table rows (${edgeColumns}, primary key (id));`;
const view = (query: string) => `${rows} create view edges as ${query};`;
const withColumn = (column: string) => `${plainTable} alter table edges add ${column};`;
const partitioned = `create table edges (${edgeColumns}, primary key (id)) partition by range (id);
  create table low partition of edges for values from (0) to (10); create table high partition of edges default;`;

test.for([
  ["a missing table", "", {}, "no such table or view"],
  ["a column in the wrong case", plainTable, { fact: "Body" }, 'no column "Body" for fact (write "body")'],
  ["a missing match_also column", plainTable, { match_also: ["scope"] }, 'no column "scope" for match_also'],
  ["a time that is text", plainTable, { t_invalid: "note" }, '"note" is text, which cannot serve as t_invalid'],
  ["a merged_into of another type", withColumn("heir uuid"), { merged_into: "heir" }, "cannot hold an id"],
  ["a deleted_at that is never null", `${plainTable} alter table edges alter removed_at set not null`, {}, "NOT NULL"],
  [
    "a generated deleted_at",
    withColumn("gone timestamptz generated always as (invalid_at) stored"),
    { deleted_at: "gone" },
    '"gone" is computed',
  ],
  ["one column as end and deletion", plainTable, { deleted_at: "invalid_at" }, "both t_invalid and deleted_at"],
  ["one column as start and creation", plainTable, { t_valid: "inserted_at" }, "both t_valid and created_at"],
  ["one column under two names", view("select *, inserted_at as at from rows"), { t_invalid: "at" }, "serves as both"],
  ["a written column in match_also", plainTable, { match_also: ["removed_at"] }, "both deleted_at and match_also"],
  ["a view of live rows", view("select * from rows where removed_at is null"), {}, "the view hides the rows"],
  [
    "a view of a view of live rows",
    `${rows} create view live as select * from rows where tenant <> '' and removed_at is null; create view edges as table live`,
    {},
    "the view hides the rows",
  ],
  ["a view with a join", view("select rows.* from rows, generate_series(1, 2)"), {}, "cannot write through"],
  ["a view with a union", view("table rows union all table rows"), {}, "cannot write through"],
  [
    "an INSTEAD OF trigger",
    view("table rows") + trigger("instead of delete", "return old;"),
    {},
    "the INSTEAD OF trigger react",
  ],
  [
    "a rule under a view",
    `${view("table rows")} create rule keep as on delete to rows do instead nothing`,
    {},
    "rule keep",
  ],
  ["a materialized view", `${rows} create materialized view edges as table rows`, {}, "materialized view"],
  [
    "a foreign partition",
    `create foreign data wrapper none; create server far foreign data wrapper none;
      create table edges (${edgeColumns}) partition by list (id); create foreign table old partition of edges default server far`,
    {},
    "old is a foreign table",
  ],
])("%s is refused", async ([, statements, remapped, message]) => {
  await expect(open(statements, remapped)).rejects.toThrow(message);
});

test("a column may be both the project and a node, or both relation and fact", async () => {
  const { mapped } = await open(plainTable, { source: "tenant", relation: "body" });
  expect(mapped).toMatchObject({ source: { name: "tenant" }, relation: { name: "body" } });
});

test.for([
  [
    "a key under a view that sets a default",
    `${view("table rows")} create table cites (edge integer references rows on delete set default)`,
    "cites_edge_fkey of cites is ON DELETE SET DEFAULT",
  ],
  ["a cascade to itself", withColumn("heir integer references edges on delete cascade"), "other edges along"],
  [
    "a key to all partitions that sets null in rows without a key",
    `${partitioned} create table cites (e integer references edges on delete set null)`,
    "its rows have no key",
  ],
  [
    "a cascade from one partition",
    `${partitioned} create table cites (e integer references low on delete cascade)`,
    "cites",
  ],
  ["a table that inherits", `${plainTable} create table rich (extra text) inherits (edges)`, "a row of rich"],
  ["a column added under a view", `${view("table rows")} alter table rows add later text`, 'leaves out "later"'],
  [
    "a column that a view shows only converted",
    `${rows} alter table rows add score numeric;
      create view edges as select ${edgeColumns.replace(/(\w+) [^,]+/g, "$1")}, score::integer from rows`,
    'leaves out "score"',
  ],
])("%s is the one reason not to delete", async ([, statements, reason]) => {
  expect((await open(statements)).deleteHazards).toMatchObject([{ what: expect.stringContaining(reason) }]);
});

test.for([
  ["(tenant, id)", true],
  ["(id) include (note)", true],
  ["(id, note)", false],
  ["(id) where removed_at is null", false],
  ["(id, lower(note))", false],
])("a unique index on %s vouches for the ids: %s", async ([index, vouches]) => {
  const table = await open(`create table edges (${edgeColumns}); create unique index on edges ${index}`);
  expect(table.hasUniqueIds).toBe(vouches);
});

test("a wrong description stops both the worker and the API, naming every fault", async () => {
  await runSql(url, clearPublicSchema + plainTable);
  const edgeTable = { table: "edges", columns: { ...columns, id: "key", embedding: "note" } };
  const message = /EDGE_TABLE cannot be used with public.edges: there is no column "key".*"note" is text/;
  const settings = { ...readSettings({ DATABASE_URL: url }), edgeTable };
  await expect(startWorker(settings, storeFor(settings), createLogger("silent"))).rejects.toThrow(message);
  await expect(startTestApi({ DATABASE_URL: url }, { edgeTable })).rejects.toThrow(message);
});

test("leaving deleted_at out is not taken for null", () => {
  const { deleted_at, ...others } = columns;
  expect(() => parseTableDescription({ table: "edges", columns: others })).toThrow("deleted_at");
});
