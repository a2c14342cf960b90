import { Native, type Value } from "../values.ts";
import type { Parameters } from "./driver.ts";
import { graphError } from "./faults.ts";

// The client's own reading and writing of values loses their types, and does not quote the keys of a map.

/** A value of a compact reply, with every integer as text. */
export type Cell = [type: string, content: never];

/** Printing floats takes longer than all else in a batch, so a vector is sent back as the text in which it came. */
const spellings = new WeakMap<Float32Array, string>();

const isoOf = (seconds: string): string => new Date(Number(seconds) * 1000).toISOString().slice(0, -5);
const floatOf = (text: string): number => Number(text.replace("inf", "Infinity"));

const readers: Record<string, (content: never) => unknown> = {
  1: () => null,
  2: (text: string) => text,
  3: BigInt,
  4: (text: string) => text === "true",
  5: floatOf,
  6: (cells: Cell[]) => cells.map(readCell),
  10(entries: (string | Cell)[]) {
    const map = Object.create(null);
    for (let at = 0; at < entries.length; at += 2) map[entries[at] as string] = readCell(entries[at + 1] as Cell);
    return map;
  },
  11: (place: string[]) => new Native("point", place.join(), place.map(Number)),
  12(floats: string[]) {
    const vector = new Float32Array(floats as unknown as number[]);
    if (!vector.every(Number.isFinite)) return Float32Array.from(floats, floatOf);
    spellings.set(vector, `[${floats.join()}]`);
    return vector;
  },
  13: (seconds: string) => new Native("localdatetime", isoOf(seconds)),
  14: (seconds: string) => new Native("date", isoOf(seconds).slice(0, -9)),
  15: (seconds: string) => new Native("localtime", isoOf(seconds).slice(-8)),
  16: (seconds: string) => new Native("duration", durationOf(Number(seconds))),
};

export function readCell([type, content]: Cell): unknown {
  const read = readers[type];
  if (!read) throw graphError("other", `FalkorDB sent a value of the unknown type ${type}`);
  return read(content);
}

/** FalkorDB keeps a duration as the time that it reaches from 1970. */
function durationOf(seconds: number): string {
  if (seconds < 0) return `PT${seconds}S`;
  const end = new Date(seconds * 1000);
  return `P${end.getUTCFullYear() - 1970}Y${end.getUTCMonth()}M${end.getUTCDate() - 1}DT${seconds % 86_400}S`;
}

/** A vector that is sent as a plain list. */
export class Floats {
  constructor(readonly vector: Float32Array) {}
}

/** The query with its parameters. FalkorDB takes only literals as such, so one that needs a function is written in. */
export function bind(query: string, parameters: Parameters): string {
  const inlined = new Map<string, string>();
  let header = "";
  for (const [name, value] of Object.entries(parameters)) {
    const writer = new Writer();
    const text = writer.write(value);
    if (writer.callsFunctions) inlined.set(`$${name}`, text);
    else header += `${name}=${text} `;
  }
  return (header && `CYPHER ${header}`) + query.replace(/\$\w+/g, (name) => inlined.get(name) ?? name);
}

class Writer {
  callsFunctions = false;

  readonly write = (value: unknown): string => {
    if (value === null || value === undefined) return "null";
    if (typeof value === "string") return `"${value.replace(/["\\]/g, "\\$&")}"`;
    if (typeof value === "number") return this.float(value);
    if (typeof value !== "object") return String(value);
    if (Array.isArray(value)) return `[${value.map(this.write).join()}]`;
    if (value instanceof Floats) return spellings.get(value.vector) ?? this.write([...value.vector]);
    if (value instanceof Float32Array) return this.call("vecf32", [...value]);
    if (value instanceof Native) return this.call(value.type, argumentOf(value));
    return `{${Object.entries(value).map(([key, part]) => `${keyOf(key)}:${this.write(part)}`)}}`;
  };

  private float(value: number): string {
    if (!Number.isFinite(value)) return this.call("toFloat", String(value));
    const text = Object.is(value, -0) ? "-0" : String(value);
    return /[.e]/.test(text) ? text : `${text}.0`;
  }

  private call(name: string, argument: unknown): string {
    this.callsFunctions = true;
    return `${name}(${this.write(argument)})`;
  }
}

function argumentOf({ type, text, parts: [latitude, longitude] }: Native): Value | object {
  return type === "point" ? { latitude, longitude } : text;
}

function keyOf(key: string): string {
  if (key.includes("`")) throw graphError("refusal", "FalkorDB cannot write a name that holds a backtick");
  return `\`${key}\``;
}
