import type { Instant } from "@compactor/contract";
import { DateTime, type TokenParser } from "luxon";
import { FileError, quote, RowProblem } from "./errors.ts";
import { instantAt } from "./instant.ts";
import type { ReadOptions } from "./options.ts";

const DAY =
  /(?!0000)\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)/.source;
const TIME = /(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d/.source;
/** Most times need no arithmetic: they are in UTC, and sure to exist. 29 February takes the long way. */
const CANONICAL = new RegExp(String.raw`^${DAY}T${TIME}(?:\.\d{0,5}[1-9])?Z$`);
const PLAIN_UTC = new RegExp(String.raw`^(${DAY})[T ](${TIME})(?:(\.\d{0,5}[1-9])0*|\.0+)?(?:Z|\+00(?::00)?)?$`);
const CLOCK =
  /(?:T|,?\s+(?:at\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:([+-])(\d\d?)(?::?(\d\d))?(?::(\d\d))?(?: UTC)?)?/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:(?:T|(?=\d{6}$))(\d\d)(\d\d)(\d\d)?(.*))?$/;
const YEAR_LAST = /^\s*(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)/;
const ENGLISH = { locale: "en-US", zone: "utc" };
const parsersOf = (...formats: string[]): TokenParser[] =>
  formats.map((one) => DateTime.buildFormatParser(one, ENGLISH));
const ORDERED = { dmy: parsersOf("d M yyyy"), mdy: parsersOf("M d yyyy") };
const UNAMBIGUOUS = parsersOf("yyyy M d", "d MMM yyyy", "MMM d yyyy", "d MMMM yyyy", "MMMM d yyyy", "yyyy MMM d");
const DAYS_REMEMBERED = 20_000;
/** Powers of ten, from a unit to microseconds. */
const UNITS = { s: 6, ms: 3, us: 0, ns: -3 };

/** The start of a day, in seconds since 1970; NaN if there is no such day. */
function midnight(text: string, order: "dmy" | "mdy" = "dmy"): number {
  const isOrdered = YEAR_LAST.test(text);
  if (!isOrdered && !/^\d{4}([-/.])\d+\1\d+$|[a-z]{3}/i.test(text)) return Number.NaN;
  const words = text
    .replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[\s,./-]+|(?<=\d)(?:st|nd|rd|th)\b|(?<=\bsep)t\b/gi, "")
    .replace(/[\s,./-]+/g, " ");
  for (const parser of isOrdered ? ORDERED[order] : UNAMBIGUOUS) {
    const date = DateTime.fromFormatParser(words, parser, ENGLISH);
    if (date.isValid) return date.toSeconds();
  }
  return Number.NaN;
}

/** From midnight in UTC. The library knows neither leap seconds nor offsets with seconds, which PostgreSQL writes. */
function secondsOf(clock: RegExpExecArray): number {
  const part = (index: number): number => Number(clock[index] ?? 0);
  if ((clock[5] && part(1) > 12) || part(7) > 18 || part(8) > 59) return Number.NaN;
  const hour = clock[5] ? (part(1) % 12) + (/p/i.test(clock[5]) ? 12 : 0) : part(1);
  const leap = Number(part(3) === 60);
  const offset = (clock[6] === "-" ? -1 : 1) * (part(7) * 3600 + part(8) * 60 + part(9));
  return DateTime.utc(1970, 1, 1, hour, part(2), part(3) - leap).toSeconds() + leap - offset;
}

/** Reads the times of one file, and learns from them whether it writes the day or the month first. */
export class Times {
  #order: ReadOptions["date_order"];
  #settledOn = 0;
  readonly #days = new Map<string, number>();

  constructor(private readonly options: ReadOptions) {
    this.#order = options.date_order;
  }

  get settled(): boolean {
    return this.#order !== undefined;
  }

