import type { Schedule } from "@compactor/client";
import cronstrue from "cronstrue";
import { count } from "../ui/format.ts";

interface CronField {
  first: number;
  last: number;
  /** The names of its values, from `first` on. */
  names?: string[];
  /** How many values it has. Months differ in length, so no step of days is even. */
  cycle?: number;
}

const FIELDS: CronField[] = [
  { first: 0, last: 59, cycle: 60 },
  { first: 0, last: 23, cycle: 24 },
  { first: 1, last: 31 },
  { first: 1, last: 12, cycle: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { first: 0, last: 7, names: "sun mon tue wed thu fri sat".split(" ") },
];

/** NaN for what is no value of the field. */
function numberOf(text: string, { first, last, names = [] }: CronField): number {
  const value = /^\d+$/.test(text) ? Number(text) : first + names.indexOf(text.toLowerCase());
  return value >= first && value <= last ? value : Number.NaN;
}

/** The two ends of each item of a list such as `1,5-7`. */
function rangesOf(text: string, field: CronField): [from: number, to: number][] {
  return text.split(",").map((item) => {
    const [from = "", to = from] = item.split(/-(.*)/);
    return [numberOf(from, field), numberOf(to, field)];
  });
}

const fieldsOf = (cron: string): string[] => cron.trim().split(/\s+/);

/** A step starts again with each hour, day or year, so one that does not divide its cycle is not "every n". */
function isPlain(text: string, place: number): boolean {
  const field = FIELDS[place] as CronField;
  const step = /^\*\/(\d+)$/.exec(text)?.[1];
  if (step) return (field.cycle ?? Number.NaN) % Number(step) === 0;
  return text === "*" || rangesOf(text, field).every(([from, to]) => from <= to);
}

/** What to say below a cron that is being typed. */
export function cronHint(cron: string): string {
  const texts = fieldsOf(cron);
  const runsBackwards = FIELDS.some((field, place) =>
    rangesOf(texts[place] ?? "", field).some(([from, to]) => from > to),
  );
  if (runsBackwards) return "A range cannot run backwards. Write it in two parts, as in 22-23,0-2 or SAT,SUN.";
  return cronInWords(cron) ?? "Five fields, as in 30 3 * * *; or @every 6h. Once saved, it shows its next times.";
}

/** Undefined unless every reader of crons agrees with Temporal on it. */
export function cronInWords(cron: string): string | undefined {
  const fields = fieldsOf(cron);
  const isNamed = /^@(hourly|daily|weekly|monthly|yearly|annually)$/.test(cron.trim());
  const hasOneKindOfDay = fields[2] === "*" || fields[4] === "*";
  if (!isNamed && !(fields.length === 5 && fields.every(isPlain) && hasOneKindOfDay)) return undefined;
  try {
    return cronstrue.toString(cron.trim(), { use24HourTimeFormat: true, verbose: true });
  } catch {
    return undefined;
  }
}

export function projectsInWords(projects: Schedule["projects"]): string {
  if (projects === "all") return "all projects";
  return projects.length > 3 ? count(projects.length, "project") : projects.join(", ");
}

/** An interval counts from 1970 in UTC, whatever the zone. */
export const zoneOf = (cron: string, zone: string): string =>
  cron.trim().startsWith("@every") ? "in any time zone" : zone;
