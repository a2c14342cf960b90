import { examineDatabase, parseTableDescription } from "@compactor/store-postgres";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dumpAll, runSql, startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";
import { startService } from "../support/service.ts";
import { hasPgvector } from "../support/stack.ts";
import { insertRows, mem0Tables, uuidOf } from "./tables.ts";

const [a, b, c, d] = ["a", "b", "c", "d"].map(uuidOf);
const edgeTable = { preset: "mem0" };
const day = (n) => `2025-01-0${n}T00:00:00.000Z`;
const inTypeScript = (n, more = {}) => ({ createdAt: day(n), updatedAt: day(n), textLemmatized: `tea ${n}`, ...more });

describe.runIf(hasPgvector())("the preset mem0", () => {
  let service: Awaited<ReturnType<typeof startOn>>;
  beforeAll(async () => {
    service = await startOn(mem0Tables(undefined, "memories"), edgeTable);
  });
  afterAll(() => service.stop());

  async function given(payloads: Record<string, object>, entities: object[] = []) {
    await service.sql`truncate memories, memories_entities`;
    const rows = Object.entries(payloads).map(([id, own]) => ({
      id,
      payload: { user_id: "ada", data: "Likes tea.", ...own },
    }));
    await insertRows(service.sql, "memories", rows);
    await insertRows(
      service.sql,
      "memories_entities",
      entities.map((payload, n) => ({ id: uuidOf(`entity ${n}`), payload })),
    );
  }
  const ids = async () => (await service.sql`select id from memories order by id`).map(({ id }) => id);
  const findings = async (level, json = edgeTable) =>
    (await examineDatabase(service.context.database, parseTableDescription(json))).filter((one) => one.level === level);

  test("merges what either SDK wrote into the newest copy, and keeps both kinds of entity in step", async () => {
    const expired = inTypeScript(1, { data: "Is in Oslo.", expiration_date: "2020-01-01" });
    const inPython = { created_at: day(2), text_lemmatized: "tea" };
    await given({ [a]: inTypeScript(3), [b]: inPython, [c]: inTypeScript(1), [d]: expired }, [
      { linkedMemoryIds: [c, d] },
      { linked_memory_ids: [b] },
      { linkedMemoryIds: [d] },
    ]);
    expect(await findings("error")).toEqual([]);
    const before = await dumpAll(service.sql);
    const run = await service.compact({ project: "ada" });
    expect(await ids()).toEqual([a]);
    expect(
      (await service.sql`select payload from memories_entities order by id`).map(({ payload }) => payload),
    ).toEqual([{ linkedMemoryIds: [a] }, { linked_memory_ids: [a] }]);
    await service.undo(run);
    expect(await dumpAll(service.sql)).toEqual(before);
  });

  test.for([
    ["project", { user_id: undefined, userId: "ada" }, []],
    ["fact", { data: undefined, memory: "Likes tea." }, []],
    ["created_at", { createdAt: 1735689600000 }, []],
    ["linkedMemoryIds", {}, [{ memoryIds: [a] }]],
  ])("doctor fails a table whose %s it would misread", async ([name, payload, entities]) => {
    await given({ [a]: inTypeScript(1), [b]: inTypeScript(2, payload) }, entities);
    expect(await findings("error")).toMatchObject([{ check: "preset", what: expect.stringContaining(name) }]);
  });

  test("doctor fails the table of entities", async () => {
    await given({});
    expect(await findings("error", { ...edgeTable, table: "memories_entities" })).toMatchObject([{ check: "tool" }]);
  });

  test("a user whose id looks like an agent's is a project of their own, with and without the index", async () => {
    const agent = { user_id: undefined, agent_id: "x" };
    await given({
      [uuidOf("1")]: agent,
      [uuidOf("2")]: agent,
      [a]: { user_id: "agent:x" },
      [b]: { user_id: "agent:x" },
      [c]: { user_id: "user:agent:x" },
      [d]: { user_id: "user:bo" },
      [uuidOf("e")]: { user_id: "run:r" },
    });
    const api = await startTestApi(service.env, { edgeTable });
    onTestFinished(api.stop);
    const sizes = { "agent:x": 2, "user:agent:x": 2, "user:user:agent:x": 1, "user:bo": 1, "user:run:r": 1 };
    for (const isIndexed of [false, true]) {
      if (isIndexed)
        await runSql(
          service.env.DATABASE_URL,
          (await findings("warning")).find(({ what }) => /the project/.test(what)).fix,
        );
      for (const limit of [1, 100]) {
        const listed = (await api.client.projects({ limit }).all()).filter(({ counts }) => counts.live > 0);
        expect(listed.map(({ project, counts }) => [project, counts.live]).sort()).toEqual(
          Object.entries(sizes).sort(),
        );
      }
    }
    const run = await service.compact({ project: "user:agent:x" });
    expect(await service.changes(run)).toMatchObject([{ edge_id: a, state: "applied" }]);
    expect((await service.undo(run)).counts.exact_deduped).toBe(1);
  });

  test("what was planned and applied with the preset of 0.1.0 is applied and undone", async () => {
    const prefixed = ["agent", "run"].map((kind) => ({ column: `payload.${kind}_id`, prefix: `${kind}:` }));
    const columns = { project: ["payload.user_id", ...prefixed], created_at: "payload.created_at" };
    const earlier = await startService({
      env: { DATABASE_URL: service.env.DATABASE_URL },
      edgeTable: { ...edgeTable, columns },
    });
    onTestFinished(earlier.stop);
    const user = { user_id: "agent:y" };
    await given({ [a]: {}, [b]: {}, [c]: user, [d]: user });
    const before = await dumpAll(service.sql);
    const plan = await earlier.compact({ project: "ada", dry_run: true });
    const runs = [await earlier.compact({ project: "agent:y" }), await service.apply(plan)];
    expect(await ids()).toEqual([b, d]);
    for (const run of runs)
      expect(await service.changes(await service.undo(run))).toMatchObject([{ state: "undone", skip_reason: null }]);
    expect(await dumpAll(service.sql)).toEqual(before);
  });
});
