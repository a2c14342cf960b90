import { hash } from "node:crypto";

/** An edge's other fields: canonical JSON by dotted name. Those that are null or empty are left out. */
export type Fields = Map<string, string>;

/** What tells edges apart besides their words and times. */
export interface Traits {
  /** The values that the store compares exactly, whatever a run says. */
  match: string;
  /** Where `match` covers both nodes, as in a graph: the same for the source alone. */
  matchButTarget?: string;
  fields: Fields;
  /** Whether `fact` holds any words. */
  hasSentence: boolean;
  /** The names of its vectors, where they lie apart from it and so cannot be inherited. */
  vectors?: string[];
  /** Equal for edges with the same arrays of owners. Only a byte-equal copy may add an owner to an edge. */
  owners?: string;
  /** Whether no field is bookkeeping by its name. A graph's custom properties are all parts of the fact. */
  hasNoBookkeeping?: boolean;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const inOrder = <Value>(entries: [string, Value][]): [string, Value][] =>
  entries.sort(([a], [b]) => (a < b ? -1 : 1));

export function canonical(value: unknown): string {
  if (typeof value !== "object") return JSON.stringify(value);
  return JSON.stringify(value, (_, part) =>
    isObject(part) ? Object.fromEntries(inOrder(Object.entries(part))) : part,
  );
}

/** An object that lies deeper is compared as one value, so that names stay short. */
const DEEPEST_NAME = 16;

const isEmpty = (value: unknown): boolean => (value ?? "") === "" || (Array.isArray(value) && value.length === 0);

function leavesOf(name: string, value: unknown, depth: number): [string, unknown][] {
  if (!isObject(value) || depth === DEEPEST_NAME) return isEmpty(value) ? [] : [[name, value]];
  return Object.entries(value).flatMap(([key, part]) => leavesOf(`${name}.${key}`, part, depth + 1));
}

const LONGEST_VALUE = 1000;

/** A value is only compared, and its start shown. So a long one is held as that start and a hash of the whole. */
function abridged(json: string): string {
  if (json.length <= LONGEST_VALUE) return json;
  // A mere slice would keep the whole string in memory.
  return `${Buffer.from(json.slice(0, LONGEST_VALUE / 4)).toString()}… ${hash("sha256", json, "base64")}`;
}

/** From named JSON values. Each value inside an object is a field of its own. */
export function fieldsOf(values: [string, unknown][]): Fields {
  const fields: Fields = new Map();
  for (const [name, value] of inOrder(values.flatMap(([name, value]) => leavesOf(name, value, 1)))) {
    const json = abridged(canonical(value));
    fields.set(name, fields.has(name) ? `${fields.get(name)} ${json}` : json);
  }
  return fields;
}
