import type { Instant } from "@compactor/contract";
import type { Dates } from "./edge.ts";

/** Negative when `a` is earlier. Compares the text, since a `Date` would lose the microseconds. */
export function compareInstants(a: Instant, b: Instant): number {
  if (a === b) return 0;
  const yearOfA = yearOf(a);
  const yearOfB = yearOf(b);
  if (yearOfA !== yearOfB) return yearOfA < yearOfB ? -1 : 1;
  return a.slice(0, a.indexOf("Z")) < b.slice(0, b.indexOf("Z")) ? -1 : 1;
}

/** A user's table can hold what RFC 3339 cannot; such times keep PostgreSQL's spelling. */
function yearOf(instant: Instant): number {
  if (instant.endsWith("infinity")) return instant.startsWith("-") ? -Infinity : Infinity;
  return Number.parseInt(instant, 10) * (instant.endsWith("BC") ? -1 : 1);
}

export function isBefore(a: Instant, b: Instant): boolean {
  return compareInstants(a, b) < 0;
}

/** Whether the end `a` comes before the end `b`, where null is never. */
export function endsBefore(a: Instant | null, b: Instant | null): boolean {
  return a !== null && (b === null || isBefore(a, b));
}

/** `days` × 24 hours earlier. */
export function daysBefore(instant: Instant, days: number): Instant {
  const day = new Date(Date.parse(instant.slice(0, 10)) - days * 86_400_000);
  return day.toISOString().slice(0, 10) + instant.slice(10);
}

/** Epoch 0, the year 1 in any zone and minus infinity are how programs write an "unset" `t_valid`. */
export function startOf(t_valid: Instant | null): Instant | null {
  return t_valid === null || /^(1970-01-01T00:00:00Z$|0001-(12-31.*BC|.*Z)$|-infinity)/.test(t_valid) ? null : t_valid;
}

/** When an edge began: at its start, else when it was recorded. Null if that is not known. */
export function beginningOf({ t_valid, created_at }: Pick<Dates, "t_valid" | "created_at">): Instant | null {
  const began = startOf(t_valid) ?? created_at;
  return began?.endsWith("infinity") ? null : began;
}
