import type { Columns } from "../columns.ts";
import type { Fields } from "../entries.ts";
import { isObject } from "./tokens.ts";

export type JsonObject = Record<string, unknown>;

const namesSource = (record: JsonObject): boolean => "source" in record || "subject" in record || "from" in record;

const typeOf = (record: JsonObject): unknown => record.type ?? record._type;

/** A user's edge may have any `type`, so that alone does not make a record a node. */
const hasNoEnds = (record: JsonObject, columns: Columns): boolean =>
  !Object.keys(record).some((key) => columns.namesNode(key));

export const isNeo4jNode = (record: JsonObject, columns: Columns): boolean =>
  typeOf(record) === "node" && "id" in record && hasNoEnds(record, columns);

export function isMcpEntity(record: JsonObject, columns: Columns): boolean {
  if (!("name" in record && ("entityType" in record || "observations" in record))) return false;
  return typeOf(record) === "entity" || hasNoEnds(record, columns);
}

const isApocRelationship = (record: JsonObject): boolean =>
  record.start !== undefined &&
  record.end !== undefined &&
  (record.type === "relationship" || "label" in record) &&
  !namesSource(record);

/** A relationship of APOC's JSON takes the flat shape that it has in APOC's CSV. */
function flatten({ id, type, label, start, end, properties, ...rest }: JsonObject): JsonObject {
  const node = (value: unknown): unknown => (isObject(value) ? (value.id ?? value) : value);
  const own = isObject(properties) ? properties : { properties };
  const kind = type !== undefined && type !== "relationship" && { record_type: type };
  return { ...kind, ...rest, ...own, _id: id ?? null, _start: node(start), _end: node(end), _type: label };
}

const isNodeObject = (value: unknown): value is JsonObject => isObject(value) && "id" in value;

const isNested = ({ source, target, relationship }: JsonObject): boolean =>
  (isNodeObject(source) && isNodeObject(target)) || (isObject(relationship) && source !== undefined);

/** As LangChain and graph drivers write an edge: its nodes are objects, and its own fields may lie one level down. */
function unnest({ source, target, ...record }: JsonObject): JsonObject {
  const flat = new Map<string, unknown>();
  for (const [end, node] of Object.entries({ source, target })) {
    const { id, ...rest } = isNodeObject(node) ? node : { id: node };
    if (id !== undefined) flat.set(end, id);
    if (Object.keys(rest).length > 0) flat.set(`${end}_node`, rest);
  }
  const spread = (object: JsonObject, prefix: string): void => {
    const isInner = ([key, value]: [string, unknown]): boolean =>
      /^(?:relationship|properties)$/.test(key) && isObject(value) && prefix.length < 20;
    const entries = Object.entries(object);
    for (const [key, value] of entries.filter((entry) => !isInner(entry)))
      flat.set(flat.has(key) ? prefix + key : key, value);
    for (const [key, value] of entries.filter(isInner)) spread(value as JsonObject, `${prefix}${key}.`);
  };
  spread(record, "");
  const { label, type, name } = isObject(record.relationship) ? record.relationship : record;
  const relation = label ?? type ?? name;
  const isNamed = ["relation", "relationship", "predicate"].some((key) => flat.has(key));
  return { ...(relation !== undefined && !isNamed && { relation }), ...Object.fromEntries(flat) };
}

/** Qdrant's points, and Cytoscape's edges, keep their fields in one object beside their id. */
export const WRAPPERS = ["payload", "data"];

/** The record's own keys, and those of the object under `wrapper`. A key that both have gets a dotted name. */
export function unwrap(record: JsonObject, wrapper: string): Fields {
  const { [wrapper]: inner, ...outer } = record;
  const entries = Object.entries(inner as JsonObject);
  const isTaken = ([key]: [string, unknown]): boolean => Object.hasOwn(outer, key);
  const flat = { ...outer, ...Object.fromEntries(entries.filter((entry) => !isTaken(entry))) };
  const left = entries.filter(isTaken);
  return {
    keys: [...Object.keys(flat), ...left.map(([key]) => `${wrapper}.${key}`)],
    values: [...Object.values(flat), ...left.map(([, value]) => value)],
    wrapper,
  };
}

export function fieldsOf(record: JsonObject, columns: Columns, line: number): Fields {
  const flat = isApocRelationship(record) ? flatten(record) : isNested(record) ? unnest(record) : record;
  const fields = { keys: Object.keys(flat), values: Object.values(flat), hasNestedNodes: flat !== record };
  const wrapper = WRAPPERS.find((key) => isObject(record[key]));
  if (!wrapper || columns.layoutWithNodes(fields.keys, line) || columns.mayHaveSentence(fields, line)) return fields;
  return unwrap(record, wrapper);
}

/** Where a key of `fieldsOf` stands in the record, or would be added. */
export function pathOf(record: JsonObject, key: string, wrapper?: string): string[] {
  if (wrapper) return key in record || key === "vector" ? [key] : [wrapper, key];
  const holds = (value: unknown, [step, ...deeper]: string[]): boolean =>
    step === undefined || (isObject(value) && step in value && holds(value[step], deeper));
  const parents = [[], ["properties"], ["relationship"], ["relationship", "properties"]];
  const paths = isApocRelationship(record) || isNested(record) ? parents.map((path) => [...path, key]) : [];
  return paths.find((path) => holds(record, path)) ?? (isApocRelationship(record) ? ["properties", key] : [key]);
}