  /** Learns the order from the value if it shows one. True if the value cannot be read without knowing it. */
  needsOrder(value: unknown, line: number): boolean {
    const match = typeof value === "string" && !this.options.date_order && YEAR_LAST.exec(value);
    if (!match) return false;
    const first = Number(match[1]);
    const second = Number(match[3]);
    if (first <= 12 && second <= 12) return first !== second;
    const order = first > 12 ? "dmy" : "mdy";
    if (Number.isNaN(this.#midnight(match[0].trim(), order))) return false;
    if (this.#order && this.#order !== order) {
      const problem = `${quote(value)} has day and month the other way round from line ${this.#settledOn}`;
      throw new FileError("ambiguous_date", `${problem}; write dates as 2025-03-04, or pass date_order`, line);
    }
    this.#order = order;
    this.#settledOn ||= line;
    return false;
  }

  read(value: unknown, field: string): Instant | null {
    if (value === null || (typeof value === "string" && CANONICAL.test(value))) return value;
    const text = typeof value === "object" ? "?" : String(value).trim();
    if (text === "") return null;
    const plain = PLAIN_UTC.exec(text);
    if (plain) return `${plain[1]}T${plain[2]}${plain[3] ?? ""}Z`;
    const instant = text.length > 100 ? null : (this.#written(text) ?? this.#epoch(text));
    if (instant) return instant;
    throw new RowProblem(`${field} ${quote(value)} cannot be read as a time; ${this.#hint(text)}`);
  }

  #hint(text: string): string {
    const example = "write it like 2025-03-04 or 2025-03-04T09:30:00Z";
    if (/^\d{5}(?:[.,]\d+)?$/.test(text)) return `it looks like a spreadsheet's day number; ${example}`;
    if (/^\d{4}(?:-\d\d)?$/.test(text)) return `it names no day; ${example}`;
    if (/^-?[\d.]+$/.test(text) && !this.options.epoch_unit)
      return `${example}, or pass epoch_unit if it counts from 1970`;
    if (/^\d\d?[-/. ]\w+[-/. ]\d\d(?!\d)/.test(text)) return `its century is not known, so ${example}`;
    return YEAR_LAST.test(text) && this.#order ? `dates are read as ${this.#order}; ${example}` : example;
  }

  #written(original: string): Instant | null {
    const text = original
      // The name of a zone may follow its offset, as Neo4j and JavaScript write it.
      .replace(/(?<=Z|[+-]\d\d:?\d\d)(?:\[[^\]]+\]| \([^)]+\))$/, "")
      .replace(COMPACT, (whole, year, month, day, hour, minute, second = "00", rest) => {
        if (this.options.epoch_unit && /^\d+$/.test(whole)) return whole;
        return `${year}-${month}-${day}${hour ? `T${hour}:${minute}:${second}${rest}` : ""}`;
      });
    const clock = CLOCK.exec(text);
    const after = clock ? text.slice(clock.index + clock[0].length) : "";
    if (after && !/^\s?\d{4}$/.test(after)) return null;
    const day = clock ? `${text.slice(0, clock.index)} ${after}`.trim() : text;
    const seconds = this.#midnight(day) + (clock ? secondsOf(clock) : 0);
    if (Number.isNaN(seconds)) return null;
    return instantAt(BigInt(seconds) * 1_000_000n + BigInt((clock?.[4] ?? "").padEnd(6, "0").slice(0, 6)));
  }

  #midnight(text: string, order = this.#order): number {
    const start = this.#days.get(order + text) ?? midnight(text, order);
    if (this.#days.size < DAYS_REMEMBERED) this.#days.set(order + text, start);
    return start;
  }

  #epoch(text: string): Instant | null {
    const [, sign, whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
    if (whole === undefined) return null;
    const unit = this.options.epoch_unit ?? (sign ? undefined : unitBySize(whole));
    if (!unit) return null;
    const digits = (whole + fraction.padEnd(6, "0")).slice(0, Math.max(whole.length + UNITS[unit], 0));
    return instantAt(BigInt(`${sign}0${digits}`));
  }
}

/** Only for 1973 to 2286, where sizes do not overlap. A year read as seconds would make its edge stale. */
function unitBySize(digits: string): keyof typeof UNITS | undefined {
  if (digits === "0") return "s";
  if (/^(?:0|(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d$)/.test(digits)) return undefined;
  return digits.length % 3 === 2 ? undefined : (["s", "ms", "us", "ns"] as const)[Math.floor(digits.length / 3) - 3];
}
