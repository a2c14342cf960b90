import pRetry from "p-retry";
import { openDriver } from "../../packages/store-graph/src/drivers/open.ts";
import { parseGraphUrl } from "../../packages/store-graph/src/url.ts";
import { mapValues, pack } from "../../packages/store-graph/src/values.ts";
import { withDefaults } from "../support/edges.ts";
import type { Product } from "./servers.ts";

const INDEXES = [
  ["(n:Entity)", "n.uuid"],
  ["(n:Entity)", "n.group_id"],
  ["(n:Episodic)", "n.uuid"],
  ["(n:Episodic)", "n.group_id"],
  ["()-[n:RELATES_TO]-()", "n.uuid"],
  ["()-[n:RELATES_TO]-()", "n.group_id"],
  ["()-[n:MENTIONS]-()", "n.uuid"],
  ["()-[n:HAS_MEMBER]-()", "n.uuid"],
];

const NAMES = { id: "uuid", relation: "name", provenance: "episodes", t_valid: "valid_at", t_invalid: "invalid_at" };
const EDGE = "MATCH ()-[e:RELATES_TO {uuid: $id}]->()";

const typed = (value) => (Number.isInteger(value) ? BigInt(value) : value);
const sorted = (map) => Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));

/** A graph as its owner uses it, laid out as by Graphiti. In FalkorDB each project has a graph of its own. */
export async function openOwner(product: Product, url: string) {
  const driver = await openDriver(parseGraphUrl(url));
  const graphOf = (project) => driver.graph(project);
  const { time, setVector, floats, locks } = graphOf("").dialect;
  const prepared = new Map();

  async function addIndexes(name) {
    for (const [pattern, key] of INDEXES) {
      if (product === "FalkorDB") await driver.send("GRAPH.QUERY", name, `CREATE INDEX FOR ${pattern} ON (${key})`);
      else await graphOf(name).write(`CREATE INDEX IF NOT EXISTS FOR ${pattern} ON (${key})`, {});
    }
    if (product === "Neo4j") await graphOf(name).write("CALL db.awaitIndexes()", {});
  }
  async function write(project, statement, parameters = {}) {
    const name = product === "Neo4j" ? "" : project;
    if (!prepared.has(name)) prepared.set(name, addIndexes(name));
    await prepared.get(name);
    return graphOf(project).write(statement, { project, ...parameters });
  }
  const read = (project, query, columns, parameters = {}) =>
    graphOf(project).read(query, columns, { project, ...parameters });

  const propertiesOf = (fields) =>
    Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [
        NAMES[name] ?? name,
        value && /^(t_|created_at)/.test(name) ? time(value) : value,
      ]),
    );

  return {
    url,
    driver,
    graphOf,
    write,
    read,
    /** An entity's uuid is its name behind the project's, and it is shown without a suffix such as `#2`. */
    async insert(project, edges) {
      const rows = withDefaults(edges).map(({ source, target, embedding, attributes, ...fields }) => ({
        ends: [source, target].map((name) => `${project}/${name}`),
        floats: embedding && floats(Float32Array.from(embedding)),
        properties: { ...mapValues(attributes, typed), ...propertiesOf(fields), group_id: project },
      }));
      const names = [...new Set(withDefaults(edges).flatMap(({ source, target }) => [source, target]))];
      await write(
        project,
        `UNWIND $names AS name MERGE (n:Entity {uuid: $project + '/' + name})
          SET n.name = split(name, '#')[0], n.group_id = $project RETURN count(*)`,
        { names },
      );
      await write(
        project,
        `UNWIND $rows AS x MATCH (a:Entity {uuid: x.ends[0]}) WITH a, x MATCH (b:Entity {uuid: x.ends[1]})
          CREATE (a)-[e:RELATES_TO]->(b) SET e += x.properties
          ${setVector("fact_embedding")} RETURN count(*)`,
        { rows },
      );
    },
    /** Takes each episode's `entity_edges` by its uuid, oldest first. */
    insertEpisodes: (project, episodes) =>
      write(project, "UNWIND $rows AS x CREATE (n:Episodic) SET n = x RETURN count(*)", {
        rows: Object.entries(episodes).map(([uuid, entity_edges], place) => ({
          ...{ uuid, entity_edges, group_id: project },
          created_at: time(new Date(Date.UTC(2025, 0, 1, 0, 0, place)).toISOString()),
        })),
      }),
    /** Like Graphiti, it locks an entity first, and tries again after a deadlock. */
    async edit(project, id, fields) {
      const lock = "MATCH (a)-[:RELATES_TO {uuid: $id}]->() SET a.uuid = a.uuid WITH count(*) AS locked";
      const statement = `${locks ? lock : ""} ${EDGE} SET e += $properties RETURN count(e) > 0`;
      const attempt = () => write(project, statement, { id, properties: propertiesOf(fields) });
      return (await pRetry(attempt, { minTimeout: 10, shouldRetry: ({ error }) => error.isLockWait }))[0];
    },
    erase: (project, id) => write(project, `${EDGE} DELETE e RETURN count(*)`, { id }),
    liveFacts: async (project) =>
      Object.fromEntries(await read(project, "MATCH ()-[e:RELATES_TO {group_id: $project}]->()", "e.uuid, e.fact")),
    /** Every property of the edges and the episodes, with its type. */
    async dump(project) {
      const [edges, episodes] = [
        await read(project, "MATCH (a)-[e:RELATES_TO {group_id: $project}]->(b)", "properties(e), a.uuid, b.uuid"),
        await read(project, "MATCH (e:Episodic {group_id: $project})", "properties(e)"),
      ];
      return [...edges, ...episodes].map(([properties, ...ends]) => pack([ends, sorted(properties)])).sort();
    },
    stop: () => driver.close(),
  };
}

export type Owner = Awaited<ReturnType<typeof openOwner>>;
