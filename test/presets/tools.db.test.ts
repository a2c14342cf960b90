// Tables of the shape that other memory tools give theirs, each described as `doctor --suggest` does.
import { Database } from "@compactor/ledger";
import { examineDatabase, parseTableDescription, suggestDescription } from "@compactor/store-postgres";
import { expect, onTestFinished, test } from "vitest";
import { dumpAll, runSql } from "../own-table/tables.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase } from "../support/stack.ts";

async function given(table: string, statements: string) {
  const DATABASE_URL = await createMigratedDatabase();
  await runSql(DATABASE_URL, statements);
  const database = new Database(DATABASE_URL);
  onTestFinished(() => database.close());
  const suggestion = await database.transaction((tx) => suggestDescription(tx, table));
  const description = JSON.parse(JSON.stringify(suggestion.description));
  return {
    description,
    notes: suggestion.notes.join("\n"),
    async warnings(columns = {}) {
      const described = parseTableDescription({ ...description, columns: { ...description.columns, ...columns } });
      return (await examineDatabase(database, described)).flatMap(({ check, what }) => (check === "tool" ? what : []));
    },
    /** Runs, lets `check` look at the tables, and undoes. */
    async compactAndUndo(input, check) {
      const service = await startService({ env: { DATABASE_URL }, edgeTable: description });
      onTestFinished(() => service.stop());
      service.claude.judge = () => "duplicate";
      const before = await dumpAll(service.sql);
      const run = await service.compact(input);
      expect(run).toMatchObject({ status: "succeeded", details: { skipped: 0 } });
      await check(async (query) => [...(await service.sql.unsafe(query).values())].map((row) => row.join(" ")));
      expect((await service.undo(run)).counts).toEqual(run.counts);
      expect(await dumpAll(service.sql)).toEqual(before);
    },
  };
}

test("Hindsight: the links that are said to be expendable leave with a copy, and come back", async () => {
  const { description, compactAndUndo } = await given(
    "memory_units",
    `create table memory_units (id integer primary key, bank_id text, text text, fact_type text, embedding real[],
        created_at timestamptz default '2025-01-01');
      create table memory_links (from_unit_id integer references memory_units on delete cascade,
        to_unit_id integer references memory_units on delete cascade, link_type text, weight float8);
      create table unit_entities (unit_id integer references memory_units on delete cascade, entity_id integer,
        primary key (unit_id, entity_id));
      insert into memory_units (id, bank_id, text) values (1, 'b', 'Tea.'), (2, 'b', 'Tea.'), (3, 'b', 'Tea.'), (4, 'b', 'Jam.');
      insert into memory_links values (1, 2, 'semantic', 0.1), (1, 4, 'temporal', 1e-7), (1, 4, 'temporal', 1e-7),
        (4, 2, 'entity', null), (3, 4, 'temporal', 1);
      insert into unit_entities values (1, 7), (2, 7), (3, 7);`,
  );
  description.expendable = ["memory_links"];
  await compactAndUndo({ project: "b" }, async (rows) => {
    expect(await rows("select id from memory_units order by 1")).toEqual(["3", "4"]);
    expect(await rows("select from_unit_id, to_unit_id from memory_links")).toEqual(["3 4"]);
  });
});

test("cognee: the survivor inherits all four arrays, and no dataset gets another's wording", async () => {
  const arrays = ["source_ref_keys", "source_dataset_ids", "source_run_ids", "source_run_refs"];
  const row = (id, dataset, sentence) =>
    `(${id}, 'ada', 'acme', 'works_at', '${sentence}', '{1,0}', '{k${id}}', '{${dataset}}', ${id === 4 ? "null" : `'{r${id}}'`}, '{}')`;
  const { description, compactAndUndo } = await given(
    "graph_edge",
    `create table graph_edge (id integer primary key, source_id text, target_id text, relationship_name text, text text,
        embedding real[], ${arrays.map((name) => `${name} text[]`)}, created_at timestamptz default '2025-01-01');
      insert into graph_edge values ${[row(1, "c", "Ada is with Acme."), row(3, "a", "Ada works at Acme."), row(4, "b", "Ada works at Acme.")]};`,
  );
  expect(description.inherit).toEqual(arrays);
  await compactAndUndo({ project: "default", tier: 2 }, async (rows) => {
    expect(await rows(`select id, ${arrays} from graph_edge order by 1`)).toEqual(["1 k1 c r1 ", "4 k4,k3 b,a r3 "]);
  });
});

test("Letta: nothing merges across archives, or into a row that is flagged as deleted", async () => {
  const { description, compactAndUndo } = await given(
    "archival_passages",
    `create table archival_passages (id text primary key, archive_id text, is_deleted boolean,
        organization_id text default 'org', text text default 'Tea.', created_at timestamptz default '2025-01-01');
      insert into archival_passages values ('p1', 'a', false), ('p2', 'a', false), ('p3', 'b', false), ('p4', 'a', true);`,
  );
  expect(description.match_also).toEqual(["archive_id"]);
  await compactAndUndo({ project: "org" }, async (rows) => {
    expect(await rows("select id from archival_passages order by 1")).toEqual(["p2", "p3", "p4"]);
  });
});

test("Honcho: a merged row waits in the ledger, out of reach of the job that erases soft deletes", async () => {
  const { warnings, compactAndUndo } = await given(
    "documents",
    `create table documents (id text primary key, observed text, deleted_at timestamptz, observer text default 'bot',
        workspace_name text default 'w', content text default 'Tea.', sync_state text, created_at timestamptz default '2025-01-01');
      insert into documents values ('d1', 'ada', null), ('d2', 'ada', null), ('d3', 'bo', null), ('d4', 'ada', '2025-02-01');`,
  );
  expect(await warnings()).toEqual([]);
  expect(await warnings({ deleted_at: "deleted_at" })).toEqual([expect.stringContaining("Honcho erases")]);
  await compactAndUndo({ project: "w" }, async (rows) => {
    expect(await rows("select id from documents where deleted_at is null order by 1")).toEqual(["d2", "d3"]);
    expect(await rows("select id from documents where deleted_at is not null")).toEqual(["d4"]);
  });
});

test("LightRAG: both the suggestion and the check say that the table is one copy of several", async () => {
  const { notes, warnings } = await given(
    "lightrag_vdb_relation",
    `create table lightrag_vdb_relation (id varchar(255), workspace varchar(255), source_id varchar(512), target_id varchar(512),
      content text, content_vector real[], create_time timestamp, chunk_ids varchar(255)[], primary key (workspace, id))`,
  );
  expect(notes).toContain("only one of LightRAG's copies");
  expect(await warnings()).toEqual([expect.stringContaining("only one of LightRAG's copies")]);
});
