import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Dialect, Graph } from "./drivers/driver.ts";
import { graphError } from "./drivers/faults.ts";
import { ENTITY, ENTITY_PROPERTIES, POINTERS, type Pointer, pointerByUuid, type WholeEntity } from "./nodes/read.ts";
import { BY_UUID, type Episode, lightProperties, type Relationship } from "./read.ts";
import type { Properties, Value } from "./values.ts";

// Every statement that changes the user's graph is in this file.

/** One batch. It commits whole, and only if all that it expects is still so. */
export interface Transaction {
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

/** One batch of a run on nodes. Each `was` is expected. */
export interface NodeTransaction {
  /** Without `was` one is created, and without `is` removed, if it has no relationship. */
  entities: { was?: WholeEntity; is?: WholeEntity }[];
  moves: { was: Relationship; from: string; to: string; properties: Properties }[];
  pointers: { was: Pointer; to: string }[];
}

const MARK = "(c:Compactor {project: $project})";

/** Sets a new fence, after which no transaction under an earlier one can commit. */
export async function raiseFence(graph: Graph, project: string): Promise<string> {
  const fence = randomUUID();
  await graph.write(`MERGE ${MARK} SET c.fence = $fence RETURN count(*)`, { project, fence });
  return fence;
}

/** Whether the transaction under this fence has committed. If not, it never will. Undefined if the mark is gone. */
export async function closeFence(graph: Graph, project: string, fence: string): Promise<boolean | undefined> {
  const [marks, committed] = await graph.write<[bigint, string[]]>(
    `MATCH ${MARK} SET c.fence = '' WITH c RETURN count(c), collect(c.committed)`,
    { project },
  );
  return marks > 0n ? committed.includes(fence) : undefined;
}

/** False, and nothing is changed, if the fence was raised or something is not as expected. */
export async function commitIfUnchanged(
  graph: Graph,
  { project, fence }: { project: string; fence: string },
  transaction: Transaction | NodeTransaction,
): Promise<boolean> {
  const [guards, writes] =
    "moves" in transaction
      ? [nodeGuardsOf(transaction, graph.dialect), nodeWritesOf(transaction, graph.dialect)]
      : [guardsOf(transaction.expected, graph.dialect), writesOf(transaction, graph.dialect)];
  const needed = <Step extends { rows: object[] }>(steps: Record<string, Step>): [string, Step][] =>
    Object.entries(steps).filter(([, { rows }]) => rows.length > 0);
  const checks = needed(guards);
  const changes = needed(writes);
  const whole = ["marks > 0", ...changes.map(([name, { rows }]) => `${name} = ${rows.length}`)];

  // One statement, so that a frozen client holds no lock. FalkorDB keeps the writes before a clause that finds
  // nothing, so every guard comes first, and every part gives exactly one row.
  const statement = [
    ...(graph.dialect.locks ? locksOf(checks) : []),
    `CALL { MATCH ${MARK} WHERE c.fence = $fence RETURN count(c) > 0 AS held }`,
    ...checks.map(
      ([name, { pattern, same, found = 1 }]) => `CALL { UNWIND $${name} AS x OPTIONAL MATCH ${pattern}
        WITH x.uuid AS uuid, count(e) AS found, count(CASE WHEN e IS NOT NULL AND ${same} THEN 1 END) AS same
        WHERE found <> ${found} OR same <> found RETURN count(uuid) = 0 AS ${name} }`,
    ),
    `WITH ${["held", ...checks.map(([name]) => name)].join(" AND ")} AS ok`,
    ...changes.map(
      ([name, { clauses }]) =>
        `CALL { WITH ok UNWIND CASE WHEN ok THEN $${name} ELSE [] END AS x ${clauses} RETURN count(*) AS ${name} }`,
    ),
    `CALL { WITH ok MATCH ${MARK} WHERE ok SET c.committed = $fence, c.fence = '' RETURN count(*) AS marks }`,
    // Should a write have missed a row, a division by zero takes them all back.
    `RETURN ok, 1 / CASE WHEN NOT ok OR (${whole.join(" AND ")}) THEN 1 ELSE 0 END AS whole`,
  ];
  const rows = Object.fromEntries([...checks, ...changes].map(([name, step]) => [name, step.rows]));
  const [ok] = await graph.write<[boolean]>(statement.join("\n"), { project, fence, ...rows });
  return ok;
}

interface Guard {
  rows: { uuid: string }[];
  /** Finds `e` for the row `x`. */
  pattern: string;
  same: string;
  found?: 0 | 1;
}

/**
 * In Neo4j a read takes no lock, but setting a property to itself does. Graphiti saves an episode's entities before its
 * edges, so it waits at those, and not at an edge that is then gone, which would fail the episode.
 */
function locksOf(guards: [string, Guard][]): string[] {
  return [
    `CALL { MATCH ${MARK} SET c.project = c.project RETURN count(*) AS locked }`,
    ...guards.map(
      ([name, { pattern }]) =>
        `CALL { UNWIND $${name} AS x MATCH ${pattern} SET e.uuid = e.uuid RETURN count(*) AS locked_${name} }`,
    ),
  ];
}

/** A vector goes as `floats`, and any other value of `fact_embedding` as `other`. */
const vectorRow = (vector: Value | undefined, { floats }: Dialect): object =>
  vector instanceof Float32Array ? { floats: floats(vector) } : { other: vector ?? null };

const named = (uuid: string): { uuid: string } => ({ uuid });

function guardsOf(expected: Transaction["expected"], dialect: Dialect): Record<string, Guard> {
  return {
    entities: { rows: [...new Set(expected.entities)].map(named), pattern: "(e:Entity {uuid: x.uuid})", same: "true" },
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
    absent: { rows: expected.absent.map(named), pattern: BY_UUID, same: "true", found: 0 },
  };
}

type Writes = Record<string, { rows: object[]; clauses: string }>;

function writesOf(transaction: Transaction, dialect: Dialect): Writes {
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
    removed: { rows: transaction.remove.map(named), clauses: `MATCH ${BY_UUID} DELETE e` },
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

const removedIn = ({ entities }: NodeTransaction) =>
  entities.flatMap(({ was, is }) => (was && !is ? named(was.uuid) : []));

function nodeGuardsOf(transaction: NodeTransaction, dialect: Dialect): Record<string, Guard> {
  const { entities, moves, pointers } = transaction;
  const ends = moves.flatMap(({ from, to }) => [from, to]);
  const pointed = POINTERS.map((type): [string, Guard] => {
    const rows = pointers.flatMap(({ was }) => (was.type === type ? was : []));
    return [type.toLowerCase(), { rows, pattern: pointerByUuid(type), same: "b.uuid = x.entity" }];
  });
  return {
    whole: {
      rows: entities.flatMap(({ was }) =>
        was ? { uuid: was.uuid, labels: was.labels, properties: was.properties } : [],
      ),
      pattern: ENTITY,
      same: `labels(e) = x.labels AND ${ENTITY_PROPERTIES} = x.properties`,
    },
    ...guardsOf({ edges: moves.map(({ was }) => was), entities: ends, absent: [], episodes: [] }, dialect),
    ...Object.fromEntries(pointed),
    free: {
      rows: entities.flatMap(({ was, is }) => (is && !was ? named(is.uuid) : [])),
      pattern: ENTITY,
      same: "true",
      found: 0,
    },
    bare: { rows: removedIn(transaction), pattern: "(:Entity {uuid: x.uuid})-[e]-()", same: "true", found: 0 },
  };
}

/** No parameter can stand for a label, so only a plain one is written into a statement. */
function labelIn(label: string): string {
  if (/^[\p{L}\p{N}_ -]+$/u.test(label)) return `\`${label}\``;
  throw graphError("refusal", "A label holds other signs than letters, digits, spaces, _ and -");
}

/** A relationship cannot change its ends, so the server makes a copy of it, which is exact. */
function nodeWritesOf(transaction: NodeTransaction, dialect: Dialect): Writes {
  const { entities, moves, pointers } = transaction;
  const writes: Writes = {
    made: {
      rows: entities.flatMap(({ was, is }) => {
        if (was || !is) return [];
        const { properties, vector = null } = is;
        const isFloats = is.vector instanceof Float32Array;
        return {
          ...vectorRow(vector, dialect),
          properties: { ...properties, name_embedding: isFloats ? null : vector },
        };
      }),
      clauses: `CREATE (e:Entity) SET e += x.properties ${dialect.setVector("name_embedding", "Node")}`,
    },
    edited: {
      rows: entities.flatMap(({ was, is }) => {
        const differs = ([name, value]: [string, Value]): boolean => !isDeepStrictEqual(was?.properties[name], value);
        const changed = was && is ? Object.entries(is.properties).filter(differs) : [];
        return changed.length > 0 ? { uuid: was?.uuid, properties: Object.fromEntries(changed) } : [];
      }),
      clauses: `MATCH ${ENTITY} SET e += x.properties`,
    },
  };
  const kept = entities.flatMap(({ was, is }) =>
    is ? { uuid: is.uuid, had: was?.labels ?? ["Entity"], has: is.labels } : [],
  );
  for (const [place, label] of [...new Set(kept.flatMap(({ had, has }) => [...had, ...has]))].entries()) {
    for (const [verb, holds] of [
      ["SET", true],
      ["REMOVE", false],
    ] as const) {
      const rows = kept.filter(({ had, has }) => has.includes(label) === holds && had.includes(label) !== holds);
      if (rows.length === 0) continue;
      writes[`label_${verb}_${place}`] = {
        rows: rows.map(({ uuid }) => named(uuid)),
        clauses: `MATCH ${ENTITY} ${verb} e:${labelIn(label)}`,
      };
    }
  }
  writes.moved = {
    rows: moves.map(({ was, from, to, properties }) => ({ uuid: was.uuid, ends: [from, to], properties })),
    clauses: `MATCH ${BY_UUID} WITH e, x MATCH (s:Entity {uuid: x.ends[0]}) WITH e, x, s MATCH (t:Entity {uuid: x.ends[1]})
      CREATE (s)-[f:RELATES_TO]->(t) SET f = properties(e) SET f += x.properties DELETE e`,
  };
  for (const type of POINTERS) {
    writes[`moved_${type}`] = {
      rows: pointers.flatMap(({ was, to }) => (was.type === type ? { uuid: was.uuid, entity: to } : [])),
      clauses: `MATCH ${pointerByUuid(type)} WITH a, e, x MATCH (t:Entity {uuid: x.entity})
        CREATE (a)-[f:${type}]->(t) SET f = properties(e) DELETE e`,
    };
  }
  writes.erased = { rows: removedIn(transaction), clauses: `MATCH ${ENTITY} DELETE e` };
  return writes;
}
