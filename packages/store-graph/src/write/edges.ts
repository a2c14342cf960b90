// The statement that removes, restores and updates edges, and the episodes that list them.
import type { Dialect } from "../drivers/driver.ts";
import { BY_UUID, type Episode, lightProperties, type Relationship } from "../read.ts";
import type { Properties } from "../values.ts";
import { type Guards, uuidRow, vectorRow, type Writes } from "./steps.ts";

/** One batch. It commits whole, and only if all that it expects is still so. */
export interface EdgeTransaction {
  expected: {
    /** Each is the only one of its uuid, joins the same two entities and has the same properties. */
    edges: Relationship[];
    /** No edge has one of these uuids. */
    absent: string[];
    entities: string[];
    episodes: Episode[];
  };
  /** Null removes a property. */
  update: { uuid: string; properties: Properties }[];
  remove: string[];
  create: Relationship[];
  episodes: Pick<Episode, "uuid" | "entity_edges">[];
}

export function edgeGuardsOf(expected: EdgeTransaction["expected"], dialect: Dialect): Guards {
  return {
    entities: {
      rows: [...new Set(expected.entities)].map(uuidRow),
      pattern: "(e:Entity {uuid: x.uuid})",
      same: "true",
    },
    episodes: {
      rows: expected.episodes.map(({ uuid, entity_edges }) => ({ uuid, entity_edges })),
      pattern: "(e:Episodic {uuid: x.uuid})",
      same: "e.entity_edges = x.entity_edges",
    },
    edges: {
      rows: expected.edges.map(({ uuid, from, to, properties, vector }) => ({
        uuid,
        ends: [from.uuid, to.uuid],
        properties,
        ...vectorRow(vector, dialect),
      })),
      pattern: BY_UUID,
      same: `[a.uuid, b.uuid] = x.ends AND ${lightProperties(dialect)} = x.properties
        AND (x.other IS NULL OR e.fact_embedding = x.other)
        AND (x.floats IS NULL OR ${dialect.isVector("e.fact_embedding", "x.floats")})`,
    },
    absent: { rows: expected.absent.map(uuidRow), pattern: BY_UUID, same: "true", found: 0 },
  };
}

export function edgeWritesOf(transaction: EdgeTransaction, dialect: Dialect): Writes {
  const split = ({ fact_embedding: vector, ...properties }: Properties): object =>
    vector instanceof Float32Array
      ? { properties, floats: dialect.floats(vector) }
      : { properties: vector === undefined ? properties : { ...properties, fact_embedding: vector } };
  const setVector = dialect.setVector("fact_embedding");
  return {
    updated: {
      rows: transaction.update.map(({ uuid, properties }) => ({ uuid, ...split(properties) })),
      clauses: `MATCH ${BY_UUID} SET e += x.properties ${setVector}`,
    },
    removed: { rows: transaction.remove.map(uuidRow), clauses: `MATCH ${BY_UUID} DELETE e` },
    created: {
      rows: transaction.create.map(({ from, to, properties, vector = null }) => ({
        ends: [from.uuid, to.uuid],
        ...split({ ...properties, fact_embedding: vector }),
      })),
      clauses: `MATCH (a:Entity {uuid: x.ends[0]}) WITH a, x MATCH (b:Entity {uuid: x.ends[1]})
        CREATE (a)-[e:RELATES_TO]->(b) SET e += x.properties ${setVector}`,
    },
    listed: {
      rows: transaction.episodes.map(({ uuid, entity_edges }) => ({ uuid, entity_edges })),
      clauses: "MATCH (e:Episodic {uuid: x.uuid}) SET e.entity_edges = x.entity_edges",
    },
  };
}
