import { createHash, randomUUID } from "node:crypto";
import { examineDatabase, parseTableDescription, suggestDescription } from "@compactor/store-postgres";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startOn } from "../own-table/tables.ts";
import { startService } from "../support/service.ts";
import { hasPgvector } from "../support/stack.ts";
import { insertRows, langGraphJsTables, langGraphTables, uuidOf } from "./tables.ts";

const edgeTable = { preset: "langgraph", namespaces: ["memories.*"] };

describe.runIf(hasPgvector()).for([
  { language: "Python", tables: langGraphTables, project: "memories.ada" },
  { language: "JavaScript", tables: langGraphJsTables, project: "memories:ada" },
])("the preset langgraph, on the store for $language", ({ language, tables, project }) => {
  let service: Awaited<ReturnType<typeof startOn>>;
  beforeAll(async () => {
    service = await startOn(tables, edgeTable, { limits: { batchChanges: 2 } });
  });
  afterAll(() => service.stop());

  const keyOf = (name) => (name.length === 1 ? uuidOf(name) : name);
  const until = (year) => year && `${year}-01-01T00:00:00Z`;

  /** Copies of one item, oldest first, each with the year in which its lease ends. */
  async function given(leases: Record<string, number | null>) {
    await service.sql`truncate store cascade`;
    const rows = Object.entries(leases).map(([name, year], place) => {
      const time = `2025-01-0${place + 1}`;
      const item = { key: keyOf(name), value: { content: "Likes tea." }, expires_at: until(year) };
      return { ...item, prefix: project, namespace_path: project, created_at: time, updated_at: time };
    });
    await insertRows(service.sql, "store", rows);
  }
  const renew = (name, year) => service.sql`update store set expires_at = ${until(year)} where key = ${keyOf(name)}`;
  async function leases() {
    const rows = await service.sql`select key, extract(year from expires_at)::integer as year from store`;
    return Object.fromEntries(
      rows.map(({ key, year }) => [[..."abcd"].find((name) => uuidOf(name) === key) ?? key, year]),
    );
  }

  test.for([
    [{ a: 2093, b: 2091 }, 2093],
    [{ a: 2091, b: 2093 }, 2093],
    [{ a: null, b: 2091 }, null],
    [{ a: 2091, b: null }, null],
    [{ a: 2092, b: 2094, c: 2093, d: 2091 }, 2094],
  ])("the survivor takes the longest lease, and undo gives each its own: %j", async ([own, longest]) => {
    await given(own);
    const run = await service.compact({ project });
    expect(await leases()).toEqual({ [Object.keys(own).at(-1)]: longest });
    await service.undo(run);
    expect(await leases()).toEqual(own);
  });

  test("a read between the plan and its apply skips nothing", async () => {
    await given({ a: 2091, b: 2091 });
    const plan = await service.compact({ project, dry_run: true });
    await renew("a", 2093);
    await renew("b", 2092);
    expect((await service.apply(plan)).counts.exact_deduped).toBe(1);
    expect(await leases()).toEqual({ b: 2093 });
  });

  test("undoing one merge leaves the survivor the lease that the others gave it", async () => {
    await given({ a: 2092, b: 2093, c: 2094, d: 2091 });
    const run = await service.compact({ project });
    for (const [name, left] of Object.entries({ c: 2093, a: 2093, b: 2091 })) {
      await service.undo(run, { edge_ids: [uuidOf(name)], keep_apart: false });
      expect((await leases()).d).toBe(left);
    }
  });

  test("undo keeps a lease that a read has renewed since, and the restored copy lasts as long", async () => {
    await given({ a: 2092, b: 2091 });
    const run = await service.compact({ project });
    await renew("b", 2095);
    await service.undo(run);
    expect(await leases()).toEqual({ a: 2095, b: 2095 });
  });

  test("an item whose lease ran out long ago is left to LangGraph, which may still serve it", async () => {
    await given({ a: 2020 });
    expect(await service.changes(await service.compact({ project }))).toEqual([]);
  });

  test.for([
    [2020, "Likes tea.", { b: 2091 }],
    [2020, "Likes tea, and is ill.", { a: 2091, b: 2020 }],
    [2090, "Likes tea, and is ill.", { b: 2091 }],
  ])("a lease until %i is extended only if that revives no other words: %s", async ([year, content, left]) => {
    await given({ a: 2091, b: year });
    await service.sql`update store set value = jsonb_build_object('content', ${content}::text) where key = ${keyOf("b")}`;
    service.claude.judge = () => "duplicate";
    await service.compact({ project, tier: 2, similarity_threshold: 0.5 });
    expect(await leases()).toEqual(left);
  });

  test("a UUID without dashes merges, and the run says how many other keys it passed over", async () => {
    const [one, other] = [randomUUID(), randomUUID()].map((key) => key.replaceAll("-", ""));
    const hash = createHash("md5").update("profile").digest("hex");
    await given({ profile: null, [hash]: null, [one]: null, [other]: null });
    const run = await service.compact({ project });
    expect(Object.keys(await leases()).sort()).toEqual(["profile", hash, other].sort());
    expect(run.warnings.ids_not_uuids).toMatch(/not a UUID: 2, such as .*"profile".*"uuid_ids_only": false/);
  });

  test("is suggested on sight, and doctor fails namespaces that match nothing", async () => {
    const { database } = service.context;
    await given({ a: null });
    const { description } = await database.transaction((tx) => suggestDescription(tx, "store"));
    expect(description).toEqual({ preset: "langgraph", table: "public.store", namespaces: [] });
    const problems = async (json) =>
      (await examineDatabase(database, parseTableDescription(json))).filter(({ fix }) => fix);
    expect(await problems(edgeTable)).toEqual([]);
    expect(await problems({ ...edgeTable, namespaces: ["memory.*"] })).toMatchObject([
      { level: "error", check: "preset" },
    ]);
  });

  test.runIf(language === "Python")("a plan that 0.1.0 made, with the lease as an end, is applied", async () => {
    const columns = { t_invalid: { column: "expires_at", read_only: true } };
    const earlier = await startService({
      env: { DATABASE_URL: service.env.DATABASE_URL },
      edgeTable: { ...edgeTable, columns },
    });
    onTestFinished(earlier.stop);
    await given({ a: 2091, b: 2092 });
    const run = await service.apply(await earlier.compact({ project, dry_run: true }));
    expect(await leases()).toEqual({ b: 2092 });
    await service.undo(run);
    expect(await leases()).toEqual({ a: 2091, b: 2092 });
  });
});
