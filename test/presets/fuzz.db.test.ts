import { Database } from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import { examineDatabase, parseTableDescription, postgresStore } from "@compactor/store-postgres";
import fc from "fast-check";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { dumpAll, runSql } from "../own-table/tables.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase } from "../support/stack.ts";
import { insertRows } from "./tables.ts";

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
/** Names that end a string, an identifier or a statement, or look like a parameter. */
const odd = [`'); drop table canary; --`, `"; drop table canary; --`, "\\", "$1", "a b", "é{,}", "__proto__"];
const [oddColumn, oddTable] = [`x"; drop table canary; --'\\`, `n"'; --$1`];

const DATABASE_URL = await createMigratedDatabase();
const database = new Database(DATABASE_URL);
afterAll(() => database.close());
await runSql(
  DATABASE_URL,
  `create table canary as select 1 as alive; create table ${quoted(oddTable)} (id integer primary key, ${quoted(oddColumn)} text, vec real[], list jsonb);
    create table edges (id integer primary key, owner text, ${quoted(oddColumn)} text, doc jsonb, plain json,
      at timestamptz, gone timestamptz, tags text[], vec real[]);
    insert into ${quoted(oddTable)} values (1, 'a', '{1,0}', '[1, "2"]'), (2, 'a', '{1,0}', '{"a b": [1]}');`,
);
const values = ["Tea.", "2025-01-01", ["e1"], [1, 0], { "a b": "Tea." }, 7, null];
const doc = Object.fromEntries(odd.map((key, n) => [key, values[n]]));
await database.transaction((tx) =>
  insertRows(
    tx.$client,
    "edges",
    [1, 2, 3].map((id) => ({ id, owner: "ada", [oddColumn]: "Tea.", doc, plain: doc, tags: [`t${id}`], vec: [1, 0] })),
  ),
);

const key = fc.constantFrom(...odd);
const path = fc
  .tuple(fc.constantFrom("doc", "doc", "plain"), fc.array(key, { minLength: 1, maxLength: 2 }))
  .map((parts) => parts.flat().join("."));
const name = fc.oneof(path, fc.constantFrom("id", "owner", oddColumn, "doc", "at", "gone", "tags", "vec"), key);
const theirs = fc.oneof(
  fc.constantFrom("id", oddColumn, "vec", "list"),
  key.map((one) => `list.${one}`),
);
const table = fc.constantFrom(oddTable, oddTable, oddTable, "edges", odd[1]);
const elsewhere = fc.record(
  { table, column: theirs, on: fc.dictionary(theirs, name, { minKeys: 1, maxKeys: 2 }), per: theirs },
  { requiredKeys: ["table", "column", "on"] },
);
const names = fc.array(name, { maxLength: 2 });
const some = (entries: Record<string, fc.Arbitrary<unknown>>) =>
  fc.oneof(...Object.entries(entries).map(([entry, value]) => value.map((one) => ({ [entry]: one }))));
const column = some({
  ...Object.fromEntries(
    "relation fact t_valid created_at provenance attributes deleted_at merged_into"
      .split(" ")
      .map((field) => [field, name]),
  ),
  id: fc.oneof(
    name,
    names,
    name.map((one) => ["id", one]),
  ),
  project: fc.oneof(name, fc.array(fc.record({ column: name, prefix: key }), { maxLength: 2 })),
  embedding: fc.oneof(name, elsewhere),
  t_invalid: fc.oneof(name, fc.record({ column: name, last_day: fc.boolean() })),
});
const nodes = fc.oneof(name, elsewhere).map((node) => ({ source: node, target: node }));
const option = some({
  ...Object.fromEntries(
    "match_also ignore_fields bookkeeping inherit inherit_owners".split(" ").map((one) => [one, names]),
  ),
  namespaces: fc.array(fc.oneof(key, fc.constantFrom("*", "(", "[a-")), { maxLength: 2 }),
  references: fc.array(fc.record({ table, column: theirs, delete_empty: fc.boolean() }), { maxLength: 2 }),
  uuid_ids_only: fc.boolean(),
});
const working = { id: "id", fact: oddColumn, created_at: "doc.\\", deleted_at: null };
const nearlyRight = fc
  .tuple(
    fc.array(fc.oneof({ arbitrary: column, weight: 5 }, nodes), { maxLength: 2 }),
    fc.array(option, { maxLength: 2 }),
  )
  .map(([columns, options]) =>
    Object.assign({ table: "edges", columns: Object.assign({ ...working }, ...columns) }, ...options),
  );
