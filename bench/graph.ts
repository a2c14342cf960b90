import { setTimeout as sleep } from "node:timers/promises";
import { FalkorDB } from "falkordb";
import neo4j from "neo4j-driver";
import { type Owner, openOwner } from "../test/graph/owner.ts";
import { installTools, PASSWORD, type Product, startGraphServer } from "../test/graph/servers.ts";
import { amount, type Figure, inTurns, timed, timesAsLong, under } from "./figures.ts";
import { type Bench, peakMegabytes } from "./stack.ts";

const project = "large";
const DIMENSIONS = 384;
const EDGES_OF_EPISODE = 10;
const LOADED_AT_ONCE = 2000;
const READ_AT_ONCE = 500;

const padded = (prefix: string): string => `${prefix}-`.padEnd(31, "0");

/** Facts 0 to `count` − 1, each between its own two entities, with their episodes. The server makes the vectors. */
async function addFacts(owner: Owner, name: string, count: number, entities: number, day: string): Promise<string[]> {
  const { setVector, time } = owner.graphOf(project).dialect;
  const prefix = padded(name);
  const episodeOf = (n: string): string => `'of ' + $prefix + toString(${n} / ${EDGES_OF_EPISODE})`;
  for (let from = 0; from < count; from += LOADED_AT_ONCE) {
    const last = Math.min(from + LOADED_AT_ONCE, count) - 1;
    const parameters = { prefix, from: BigInt(from), last: BigInt(last), at: time(`${day}T00:00:00Z`) };
    await owner.write(
      project,
      `UNWIND range($from, $last, ${EDGES_OF_EPISODE}) AS n CREATE (:Episodic {uuid: ${episodeOf("n")}, group_id: $project,
        created_at: $at, entity_edges: [i IN range(n, n + ${EDGES_OF_EPISODE - 1}) | $prefix + toString(i)]}) RETURN count(*)`,
      parameters,
    );
    await owner.write(
      project,
      `WITH {floats: [i IN range(1, ${DIMENSIONS}) | rand() - 0.5]} AS x UNWIND range($from, $last) AS n
      WITH x, n, $entity + toString(n % ${entities}) AS one, $entity + toString((n + 1 + n / ${entities}) % ${entities}) AS other
      MATCH (a:Entity {uuid: one}) WITH x, n, a, other MATCH (b:Entity {uuid: other})
      CREATE (a)-[e:RELATES_TO {uuid: $prefix + toString(n), group_id: $project, name: 'WORKS_WITH', created_at: $at,
        fact: a.name + ' works with ' + b.name + '.', valid_at: $at, episodes: [${episodeOf("n")}]}]->(b)
      ${setVector("fact_embedding")} RETURN count(*)`,
      { ...parameters, entity: padded("entity") },
    );
  }
  return Array.from({ length: count }, (_, n) => prefix + n);
}

async function openPlainClient(product: Product, url: string) {
  const { hostname: host, port } = new URL(url);
  if (product === "Neo4j") {
    const driver = neo4j.driver(`bolt://${host}:${port}`, neo4j.auth.basic("neo4j", PASSWORD));
    return { query: (text, params) => driver.executeQuery(text, params), close: () => driver.close() };
  }
  const client = await FalkorDB.connect({ socket: { host, port: Number(port) }, password: PASSWORD });
  return { query: (text, params) => client.selectGraph(project).query(text, { params }), close: () => client.close() };
}

/** It is told which edges are the copies. It checks nothing, keeps nothing, and leaves the episodes as they are. */
async function plainScript(product: Product, url: string, copies: string[]): Promise<void> {
  const client = await openPlainClient(product, url);
  const match = "UNWIND $uuids AS uuid MATCH ()-[e:RELATES_TO {uuid: uuid}]->()";
  for (let from = 0; from < copies.length; from += READ_AT_ONCE) {
    const uuids = copies.slice(from, from + READ_AT_ONCE);
    for (const action of ["RETURN properties(e)", "DELETE e"]) await client.query(`${match} ${action}`, { uuids });
  }
  await client.close();
}

/** How long another writer waited at most for the node that every batch locks, asking 10 times a second. */
async function longestWait(owner: Owner, signal: AbortSignal): Promise<number> {
  const touch = "MATCH (c:Compactor {project: $project}) SET c.project = c.project RETURN count(*)";
  let longest = 0;
  for (await owner.write(project, touch); !signal.aborted; await sleep(100)) {
    longest = Math.max(longest, (await timed(() => owner.write(project, touch)))[0]);
  }
  return longest;
}

export const tier1On = (product: Product) =>
  async function* (bench: Bench): AsyncGenerator<Figure> {
    installTools();
    const [count, copies] = [bench.scaled(200_000), bench.scaled(20_000)];
    const server = await startGraphServer(product);
    const owner = await openOwner(product, server.url);
    const service = await bench.startService({ GRAPH_URL: server.url });
    try {
      const entities = copies;
      await owner.write(
        project,
        `UNWIND range(0, ${entities - 1}) AS n
        CREATE (:Entity {uuid: $entity + toString(n), name: 'Person ' + toString(n), group_id: $project}) RETURN count(*)`,
        { entity: padded("entity") },
      );
      await addFacts(owner, "fact", count - copies, entities, "2025-01-01");
      const addCopies = (name: string) => addFacts(owner, name, copies, entities, "2025-06-01");
      await service.compact({ project: "warm-up" });

      let waited = 0;
      async function compact(turn: number): Promise<number> {
        await addCopies(`run${turn}`);
        const ended = new AbortController();
        const [[seconds, { result, details }], wait] = await Promise.all([
          service.compact({ project }).finally(() => ended.abort()),
          longestWait(owner, ended.signal),
        ]);
        if (details.live_edges !== count || result?.exact_deduped !== copies) {
          throw new Error(`${result?.exact_deduped} of ${copies} copies went, of ${details.live_edges} edges.`);
        }
        waited = Math.max(waited, wait);
        return seconds;
      }
      async function script(turn: number): Promise<number> {
        const uuids = await addCopies(`script${turn}`);
        return (await timed(() => plainScript(product, server.url, uuids)))[0];
      }
      const [base, seconds] = await inTurns([script, compact]);
      const work = `Tier 1 on ${amount(count)} edges × ${DIMENSIONS} in ${product}, 10% copies`;
      yield timesAsLong(work, seconds, ["a plain script", base], 4);
      yield under("· another writer's longest wait", waited, "s", 1);
      yield under("· worker's memory", await peakMegabytes(service.worker), "MB", 600);
    } finally {
      await Promise.all([service.stop(), owner.stop()]);
      await server.stop();
    }
  };
