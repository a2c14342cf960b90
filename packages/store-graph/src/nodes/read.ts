import type { Link } from "@compactor/rules";
import type { Graph } from "../drivers/driver.ts";
import { textOf, traitsOf } from "../edge.ts";
import type { Group } from "../group.ts";
import {
  type EdgeRow,
  edgeColumns,
  type Relationship,
  readByUuid,
  relationshipOf,
  repeatsIn,
  VECTORS_AT_ONCE,
} from "../read.ts";
import type { Properties, Value } from "../values.ts";

/** An `Entity`, as it is stored. */
export interface WholeEntity {
  uuid: string;
  labels: string[];
  /** In place of the vector, `name_embedding` holds `true`. */
  properties: Properties;
  /** The value of `name_embedding`, once it is loaded. */
  vector?: Value;
}

export const ENTITY = "(e:Entity {uuid: x.uuid})";
export const ENTITY_PROPERTIES = "e{.*, name_embedding: true}";

export function linkOf({ uuid, from, to, properties }: Relationship): Link {
  return {
    id: uuid,
    relation: textOf(properties.name),
    fact: textOf(properties.fact),
    source: { id: from.uuid, name: textOf(from.name) },
    target: { id: to.uuid, name: textOf(to.name) },
    // Unlike an edge's `match`, this one leaves out the two entities, which say nothing of an owner.
    traits: traitsOf(properties, String(properties.group_id)),
  };
}

/** The group's edges at these entities. Floats may be rounded. */
export async function readEdgesAt({ graph, groups }: Group, entities: string[]): Promise<Relationship[]> {
  const found = new Map<string, Relationship>();
  for (const pattern of [
    "(a:Entity {uuid: x.uuid})-[e:RELATES_TO]->(b)",
    "(b:Entity {uuid: x.uuid})<-[e:RELATES_TO]-(a)",
  ]) {
    const rows = await readByUuid<EdgeRow>(graph, pattern, edgeColumns(graph.dialect), entities);
    for (const edge of rows.flatMap(relationshipOf)) found.set(`${edge.uuid} ${edge.from.uuid} ${edge.to.uuid}`, edge);
  }
  return [...found.values()].filter(({ properties }) => groups.includes(properties.group_id as string));
}

/** Returns the group's entities by uuid, with exact values. An entity whose uuid repeats is left out. */
export async function readEntities({ graph, groups }: Group, uuids: string[]): Promise<Map<string, WholeEntity>> {
  const rows = await readByUuid<[string, string[], Properties]>(
    graph,
    ENTITY,
    `e.uuid, labels(e), ${ENTITY_PROPERTIES}`,
    uuids,
  );
  const repeated = repeatsIn(rows.map(([uuid]) => uuid));
  const own = rows.filter(([uuid, , { group_id }]) => !repeated.has(uuid) && groups.includes(group_id as string));
  await graph.refine(
    ENTITY,
    own.map(([, , properties]) => properties),
  );
  return new Map(own.map(([uuid, labels, properties]) => [uuid, { uuid, labels, properties }]));
}

export async function readNameVectors(
  graph: Graph,
  uuids: string[],
): Promise<{ uuid: string; name_embedding: Value }[]> {
  const rows = await readByUuid<[string, Value]>(graph, ENTITY, "e.uuid, e.name_embedding", uuids, VECTORS_AT_ONCE);
  return rows.map(([uuid, value]) => ({ uuid, name_embedding: graph.dialect.asVector(value) }));
}

/** Those of the entities that have a relationship of any type. */
export async function findConnected(graph: Graph, entities: string[]): Promise<Set<string>> {
  const rows = await readByUuid<[string]>(
    graph,
    `${ENTITY}-[]-() WITH DISTINCT e.uuid AS connected`,
    "connected",
    entities,
  );
  return new Set(rows.flat());
}
