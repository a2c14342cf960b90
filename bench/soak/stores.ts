import { mkdir, writeFile } from "node:fs/promises";
import { packageFile } from "@compactor/runtime";
import type { Sql } from "postgres";
import { openOwner } from "../../test/graph/owner.ts";
import { installTools, type Product, startGraphServer } from "../../test/graph/servers.ts";
import { insertRows, mem0Tables } from "../../test/presets/tables.ts";
import { dumpEdges, insertEdges } from "../../test/support/edges.ts";
import type { Part } from "./fleet.ts";
import { vectorOf } from "./memory.ts";

/** A store as its owner uses it, past the service. */
export interface Store {
  env: Record<string, string>;
  server?: Part & { stop(): Promise<void> };
  mergesNodes: boolean;
  insert(project: string, edges): Promise<unknown>;
  /** False if the edge is not live. */
  reword(project: string, id: string, fact: string): Promise<boolean>;
  liveFacts(project: string): Promise<Record<string, string>>;
  /** All that it holds of a project, a row to a line. */
  dump(project: string): Promise<string[]>;
}

const builtIn = async (sql: Sql): Promise<Store> => ({
  env: {},
  mergesNodes: true,
  insert: (project, edges) => insertEdges(sql, project, edges),
  reword: async (project, id, fact) =>
    (
      await sql`update compactor.edges set fact = ${fact} where project = ${project} and id = ${id} and deleted_at is null`
    ).count > 0,
  liveFacts: async (project) =>
    Object.fromEntries(
      await sql`select id, fact from compactor.edges where project = ${project} and deleted_at is null`.values(),
    ),
  dump: async (project) =>
    Object.values(await dumpEdges(sql, project)).map((row) => JSON.stringify({ ...row, deleted_at: !!row.deleted_at })),
});

async function mem0(sql: Sql): Promise<Store> {
  await sql.unsafe(mem0Tables());
  const EDGE_TABLE = packageFile(".cache", "soak-mem0.json");
  await mkdir(packageFile(".cache"), { recursive: true });
  await writeFile(EDGE_TABLE, JSON.stringify({ preset: "mem0" }));
  const isOf = (project: string) => sql`payload ->> 'user_id' = ${project}`;
  return {
    env: { EDGE_TABLE },
    mergesNodes: false,
    async insert(user_id, edges) {
      const memories = edges.map(({ id, source, fact, created_at, t_invalid, attributes }) => ({
        id,
        vector: JSON.stringify(vectorOf(source)),
        payload: { ...attributes, user_id, data: fact, created_at, expiration_date: t_invalid?.slice(0, 10) },
      }));
      const linked = edges.filter(({ provenance }) => provenance.length > 0);
      const entities = linked.map(({ id }) => ({ id, payload: { user_id, linked_memory_ids: [id] } }));
      await insertRows(sql, "mem0", memories);
      await insertRows(sql, "mem0_entities", entities);
    },
    reword: async (_project, id, fact) =>
      (await sql`update mem0 set payload = payload || jsonb_build_object('data', ${fact}::text) where id = ${id}`)
        .count > 0,
    liveFacts: async (project) =>
      Object.fromEntries(await sql`select id, payload ->> 'data' from mem0 where ${isOf(project)}`.values()),
    dump: async (project) =>
      (
        await sql`select m::text from mem0 m where ${isOf(project)}
          union all select e::text from mem0_entities e where ${isOf(project)}`.values()
      ).flat(),
  };
}

/** A run writes its own time here when it ends a fact, so that differs between any two runs. */
const EXPIRED_AT = /\["expired_at",(?:"[^"]*"|\{.*?\})\](?=,\["fact")/;

async function graph(product: Product, odds: number): Promise<Store> {
  installTools();
  const server = await startGraphServer(product);
  const owner = await openOwner(product, server.url);
  return {
    env: { GRAPH_URL: server.url },
    server: { kind: product, odds, isUp: true, ...server },
    mergesNodes: true,
    async insert(project, edges) {
      await owner.insert(project, edges);
      const episodes = edges.flatMap(({ id, provenance }) => provenance.map((episode) => [episode, [id]]));
      if (episodes.length > 0) await owner.insertEpisodes(project, Object.fromEntries(episodes));
    },
    reword: (project, id, fact) => owner.edit(project, id, { fact }),
    liveFacts: owner.liveFacts,
    dump: async (project) => (await owner.dump(project)).map((row) => row.replace(EXPIRED_AT, "expired")),
  };
}

export const STORES: Record<string, (sql: Sql) => Promise<Store>> = {
  "built-in": builtIn,
  mem0,
  falkordb: () => graph("FalkorDB", 6),
  // A start of Neo4j costs as much as twenty of a worker.
  neo4j: () => graph("Neo4j", 2),
};
