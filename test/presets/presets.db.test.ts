import { Database } from "@compactor/ledger";
import { examineDatabase, parseTableDescription, suggestDescription } from "@compactor/store-postgres";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { dumpAll, runSql, startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";
import { hasPgvector } from "../support/stack.ts";
import { insertRows, langGraphTables, mem0Tables, mem0Words, uuidOf } from "./tables.ts";

/** A service and an API for the tests of one `describe`. */
function serviceOn(tables: string, edgeTable: object) {
  const started = {} as Awaited<ReturnType<typeof startOn>> & { api: Awaited<ReturnType<typeof startTestApi>> };
  beforeAll(async () => {
    Object.assign(started, await startOn(tables, edgeTable));
    started.api = await startTestApi(started.env, { edgeTable });
  });
  afterAll(() => Promise.all([started.api.stop(), started.stop()]));
  return started;
}

async function runAndUndo(service, input, check) {
  const before = await dumpAll(service.sql);
  const run = await service.compact(input);
  expect(run.status).toBe("succeeded");
  await check(run);
  expect((await service.undo(run)).counts).toEqual(run.counts);
  expect(await dumpAll(service.sql)).toEqual(before);
}

const mergesOf = async (service, run) => (await service.changes(run)).map((one) => [one.edge_id, one.survivor_id]);
const [a, b, c, d] = ["a", "b", "c", "d"].map(uuidOf);

describe.runIf(hasPgvector())("mem0", () => {
  const service = serviceOn(mem0Tables(), { preset: "mem0" });
  async function given(payloads: Record<string, object>, linked: string[][] = []) {
    await service.sql`truncate mem0, mem0_entities`;
    const common = { user_id: "ada", ...mem0Words("Likes tea."), created_at: "2025-01-01T00:00:00-08:00" };
    const memories = Object.entries(payloads).map(([id, own]) => ({ id, payload: { ...common, ...own } }));
    await insertRows(service.sql, "mem0", memories);
    const entities = linked.map((ids, n) => ({ id: uuidOf(`entity ${n}`), payload: { linked_memory_ids: ids } }));
    await insertRows(service.sql, "mem0_entities", entities);
  }

  test("entities name the survivor, and one that named only an expired memory goes with it", async () => {
    const expired = { data: "Is in Oslo.", expiration_date: "2020-01-01" };
    await given({ [a]: {}, [b]: { updated_at: "later" }, [c]: expired }, [[a, c], [b, a], [c]]);
    await runAndUndo(service, { project: "ada" }, async () => {
      const lists = await service.sql`select payload -> 'linked_memory_ids' from mem0_entities order by id`.values();
      expect([...lists].flat()).toEqual([[b], [b]]);
    });
  });

  test("any key that a reader could filter on keeps memories apart, and so does an end that is no date", async () => {
    await given({ [a]: { topic: "food" }, [b]: {}, [c]: { expiration_date: "2020-02-30" }, [d]: { run_id: "r" } });
    expect(await service.changes(await service.compact({ project: "ada" }))).toEqual([]);
  });

  test("a project is a user, else an agent, else a run", async () => {
    const none = { user_id: undefined };
    await given({
      [a]: { agent_id: "x" },
      [b]: { ...none, agent_id: "x", run_id: "r" },
      [c]: { ...none, run_id: "r" },
      [d]: none,
    });
    const projects = await service.api.client.projects().all();
    expect(projects).toMatchObject(["ada", "agent:x", "run:r"].map((project) => ({ project, counts: { live: 1 } })));
  });

  test("a decided end is written as mem0's last day", async () => {
    await given({
      [a]: { user_id: "bo" },
      [b]: { user_id: "bo", data: "Likes jam.", created_at: "2025-03-02T10:00:00Z" },
    });
    await service.api.client.decide("bo", { keep_id: b, drop_id: a, verdict: "supersedes" });
    await runAndUndo(service, { project: "bo", stale_after_days: null }, async () => {
      const [{ payload }] = await service.sql`select payload from mem0 where id = ${a}`;
      expect(payload.expiration_date).toBe("2025-03-01");
    });
  });

  test("same_nodes is refused", async () => {
    const json = { project: "ada", tier: 2, scope: "same_nodes" };
    const { status, body } = await service.api.call("POST /compactions", { json });
    expect([status, body.detail]).toEqual([400, expect.stringContaining("have no nodes")]);
  });

  test("with the indexes that doctor prints, listing users and running one read no whole table", async () => {
    const { sql, env, context } = service;
    await sql.unsafe(`truncate mem0, mem0_entities;
      insert into mem0 select md5(n::text)::uuid, '[1,0]', jsonb_build_object('user_id', 'user' || n / 4, 'data', 'Fact ' || n % 2)
        from generate_series(0, 19999) n;
      insert into mem0_entities select id, null, jsonb_build_object('linked_memory_ids', array[id]) from mem0`);
    const description = parseTableDescription({ preset: "mem0" });
    const advice = async () =>
      (await examineDatabase(context.database, description)).flatMap(({ level, fix }) => (level === "ok" ? [] : fix));
    const indexes = await advice();
    expect(indexes).toEqual([/^CREATE INDEX ON public.mem0 /, / USING gin /].map((one) => expect.stringMatching(one)));
    await runSql(env.DATABASE_URL, `${indexes.join(";")}; analyze`);
    expect(await advice()).toEqual([]);

    const read = countRowsRead();
    expect((await service.api.call("GET /projects?limit=5")).body.items).toHaveLength(5);
    const run = await service.compact({ project: "user7", tier: 2, max_llm_calls: 0 });
    expect(run.counts.exact_deduped).toBe(2);
    expect((await service.undo(run)).counts).toEqual(run.counts);
    expect(read.rows).toSatisfy((rows) => rows > 0 && rows < 1000);
  });
});

describe.runIf(hasPgvector())("langgraph", () => {
  const service = serviceOn(langGraphTables, { preset: "langgraph", namespaces: ["memories.*"] });
  const project = "memories.ada";
  async function given(items: object[]) {
    await service.sql`truncate store cascade`;
    const rows = items.map((item) => ({ prefix: project, value: { content: "Tea." }, vectors: [], ...item }));
    await insertRows(service.sql, "store", rows);
    const vectors = rows.flatMap((row) =>
      row.vectors.map((field_name) => ({ ...row, field_name, embedding: "[1,0]" })),
    );
    await insertRows(service.sql, "store_vectors", vectors);
  }

  test("an item merges with all its vectors, but only into one that has each of them", async () => {
    const both = ["content", "title"];
    await given([
      { key: a, vectors: both },
      { key: b, vectors: both },
      { key: c, vectors: ["content"] },
    ]);
    await runAndUndo(service, { project }, async (run) => {
      expect(await mergesOf(service, run)).toEqual([[a, b]]);
      expect(await service.keptPairs(run)).toMatchObject([{ edge_id: b, reason: "would_lose_vector" }]);
      expect(await service.sql`table store_vectors`).toHaveLength(3);
    });
  });

  test("named keys, other namespaces and items with another time to live are left alone", async () => {
    const elsewhere = [a, b].map((key) => ({ key, prefix: "state.ada" }));
    const named = [{ key: "profile" }, { key: "session", expires_at: "2020-01-01" }];
    await given([{ key: a }, { key: b, ttl_minutes: 5 }, ...named, ...elsewhere]);
    expect(await service.api.client.projects().all()).toMatchObject([{ project }]);
    for (const name of [project, "state.ada"]) {
      expect(await service.changes(await service.compact({ project: name }))).toEqual([]);
    }
  });

  test("an end is refused, as LangGraph would erase the item", async () => {
    await given([
      { key: a, updated_at: "2025-01-01" },
      { key: b, updated_at: "2025-02-01", value: { content: "Jam." } },
    ]);
    const decision = service.api.client.decide(project, { keep_id: b, drop_id: a, verdict: "supersedes" });
    await expect(decision).rejects.toThrow("would erase the memory");
  });

  test("is suggested on sight, and does not start until its namespaces are named", async () => {
    const { description } = await service.context.database.transaction((tx) => suggestDescription(tx, "store"));
    expect(description).toEqual({ preset: "langgraph", table: "public.store", namespaces: [] });
    expect(() => parseTableDescription(description)).toThrow("namespaces");
    expect(() => parseTableDescription({ preset: "langgraph" })).toThrow("namespaces");
  });
});

describe("a description with an id of two columns, paths, and names and vectors from other tables", () => {
  const node = (key) => ({ table: "nodes", column: "name", on: { id: key } });
  const service = serviceOn(
    `create table nodes (id integer primary key, name text); insert into nodes values (1, 'Ada'), (2, 'Acme'), (3, 'Acme');
      create table links (shard text, n integer, src integer default 1, dst integer, doc jsonb, primary key (shard, n));
      create table vectors (shard text, n integer, vec real[], primary key (shard, n));
      insert into links (shard, n, dst, doc) values
        ('x', 1, 2, '{"text": "Works there.", "at": "2025-01-01", "since": "2020-01-01T01:00+01", "from": ["e1"]}'),
        ('x', 2, 3, '{"text": "Works there.", "at": "2025-01-02"}'),
        ('y', 1, 2, '{"text": "Works there.", "at": "2025-01-03", "since": "2021-06-01", "from": null}'),
        ('y', 2, 2, '{"text": "Is employed there.", "at": "2024-01-01", "from": ["e2"]}');
      insert into vectors values ('x', 1, '{1,0}'), ('y', 1, '{1,0}'), ('y', 2, '{1,0.1}');`,
    {
      table: "links",
      columns: {
        ...{ id: ["shard", "n"], source: node("src"), target: node("dst"), fact: "doc.text", deleted_at: null },
        ...{ created_at: "doc.at", t_valid: "doc.since", provenance: "doc.from" },
        embedding: { table: "vectors", column: "vec", on: { shard: "shard", n: "n" } },
      },
      bookkeeping: ["shard"],
    },
  );

  test("merges in both tiers, keeps two nodes of one name apart, and is undone to the letter", async () => {
    service.claude.judge = () => "duplicate";
    await runAndUndo(service, { project: "default", tier: 2 }, async () => {
      expect(await service.api.client.edges("default", { limit: 1 }).all()).toMatchObject([
        { id: '["x","2"]', source: "Ada", target: "Acme" },
        { id: '["y","1"]', t_valid: "2020-01-01T00:00:00Z", provenance: ["e1", "e2"], embedding: [1, 0] },
      ]);
      expect(await service.sql`table vectors`).toHaveLength(1);
    });
  });

  test("a vector that changes in its own table is compared anew", async () => {
    const pairs = async () => {
      const run = await service.compact({ project: "default", tier: 2, dry_run: true, max_llm_calls: 0 });
      return run.details.candidate_pairs;
    };
    expect(await pairs()).toBe(1);
    await service.sql`update vectors set vec = '{0,1}' where n = 2`;
    expect(await pairs()).toBe(0);
  });
});

/** Adds up the rows and index entries that the product reads from the user's tables, until the test ends. */
function countRowsRead() {
  const read = { rows: 0 };
  const sofar = async (tx) => {
    const [{ rows }] = await tx.$client`select coalesce(sum(pg_stat_get_xact_tuples_returned(oid)), 0)::integer as rows
      from pg_class where relnamespace = 'public'::regnamespace`;
    return rows;
  };
  for (const method of ["transaction", "longTransaction"] as const) {
    const original = Database.prototype[method];
    const spy = vi.spyOn(Database.prototype, method).mockImplementation(function (work, ...options) {
      const counted = async (tx) => {
        const before = await sofar(tx);
        const result = await work(tx);
        const after = await sofar(tx);
        read.rows += after - before;
        return result;
      };
      return original.call(this, counted, ...options);
    });
    onTestFinished(() => spy.mockRestore());
  }
  return read;
}
