// The MCP memory server keeps what it knows of an entity as a list of sentences, its observations.
import { abridge } from "../abridge.ts";
import type { Entity, Entry, Fields, Span } from "../entries.ts";
import { fixedLayout } from "../layout.ts";
import type { JsonObject } from "./records.ts";
import { isObject, printJson } from "./tokens.ts";

export const UNOBSERVED = "entities without observations";

/** Some servers make an observation an object, with its words under one of these keys. */
const WORDS = ["content", "text", "observation"];

/** Such as `entityType`. Every observation repeats them, so a large value is abridged. */
function sharedFields({ name: _name, observations: _observations, ...others }: JsonObject): [string, unknown][] {
  return Object.entries(others).flatMap(([key, value]): [string, unknown][] => {
    if (value === "entity" && /^_?type$/.test(key)) return [];
    const json = printJson(value);
    const short = abridge(json);
    return [[key, short === json ? value : short]];
  });
}

/** Each observation is an edge from its entity. An entity without any gives one entry that has no fields. */
export function observationsOf(record: JsonObject, line: number, span: Span): Entry[] {
  const { name } = record;
  const observations = Array.isArray(record.observations) ? record.observations : [];
  const shared = sharedFields(record);
  const entity: Entity = { name, observations, kind: printJson(shared) };
  if (observations.length === 0)
    return [{ line, size: 0, fields: null, row: null, span, observed: { entity, index: 0 } }];

  const keys = ["name", "observations", ...shared.map(([key]) => key)];
  const sharedValues = shared.map(([, value]) => value);
  const layout = fixedLayout(["source", "fact"], keys.length);
  const fieldsOf = (observation: unknown): Fields => {
    const key = isObject(observation) && WORDS.find((word) => typeof observation[word] === "string");
    if (!key) return { keys, values: [name, observation, ...sharedValues], layout };
    const { [key]: words, ...own } = observation as JsonObject;
    const allKeys = [...keys, ...Object.keys(own)];
    const values = [name, words, ...sharedValues, ...Object.values(own)];
    return { keys: allKeys, values, layout: fixedLayout(["source", "fact"], allKeys.length) };
  };
  const size = (span.end - span.start) / observations.length;
  return observations.map((observation, index) => ({
    line,
    size,
    fields: fieldsOf(observation),
    row: null,
    span,
    observed: { entity, index },
  }));
}
