import type { Instant } from "@compactor/contract";
import type { Dialect, Graph } from "./drivers/driver.ts";
import { instantOf, type Properties, type Value } from "./values.ts";

export interface Entity {
  uuid: string;
  name: string;
}

/** A `RELATES_TO`, as it is stored. */
export interface Relationship {
  uuid: string;
  from: Entity;
  to: Entity;
  /** In place of the vector, `fact_embedding` holds `none`, `empty` or `own`. */
  properties: Properties;
  /** The value of `fact_embedding`, once `loadVectors` has read it. */
  vector?: Value;
}

export interface Episode {
  uuid: string;
  created_at: Instant | null;
  valid_at: Instant | null;
  entity_edges: Value;
}

/** In FalkorDB a label on either end would keep the index from being used. */
export const BY_UUID = "(a)-[e:RELATES_TO {uuid: x.uuid}]->(b)";

export const AT_ONCE = 5000;
export const VECTORS_AT_ONCE = 500;

export const vectorState = ({ isEmpty }: Dialect): string =>
  `CASE WHEN e.fact_embedding IS NULL THEN 'none' WHEN ${isEmpty("e.fact_embedding")} THEN 'empty' ELSE 'own' END`;

export const lightProperties = (dialect: Dialect): string => `e{.*, fact_embedding: ${vectorState(dialect)}}`;

export const edgeColumns = (dialect: Dialect): string => `a.uuid, a.name, b.uuid, b.name, ${lightProperties(dialect)}`;

export type EdgeRow = [Value, Value, Value, Value, Properties];

/** The list is empty if the edge or one of its entities lacks a `uuid`, since nothing could name that edge. */
export function relationshipOf([from, fromName, to, toName, properties]: EdgeRow): Relationship[] {
  const { uuid } = properties;
  if (!isId(uuid) || !isId(from) || !isId(to)) return [];
  const entity = (id: string, name: Value): Entity => ({ uuid: id, name: typeof name === "string" ? name : id });
  return [{ uuid, from: entity(from, fromName), to: entity(to, toName), properties }];
}

export const isId = (value: unknown): value is string =>
  typeof value === "string" && value !== "" && !value.includes("\0");

export function* chunksOf<Item>(items: Item[], size: number): Iterable<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export async function readByUuid<Row extends unknown[]>(
  graph: Graph,
  pattern: string,
  columns: string,
  uuids: Iterable<string>,
  size = AT_ONCE,
): Promise<Row[]> {
  const pages: Row[][] = [];
  for (const chunk of chunksOf([...new Set(uuids)].filter(isId), size)) {
    const query = `UNWIND $uuids AS uuid MATCH ${pattern.replace("x.uuid", "uuid")}`;
    pages.push(await graph.read<Row>(query, columns, { uuids: chunk }));
  }
  return pages.flat();
}

/** Every edge with one of these uuids, in any group; a uuid may repeat. Every value is exact. */
export async function readRelationships(graph: Graph, uuids: Iterable<string>): Promise<Relationship[]> {
  const rows = await readByUuid<EdgeRow>(graph, BY_UUID, edgeColumns(graph.dialect), uuids);
  const found = rows.flatMap(relationshipOf);
  await graph.refine(
    BY_UUID,
    found.map(({ properties }) => properties),
  );
  return found;
}

/** Gives each edge its `vector`. */
export async function loadVectors(graph: Graph, edges: Relationship[]): Promise<void> {
  const lacking = edges.filter(({ vector }) => vector === undefined);
  const uuids = lacking.flatMap(({ uuid, properties }) => (properties.fact_embedding === "none" ? [] : uuid));
  const rows = await readByUuid<[string, Value]>(graph, BY_UUID, "e.uuid, e.fact_embedding", uuids, VECTORS_AT_ONCE);
  const found = rows.map(([uuid, value]) => ({ uuid, fact_embedding: graph.dialect.asVector(value) }));
  await graph.refine(BY_UUID, found);
  const vectors = new Map(found.map(({ uuid, fact_embedding }) => [uuid, fact_embedding]));
  for (const edge of lacking) edge.vector = vectors.get(edge.uuid) ?? null;
}

export async function readEpisodes(graph: Graph, uuids: Iterable<string>): Promise<Episode[]> {
  const columns = "n.uuid, n.entity_edges, n.created_at, n.valid_at";
  const rows = await readByUuid<[string, Value, Value, Value]>(graph, "(n:Episodic {uuid: x.uuid})", columns, uuids);
  return rows.map(([uuid, entity_edges, created_at, valid_at]) => ({
    uuid,
    entity_edges,
    created_at: instantOf(created_at) ?? null,
    valid_at: instantOf(valid_at) ?? null,
  }));
}

/** Those of the uuids that name exactly one entity. */
export async function findEntities(graph: Graph, uuids: Iterable<string>): Promise<Set<string>> {
  const rows = await readByUuid<[string]>(graph, "(n:Entity {uuid: x.uuid})", "n.uuid", uuids);
  const repeated = repeatsIn(rows.flat());
  return new Set(rows.flat().filter((uuid) => !repeated.has(uuid)));
}

export function repeatsIn(uuids: string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(uuids.filter((uuid) => seen.has(uuid) || !seen.add(uuid)));
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
