// How a relationship reads as an edge.
import { createHash } from "node:crypto";
import type { Instant, Edge as WholeEdge } from "@compactor/contract";
import { compareInstants, type Edge, fieldsOf, type LockedEdge, startOf, type Traits } from "@compactor/rules";
import { isId, type Relationship } from "./read.ts";
import { instantOf, type Properties, pack, toJson, type Value } from "./values.ts";

/** The properties that are no other field: those that an edge's own fields are read from, and copies of its entities' uuids. */
const MAPPED = new Set(
  `uuid group_id name fact fact_embedding episodes valid_at invalid_at created_at
  source_uuid target_uuid source_node_uuid target_node_uuid`.split(/\s+/),
);

const isText = (value: Value | undefined): boolean => typeof (value ?? "") === "string";

export const uuidsIn = (list: Value | undefined): string[] | null =>
  Array.isArray(list) && list.every(isId) ? list : null;

/** PostgreSQL cannot hold NUL. The hash covers the text as it is. */
export const textOf = (value: Value | undefined): string =>
  (typeof value === "string" ? value : String(toJson(value ?? ""))).replaceAll("\0", "\ufffd");

export const timeOf = (value: Value | undefined): Instant | null => instantOf(value) ?? null;

/** A placeholder such as 1970-01-01 means that no end is set, as it does for a start. */
export const endOf = (value: Value | undefined): Instant | null => startOf(timeOf(value));

/** A key for two entities, which is the same in either direction. */
export const endsOf = (one: string, other: string): string => (one < other ? `${one} ${other}` : `${other} ${one}`);

const otherFieldsOf = (properties: Properties): [string, Value][] =>
  Object.entries(properties).filter(([name]) => !MAPPED.has(name));

/** Edges merge only between the same two entities, and a value that cannot be read must be equal. */
function matchOf(
  { from, to, properties }: Relationship,
  areTimesRead: Record<string, boolean>,
): Pick<Traits, "match" | "matchButTarget"> {
  const areRead = {
    name: isText(properties.name),
    fact: isText(properties.fact),
    ...areTimesRead,
    episodes: uuidsIn(properties.episodes ?? []) !== null,
  };
  const unread = Object.entries(areRead).flatMap(([name, isRead]) => (isRead ? [] : [name, pack(properties[name])]));
  const between = (entities: string): string => JSON.stringify([properties.group_id, entities, ...unread]);
  return { match: between(endsOf(from.uuid, to.uuid)), matchButTarget: between(from.uuid) };
}

export function traitsOf(properties: Properties, match: string): Traits {
  return {
    match,
    fields: fieldsOf(otherFieldsOf(properties).map(([name, value]) => [textOf(name), toJson(value)])),
    hasSentence: textOf(properties.fact).trim() !== "",
    hasNoBookkeeping: true,
  };
}

/** The edge's nodes are shown by name, but its hash tells them apart by uuid. */
export function edgeOf(relationship: Relationship): Edge {
  const { uuid, from, to, properties } = relationship;
  const content = pack([from.uuid, properties.name ?? "", to.uuid, properties.fact ?? ""]);
  const start = instantOf(properties.valid_at);
  const end = instantOf(properties.invalid_at);
  const { match, matchButTarget } = matchOf(relationship, {
    valid_at: start !== undefined,
    invalid_at: end !== undefined,
  });
  return {
    id: uuid,
    source: textOf(from.name),
    relation: textOf(properties.name),
    target: textOf(to.name),
    fact: textOf(properties.fact),
    t_valid: startOf(start ?? null),
    t_invalid: startOf(end ?? null),
    created_at: timeOf(properties.created_at),
    hash: createHash("sha256").update(content).digest("base64").slice(0, 22),
    traits: { ...traitsOf(properties, match), matchButTarget },
    live: true,
  };
}

export function lockedEdgeOf(relationship: Relationship, deleted_at: Instant | null = null): LockedEdge {
  const { episodes, fact_embedding } = relationship.properties;
  return {
    ...edgeOf(relationship),
    provenance: uuidsIn(episodes),
    embedding: fact_embedding as "none" | "empty" | "own",
    deleted_at,
    merged_into: null,
  };
}

/** Returns null unless the value is a vector or a plain list of numbers. */
export function numbersOf(vector: Value | undefined): Float32Array | number[] | null {
  if (vector instanceof Float32Array) return vector;
  const isNumber = (item: Value): boolean => typeof item === "number" || typeof item === "bigint";
  return Array.isArray(vector) && vector.every(isNumber) ? vector.map(Number) : null;
}

/** The number with the fewest digits that is still the same 32-bit float. */
function shortest(float: number): number {
  return [6, 7, 8].map((digits) => Number(float.toPrecision(digits))).find((n) => Math.fround(n) === float) ?? float;
}

export function wholeEdgeOf(relationship: Relationship): WholeEdge {
  const { properties, vector } = relationship;
  const { id, source, relation, target, fact, created_at } = edgeOf(relationship);
  const numbers = numbersOf(vector);
  const embedding = numbers instanceof Float32Array ? Array.from(numbers, shortest) : numbers;
  return {
    ...{ id, source, relation, target, fact },
    t_valid: timeOf(properties.valid_at),
    t_invalid: timeOf(properties.invalid_at),
    created_at,
    embedding: embedding?.every(Number.isFinite) ? embedding : null,
    provenance: uuidsIn(properties.episodes) ?? [],
    attributes: Object.fromEntries(otherFieldsOf(properties).map(([name, value]) => [name, toJson(value)])),
    deleted_at: null,
    merged_into: null,
  };
}

/** An unknown time comes last. */
export const oldestFirst = (a: Instant | null, b: Instant | null): number =>
  a === null || b === null ? Number(a === null) - Number(b === null) : compareInstants(a, b);

type Recorded = Pick<Edge, "id" | "created_at">;

export function newestFirst(a: Recorded, b: Recorded): number {
  const byTime = oldestFirst(a.created_at, b.created_at) * (a.created_at && b.created_at ? -1 : 1);
  return byTime || Buffer.compare(Buffer.from(b.id), Buffer.from(a.id));
}
