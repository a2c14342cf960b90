// Whether the dates of two edges allow one to take the other in.
import type { Instant } from "@compactor/contract";
import type { Dates, Edge, Period } from "./edge.ts";
import { isReferenceTimeName } from "./field-names.ts";
import { beginningOf, endsBefore, isBefore, startOf } from "./time.ts";
import type { Timing } from "./timing.ts";

/** What these rules need to know of a run. */
export interface DatePolicy {
  asOf: Instant;
  keepHistory: boolean;
  keepEvents: boolean;
}

/** What is known of a merge besides the dates of its edges. */
export interface Circumstances {
  /** Of the dropped edge's words. */
  timing: Timing;
  /** Whether another value began between the two, as `Timeline` finds it. */
  isInterrupted: boolean;
  /** Whether Claude or a person, who saw these dates, says that the two are one fact. */
  isJudged: boolean;
}

export type DatedEdge = Dates & Pick<Edge, "traits">;
export type DateBar = "may_be_two_events" | "would_shorten" | "separate_periods";

/** Why the dates do not let `keep` take in `drop`; null if they do. */
export function barredByDates(
  keep: DatedEdge,
  drop: DatedEdge,
  around: Circumstances,
  policy: DatePolicy,
): DateBar | null {
  const guardsEvents = policy.keepEvents && around.timing !== "lasting";
  if (guardsEvents && !around.isJudged && mayBeTwoEvents(keep, drop, around.timing)) return "may_be_two_events";
  const bar = barredByPeriods(keep, drop, policy);
  if (bar) return bar;
  if (around.isInterrupted && (policy.keepHistory || beganBefore(keep, drop))) return "separate_periods";
  const needsStart = guardsEvents && startOf(keep.t_valid) === null && startOf(drop.t_valid) !== null;
  const getsStart = needsStart && !around.isInterrupted && inheritedStart(keep, drop) !== keep.t_valid;
  return needsStart && !getsStart ? "may_be_two_events" : null;
}

/** A merge never shortens a fact, and one that has not begun merges only with one that begins at the same time. */
function barredByPeriods(keep: Period, drop: Period, policy: DatePolicy): DateBar | null {
  if (policy.keepHistory && keep.t_invalid !== drop.t_invalid) return "separate_periods";
  if (endsBefore(keep.t_invalid, drop.t_invalid)) return "would_shorten";
  const isToCome = ({ t_valid }: Period): boolean => t_valid !== null && isBefore(policy.asOf, t_valid);
  return keep.t_valid !== drop.t_valid && (isToCome(keep) || isToCome(drop)) ? "would_shorten" : null;
}

function beganBefore(one: Dates, other: Dates): boolean {
  const first = beginningOf(one);
  const second = beginningOf(other);
  return first !== null && second !== null && isBefore(first, second);
}

const HOUR_MS = 3_600_000;

/** For words that are not lasting. */
function mayBeTwoEvents(one: DatedEdge, other: DatedEdge, timing: Timing): boolean {
  if (startOf(one.t_valid) !== null && startOf(other.t_valid) !== null) return one.t_valid !== other.t_valid;
  if (timing !== "relative") return false;
  // One and the same instant shows nothing: an import gives it to all rows that have no time.
  if (one.created_at === other.created_at) return true;
  return !isWithinHour(one.created_at, other.created_at) || !wereSaidTogether(one, other);
}

const isWithinHour = (one: string | null, other: string | null): boolean =>
  Math.abs(Date.parse(String(one)) - Date.parse(String(other))) < HOUR_MS;

/** Graphiti can record a year's episodes in one hour. Their `reference_time` tells which day was "today". */
function wereSaidTogether(one: DatedEdge, other: DatedEdge): boolean {
  const saidAt = ({ traits }: DatedEdge): string | null =>
    [...traits.fields].find(([name]) => isReferenceTimeName(name))?.[1].replaceAll('"', "") ?? null;
  return saidAt(one) === saidAt(other) || isWithinHour(saidAt(one), saidAt(other));
}

/** A survivor's `t_valid` after a merge: the dropped edge's, if the survivor has none or a later one, and no gap. */
export function inheritedStart(survivor: Dates, dropped: Period): Instant | null {
  const own = startOf(survivor.t_valid);
  const offered = startOf(dropped.t_valid);
  if (offered === null) return survivor.t_valid;
  const reachesBack =
    own === null
      ? endsBefore(offered, survivor.t_invalid) && !endedBeforeRecord(dropped, survivor)
      : isBefore(offered, own) && !endsBefore(dropped.t_invalid, own);
  return reachesBack ? offered : survivor.t_valid;
}

/** Two edges with one end are one period, whenever they were recorded. */
function endedBeforeRecord({ t_invalid }: Period, survivor: Dates): boolean {
  return t_invalid !== survivor.t_invalid && endsBefore(t_invalid, survivor.created_at);
}

/**
 * Whether a verdict on two edges with the starts in `judged` still speaks of them. An undated survivor may since have
 * inherited one event's date, and is then compared by that. An earlier start is no change, as merges bring those.
 */
export function isAsJudged(keep: Period, drop: Period, judged: Record<"keep" | "drop", Instant | null>): boolean {
  const start = startOf(keep.t_valid);
  if (startOf(drop.t_valid) !== judged.drop) return false;
  if (judged.keep === null) return start === null || judged.drop === null;
  return start !== null && !isBefore(judged.keep, start);
}