const anything = fc.oneof(
  fc.jsonValue(),
  fc.record(
    {
      preset: fc.oneof(fc.constantFrom("mem0", "langgraph", "constructor"), fc.jsonValue()),
      table: fc.oneof(table, fc.jsonValue()),
      columns: fc.jsonValue(),
    },
    { requiredKeys: ["preset"] },
  ),
  fc.string({ unit: "binary-ascii" }).map((text) => ({ table: "edges", columns: { ...working, fact: `doc.${text}` } })),
);

/** The store, or undefined if the description is refused as a setting should be. */
async function open(json: unknown) {
  try {
    return await postgresStore(parseTableDescription(json)).open(database);
  } catch (error) {
    if (error instanceof Failure && error.code === "invalid_setting") return undefined;
    throw error;
  }
}

const scale = Number(process.env.TEST_DESCRIPTIONS ?? 1);

test("a generated description is refused with a reason, or else its table can be examined and read", async () => {
  let opened = 0;
  const check = async (json) => {
    const store = await open(json);
    if (!store) return;
    opened++;
    const findings = await examineDatabase(database, parseTableDescription(json));
    expect(findings.filter(({ what }) => what.includes("could not be checked"))).toEqual([]);
    const { items: projects } = await store.listProjects("all", { limit: 5 });
    await store.countEdgesIfFew(projects, null, 10);
    for (const project of projects) {
      const { items } = await store.listEdges({ project }, { limit: 5 });
      await store.readEdges(project, [...items.map(({ id }) => id), ...odd]);
      await store.findEdge(project, odd[0]);
    }
  };
  const described = fc.oneof({ arbitrary: nearlyRight, weight: 4 }, anything);
  await fc.assert(fc.asyncProperty(described, check), { seed: 1, numRuns: 120 * scale, endOnFailure: true });
  expect(opened).toBeGreaterThan(20);
  expect(await database.transaction((tx) => tx.$client`table canary`)).toHaveLength(1);
});

test("one that is accepted can be run and undone, and every table is then as it was", async () => {
  let source = postgresStore(parseTableDescription({ table: "edges", columns: working }));
  const service = await startService({ env: { DATABASE_URL }, source: { open: (opened) => source.open(opened) } });
  onTestFinished(() => service.stop());
  const before = await dumpAll(service.sql);
  let merged = 0;
  const check = async (json) => {
    const store = await open(json);
    const [project] = (await store?.listProjects("all", { limit: 1 }))?.items ?? [];
    fc.pre(project !== undefined);
    source = postgresStore(parseTableDescription(json));
    await service.reopenTable();
    const run = await service.compact({ project, tier: 2, max_llm_calls: 0, ignore_fields: "all" });
    expect([undefined, "id_not_unique"]).toContain(run.error?.code);
    merged += run.counts.exact_deduped;
    if (run.counts.exact_deduped + run.counts.stale_gc > 0)
      expect((await service.undo(run)).counts).toEqual(run.counts);
    expect(await dumpAll(service.sql)).toEqual(before);
  };
  await fc.assert(fc.asyncProperty(nearlyRight, check), { seed: 2, numRuns: 12 * scale, endOnFailure: true });
  expect(merged).toBeGreaterThan(5);
});
