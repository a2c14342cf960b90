import type { Fields } from "./entries.ts";
import { isObject } from "./json-tokens.ts";

type JsonObject = Record<string, unknown>;

/** An MCP entity or a Neo4j node. Ours have no `type`, but a user's edge may have any. */
export function isNode(record: JsonObject): boolean {
  if (record.type === "entity") return "name" in record && ("entityType" in record || "observations" in record);
  return record.type === "node" && "id" in record && !("source" in record || "subject" in record || "from" in record);
}

export const isApocRelationship = (record: JsonObject): boolean =>
  record.start !== undefined &&
  record.end !== undefined &&
  (record.type === "relationship" || "label" in record) &&
  !("source" in record || "subject" in record || "from" in record);

/** A relationship of APOC's JSON takes the flat shape that it has in APOC's CSV. */
function flatten({ id, type: _, label, start, end, properties, ...rest }: JsonObject): JsonObject {
  const node = (value: unknown): unknown => (isObject(value) ? (value.id ?? value) : value);
  const own = isObject(properties) ? properties : { properties };
  return { ...rest, ...own, _id: id ?? null, _start: node(start), _end: node(end), _type: label };
}

export function fieldsOf(record: JsonObject): Fields {
  const flat = isApocRelationship(record) ? flatten(record) : record;
  return { keys: Object.keys(flat), values: Object.values(flat) };
}
