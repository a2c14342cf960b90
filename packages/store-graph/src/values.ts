import type { Instant } from "@compactor/contract";
import { Temporal } from "temporal-polyfill";

/** A time, a duration, a point or bytes: what only its own database can make again, from `type` and `parts`. */
export class Native {
  constructor(
    readonly type: string,
    readonly text: string,
    readonly parts: Value[] = [],
  ) {}
}

/** A property with its type: an integer is a `bigint`, a float a `number`, and a vector a `Float32Array`. */
export type Value = null | boolean | string | bigint | number | Float32Array | Native | Value[];

export type Properties = Record<string, Value>;

/** Text that `unpack` turns into the same values, of the same types. It is a stored format. */
export function pack(data: unknown): string {
  return JSON.stringify(packed(data));
}

function packed(data: unknown): unknown {
  if (typeof data === "bigint") return { int: String(data) };
  if (typeof data === "number") return { float: Object.is(data, -0) ? "-0" : String(data) };
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(packed);
  if (data instanceof Native) return { native: packed([data.type, data.text, data.parts]) };
  if (data instanceof Float32Array) {
    return { vector: Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64") };
  }
  return { map: mapValues(data, packed) };
}

export function unpack<Data>(text: string): Data {
  return unpacked(JSON.parse(text)) as Data;
}

function unpacked(data: unknown): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(unpacked);
  const [[type, content]] = Object.entries(data) as [[string, never]];
  if (type === "int") return BigInt(content);
  if (type === "float") return Number(content);
  if (type === "vector") return new Float32Array(Uint8Array.from(Buffer.from(content, "base64")).buffer);
  if (type === "native") return new Native(...(unpacked(content) as [string, string, Value[]]));
  return mapValues(content, unpacked);
}

export function mapValues<To>(map: object, convert: (value: never) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, convert(value as never)]));
}

/** A value as people see it, and as the rules compare it. What JSON's numbers cannot hold becomes text. */
export function toJson(value: Value): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (value instanceof Native) return value.text;
  return Array.isArray(value) || value instanceof Float32Array ? Array.from<Value, unknown>(value, toJson) : value;
}

/** A time as Graphiti writes it, on a day that plainly exists. The library would take a third of a whole run on these. */
const IN_UTC =
  /^(2\d{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:(\.\d{1,6})\d{0,3})?(?:Z|\+00:00)(?:\[UTC\])?$/;

/**
 * Returns null for no time, and undefined for a value that is no time. A time without a zone is in UTC, as Graphiti takes
 * it. `Temporal` is JavaScript's new library of dates, which keeps the microseconds that a `Date` would lose.
 */
export function instantOf(value: Value | undefined): Instant | null | undefined {
  if ((value ?? "") === "") return null;
  const text = value instanceof Native ? value.text : value;
  if (typeof text !== "string") return undefined;
  const [, seconds, fraction = ""] = IN_UTC.exec(text) ?? [];
  if (seconds) return `${seconds}${fraction.replace(/\.?0*$/, "")}Z`;
  try {
    const time = Temporal.ZonedDateTime.from(text.replace(/(\[.+\])?$/, "[UTC]"), { offset: "use" });
    if (time.year < 1) return "0001-01-01T00:00:00Z";
    const digits = time.toInstant().toString({ smallestUnit: "microsecond" });
    return time.year > 9999 ? undefined : digits.replace(/\.?0*Z$/, "Z");
  } catch {
    return undefined;
  }
}
