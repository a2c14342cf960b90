// The statement that moves edges between entities, and creates, updates and removes entities.
import { isDeepStrictEqual } from "node:util";
import type { Dialect } from "../drivers/driver.ts";
import { graphError } from "../drivers/faults.ts";
import { holderByUuid, POINTER_TYPES, type Pointer, pointerByUuid, type WholePointer } from "../nodes/pointers.ts";
import { ENTITY, ENTITY_PROPERTIES, type WholeEntity } from "../nodes/read.ts";
import { BY_UUID, type Relationship } from "../read.ts";
import type { Properties, Value } from "../values.ts";
import { edgeGuardsOf } from "./edges.ts";
import { type Guards, uuidRow, vectorRow, type Writes } from "./steps.ts";

/** One batch of a run on nodes. It commits only if each `was` is still so. */
export interface NodeTransaction {
  /** An entity without `was` is created. One without `is` is removed, if it has no relationship. */
  entities: { was?: WholeEntity; is?: WholeEntity }[];
  moves: { was: Relationship; from: string; to: string; properties: Properties }[];
  /** A pointer without `to` is removed. */
  pointers: { was: Pointer; to?: string }[];
  newPointers?: WholePointer[];
}

const removedIn = ({ entities }: NodeTransaction): { uuid: string }[] =>
  entities.flatMap(({ was, is }) => (was && !is ? uuidRow(was.uuid) : []));

export function nodeGuardsOf(transaction: NodeTransaction, dialect: Dialect): Guards {
  const { entities, moves } = transaction;
  const ends = moves.flatMap(({ from, to }) => [from, to]);
  return {
    whole: {
      rows: entities.flatMap(({ was }) =>
        was ? { uuid: was.uuid, labels: was.labels, properties: was.properties } : [],
      ),
      pattern: ENTITY,
      same: `labels(e) = x.labels AND ${ENTITY_PROPERTIES} = x.properties`,
    },
    ...edgeGuardsOf({ edges: moves.map(({ was }) => was), entities: ends, absent: [], episodes: [] }, dialect),
    ...Object.assign({}, ...POINTER_TYPES.map((type) => pointerGuardsOf(transaction, type))),
    free: {
      rows: entities.flatMap(({ was, is }) => (is && !was ? uuidRow(is.uuid) : [])),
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
export function nodeWritesOf(transaction: NodeTransaction, dialect: Dialect): Writes {
  const { entities, moves } = transaction;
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
        rows: rows.map(({ uuid }) => uuidRow(uuid)),
        clauses: `MATCH ${ENTITY} ${verb} e:${labelIn(label)}`,
      };
    }
  }
  writes.moved = {
    rows: moves.map(({ was, from, to, properties }) => ({ uuid: was.uuid, ends: [from, to], properties })),
    clauses: `MATCH ${BY_UUID} WITH e, x MATCH (s:Entity {uuid: x.ends[0]}) WITH e, x, s MATCH (t:Entity {uuid: x.ends[1]})
      CREATE (s)-[f:RELATES_TO]->(t) SET f = properties(e) SET f += x.properties DELETE e`,
  };
  for (const type of POINTER_TYPES) Object.assign(writes, pointerWritesOf(transaction, type));
  writes.erased = { rows: removedIn(transaction), clauses: `MATCH ${ENTITY} DELETE e` };
  return writes;
}

function pointerGuardsOf({ pointers, newPointers = [] }: NodeTransaction, type: Pointer["type"]): Guards {
  const created = newPointers.filter((pointer) => pointer.type === type);
  const holders = new Set(created.map(({ holder }) => String(holder)));
  return {
    [`same_${type}`]: {
      rows: pointers.flatMap(({ was }) => (was.type === type ? { uuid: was.uuid, entity: was.entity } : [])),
      pattern: pointerByUuid(type),
      same: "b.uuid = x.entity",
    },
    [`held_${type}`]: { rows: [...holders].map(uuidRow), pattern: holderByUuid(type), same: "true" },
    [`free_${type}`]: {
      rows: created.map(({ uuid }) => uuidRow(uuid)),
      pattern: pointerByUuid(type),
      same: "true",
      found: 0,
    },
  };
}

function pointerWritesOf({ pointers, newPointers = [] }: NodeTransaction, type: Pointer["type"]): Writes {
  const changed = pointers.flatMap(({ was, to }) => (was.type === type ? { uuid: was.uuid, entity: to } : []));
  const created = newPointers.filter((pointer) => pointer.type === type);
  return {
    [`moved_${type}`]: {
      rows: changed.filter(({ entity }) => entity),
      clauses: `MATCH ${pointerByUuid(type)} WITH a, e, x MATCH (t:Entity {uuid: x.entity})
        CREATE (a)-[f:${type}]->(t) SET f = properties(e) DELETE e`,
    },
    [`removed_${type}`]: {
      rows: changed.flatMap(({ uuid, entity }) => (entity ? [] : uuidRow(uuid))),
      clauses: `MATCH ${pointerByUuid(type)} DELETE e`,
    },
    [`created_${type}`]: {
      rows: created.map(({ holder, entity, properties }) => ({ uuid: holder, entity, properties })),
      clauses: `MATCH ${holderByUuid(type)} WITH e, x MATCH (t:Entity {uuid: x.entity})
        CREATE (e)-[f:${type}]->(t) SET f += x.properties`,
    },
  };
}
