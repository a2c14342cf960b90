import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { dumpAll, runSql } from "../own-table/tables.ts";
import { insertRows, mem0Tables, mem0Words, uuidOf } from "../presets/tables.ts";
import { callerOf } from "../support/api.ts";
import { runCommand, scratchFolder } from "../support/command.ts";
import { withDefaults } from "../support/edges.ts";
import { hasPgvector } from "../support/stack.ts";
import { createDeployment, succeeded } from "./deployment.ts";
import { expectAllToGoOn } from "./in-place.ts";
import { lastRelease, today } from "./release.ts";

/** The first release had no presets. */
async function deployOn(collection: string) {
  const EDGE_TABLE = join(await scratchFolder(), "preset.json");
  await writeFile(EDGE_TABLE, JSON.stringify({ preset: "mem0", table: `public.${collection}` }));
  const deployment = await createDeployment(lastRelease, { EDGE_TABLE });
  onTestFinished(deployment.close);
  await runSql(deployment.env.DATABASE_URL, mem0Tables(2, collection));
  return deployment;
}

const idOf = (project: string, name: string) =>
  uuidOf(createHash("sha256").update(`${project}/${name}`).digest("hex").slice(0, 16));

describe.runIf(hasPgvector())("on mem0", () => {
  test("all that the last release left goes on", async () => {
    const deployment = await deployOn("mem0");
    const { sql } = deployment;
    const isOf = (project) => sql`payload ->> 'user_id' = ${project}`;
    const { leftByFiring } = await expectAllToGoOn(deployment, {
      idOf,
      async insert(user_id, edges) {
        const memories = withDefaults(edges).map(({ id, fact, embedding = [1, 0], created_at, t_invalid }) => ({
          id,
          vector: JSON.stringify(embedding),
          payload: { user_id, ...mem0Words(fact), created_at, expiration_date: t_invalid?.slice(0, 10) },
        }));
        await insertRows(sql, "mem0", memories);
        const entities = memories.map(({ id }) => ({ id, payload: { user_id, linked_memory_ids: [id] } }));
        await insertRows(sql, "mem0_entities", entities);
      },
      dump: async (project) =>
        (
          await sql`select m::text from mem0 m where ${isOf(project)}
            union all select e::text from mem0_entities e where ${isOf(project)} order by 1`.values()
        ).flat(),
      liveIds: async (project) => (await sql`select id from mem0 where ${isOf(project)}`.values()).flat(),
    });
    expect(leftByFiring).toEqual(["newer copy", "rewording"]);
  });

  test("a user whose id looks like an agent's gets a new name, and the TypeScript table its index", async () => {
    const { env, sql, ...deployment } = await deployOn("memories");
    const [a, b, c, d] = ["a", "b", "c", "d"].map(uuidOf);
    const memory = (id, data) => ({ id, payload: { user_id: "agent:x", data, createdAt: "2025-01-01T00:00:00.000Z" } });
    const memories = [
      memory(a, "Likes tea."),
      memory(b, "Likes tea."),
      memory(c, "Likes jam."),
      memory(d, "Likes jam."),
    ];
    await insertRows(sql, "memories", memories);
    const before = await dumpAll(sql);

    await deployment.migrate(lastRelease);
    const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);
    await old.client.decide("agent:x", { keep_id: d, drop_id: c, verdict: "distinct" });
    const applied = await old.client.compact({ project: "agent:x" });
    expect(applied).toMatchObject(succeeded(1, 0, 0));
    await Promise.all([old.terminate(), oldWorker.terminate()]);

    await deployment.migrate(today);
    const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
    const { client } = callerOf(api.url);
    expect(await api.live("user:agent:x")).toEqual([b, c, d]);
    expect(await client.decisions("agent:x").all()).toMatchObject([{ keep_id: d, drop_id: c }]);
    expect(await client.wait(await client.startUndo(applied.id))).toMatchObject(succeeded(1, 0, 0));
    expect(await dumpAll(sql)).toEqual(before);

    const advisedIndexes = async () => (await runCommand(["doctor"], { env })).stdout.match(/CREATE INDEX .*/g) ?? [];
    const indexes = await advisedIndexes();
    expect(indexes).toContainEqual(expect.stringContaining("linkedMemoryIds"));
    await runSql(env.DATABASE_URL, indexes.join(";"));
    expect(await advisedIndexes()).toEqual([]);
  });
});
