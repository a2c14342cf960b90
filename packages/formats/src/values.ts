import { quote, RowProblem } from "./errors.ts";
import { isObject, parseJson } from "./json/tokens.ts";
import { describeSize, LIMITS } from "./limits.ts";
import type { WarningCode } from "./warnings.ts";

export type Warn = (code: WarningCode, keys?: string[]) => void;

export const LIGHTRAG_SEPARATOR = "<SEP>";

function storable(text: string, field: string): string {
  if (text.includes("\0")) throw new RowProblem(`${field} holds a NUL character, which cannot be stored`);
  if (!text.isWellFormed()) throw new RowProblem(`${field} holds half a surrogate pair, which cannot be stored`);
  return text;
}

export function readText(value: unknown, field: string): string {
  if (typeof value === "bigint" || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value !== "string") throw new RowProblem(`${field} must be text, not ${quote(value)}`);
  if (value.length * 3 > LIMITS.textBytes && Buffer.byteLength(value) > LIMITS.textBytes) {
    throw new RowProblem(`${field} is longer than ${describeSize(LIMITS.textBytes)}`);
  }
  return storable(value, field);
}

/** An id or the name of a project; null if there is none. */
export function readName(value: unknown, field: string, longest: number): string | null {
  if (value === null || value === "") return null;
  const name = readText(value, field);
  if (name.length > longest && ([...name].length > longest || Buffer.byteLength(name) > LIMITS.idBytes)) {
    throw new RowProblem(`${field} is too long: at most ${longest} characters and ${LIMITS.idBytes} bytes`);
  }
  return name;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(?:nan|inf|infinity|null|none)$/i;

/** As JSON, PostgreSQL, pgvector and NumPy print a vector. */
function splitVector(text: string): string[] {
  const inner = text.replace(/^\[(.*)\]$|^\{(.*)\}$/s, "$1$2").trim();
  return inner ? inner.split(inner.includes(",") ? "," : /\s+/, LIMITS.vectorLength + 1) : [];
}

function component(value: unknown): number {
  if (value === null) return Number.NaN;
  const text = typeof value === "string" || typeof value === "bigint" ? String(value).trim() : "";
  if (DECIMAL.test(text)) return Number(text);
  if (NOT_FINITE.test(text)) return Number.NaN;
  throw new RowProblem(`embedding must hold only numbers, not ${quote(value)}`);
}

/** Whether it is a list of numbers, also as the text of a cell. */
export function isVector(value: unknown): boolean {
  const isNumber = (item: unknown): boolean =>
    DECIMAL.test(String(item).trim()) || NOT_FINITE.test(String(item).trim());
  if (typeof value === "string") return /^\s*[[{]/.test(value) && splitVector(value.trim()).every(isNumber);
  return (
    Array.isArray(value) &&
    value.every((item) => item === null || typeof item === "number" || (typeof item === "string" && isNumber(item)))
  );
}

export function readVector(value: unknown, warn: Warn): number[] | null {
  if (value === null || value === "") return null;
  const vector = typeof value === "string" ? splitVector(value.trim()) : Number.isNaN(value) ? [value] : value;
  if (!Array.isArray(vector)) throw new RowProblem(`embedding must be a list of numbers, not ${quote(value)}`);
  if (vector.length > LIMITS.vectorLength) throw new RowProblem(`embedding has over ${LIMITS.vectorLength} numbers`);
  let usable = true;
  for (let index = 0; index < vector.length; index++) {
    if (typeof vector[index] !== "number") vector[index] = component(vector[index]);
    const single = Math.fround(vector[index]);
    if (single === 0) vector[index] = 0;
    else if (!Number.isFinite(single)) usable = false;
  }
  if (!usable) warn("unusable_vector");
  return usable ? vector : null;
}

const PYTHON_ITEM = /'([^'\\]*)'|"([^"\\]*)"/g;
const POSTGRES_ARRAY = /^\{(?:(?:"(?:[^"\\]|\\.)*"|[^{}",\\]+)(?:,|(?=\}$)))*\}$/;

function splitList(text: string): unknown[] {
  const trimmed = text.trim();
  if (!/^[[{]/.test(trimmed)) return text.split(LIGHTRAG_SEPARATOR).filter((item) => item.trim());
  const json = parseJson(trimmed);
  if (Array.isArray(json)) return json;
  // NumPy prints the middle of a long list as "...".
  if (/^\[[\s,.]*\]$/.test(trimmed.replace(PYTHON_ITEM, ""))) {
    return [...trimmed.matchAll(PYTHON_ITEM)].map(([, a, b]) => a ?? b);
  }
  if (trimmed.length > LIMITS.textBytes) throw new RowProblem("provenance is a long list, but not in JSON");
  if (POSTGRES_ARRAY.test(trimmed)) {
    const items = trimmed.matchAll(/"((?:[^"\\]|\\.)*)"|([^{},]+)/g);
    return [...items].map(([, quoted, bare]) => quoted?.replace(/\\(.)/g, "$1") ?? bare?.trim());
  }
  throw new RowProblem(`provenance ${quote(text)} cannot be read as a list; write it like ["a", "b"]`);
}

export function readList(value: unknown): string[] {
  if (value === null) return [];
  const items = typeof value === "string" ? splitList(value) : Array.isArray(value) ? value : [value];
  return items.map((item) => readText(item, "each item of provenance"));
}

function storableJson(value: unknown, depth: number, warn: Warn): unknown {
  if (typeof value === "string") return storable(value, "attributes");
  if (typeof value === "bigint" || value === Infinity || value === -Infinity) {
    warn("number_as_text");
    return String(value);
  }
  // This is how pandas writes a missing value.
  if (Number.isNaN(value)) {
    warn("number_as_null");
    return null;
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > LIMITS.nesting) throw new RowProblem(`attributes are nested more than ${LIMITS.nesting} deep`);
  const container = value as Record<string, unknown>;
  for (const key of Object.keys(container)) {
    container[storable(key, "a key of attributes")] = storableJson(container[key], depth + 1, warn);
  }
  return container;
}

/** The record's own `attributes`, joined by the fields that an edge has no place for. */
export function readAttributes(value: unknown, others: [string, unknown][], warn: Warn): Record<string, unknown> {
  const own = value === null || value === "" ? {} : typeof value === "string" ? parseJson(value) : value;
  if (!isObject(own)) throw new RowProblem(`attributes must be a JSON object, not ${quote(value)}`);
  const all = others.length > 0 ? new Map(Object.entries(own)) : null;
  for (const [index, [key, other]] of others.entries()) {
    let free = key;
    while (all?.has(free) && all.get(free) !== other) free += `_${index + 1}`;
    all?.set(free, other);
  }
  return storableJson(all ? Object.fromEntries(all) : own, 1, warn) as Record<string, unknown>;
}
