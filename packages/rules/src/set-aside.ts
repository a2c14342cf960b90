import type { Instant, KeptReason, Statement } from "@compactor/contract";
import { barredByDates, inheritedStart, isAsJudged } from "./dates.ts";
import type { Decisions } from "./decisions.ts";
import type { Edge, Pair } from "./edge.ts";
import { barred, type Policy } from "./policy.ts";
import type { Timeline } from "./timeline.ts";
import { type Timing, timingOf } from "./timing.ts";

const opaqueNode = /^(?:[+-]?\d+|[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})$/i;
const number = /(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?/g;

export const isBareId = (node: string): boolean => opaqueNode.test(node);

/** The numbers in a sentence, each spelled one way. They stay text, as long ones would collide as floats. */
export function numbersIn(fact: string): string[] {
  return Array.from(fact.matchAll(number), ([, whole = "", fraction = ""]) => {
    let digits = fraction.length;
    while (fraction[digits - 1] === "0") digits--;
    return `${whole.replaceAll(",", "").replace(/^0+/, "")}.${fraction.slice(0, digits)}`;
  });
}

/** `Room 101` is not `Room 102`, however alike they look: each has a number that the other lacks. */
export function differInNumbers(one: string[], other: string[]): boolean {
  if (one.length === 0 || other.length === 0) return false;
  const inEither = new Set([...one, ...other]).size;
  return new Set(one).size < inEither && new Set(other).size < inEither;
}

/** Remembering the numbers of a longer fact could take as much memory as the fact. */
const LONGEST_REMEMBERED = 1000;

const timings = new WeakMap<Edge, Timing>();

/** An edge is in many pairs, and its words are read only for the first. */
function knownTimingOf(edge: Edge): Timing {
  const timing = timings.get(edge) ?? timingOf(edge);
  timings.set(edge, timing);
  return timing;
}

/** Returns a test of why a similar pair stays apart without a question to Claude; null means ask. */
export function setAsideTest(
  policy: Policy,
  decisions: Decisions,
  timeline: Timeline,
): (keep: Edge, drop: Edge) => KeptReason | null {
  const known = new Map<Edge, string[]>();
  const numbersOf = (edge: Edge): string[] => {
    const { fact } = edge;
    const numbers = known.get(edge) ?? numbersIn(fact);
    if (fact.length <= LONGEST_REMEMBERED) known.set(edge, numbers);
    return numbers;
  };
  return (keep, drop) => {
    if (decisions.keepApart(keep, drop)) return "decided_distinct";
    const around = { timing: knownTimingOf(drop), isInterrupted: timeline.liesBetween(keep, drop), isJudged: true };
    const bar = barred(keep, drop, around, policy);
    if (bar) return bar;
    if (hasOwnOpaqueNode(keep, drop) || hasOwnOpaqueNode(drop, keep)) return "different_nodes";
    return differInNumbers(numbersOf(keep), numbersOf(drop)) ? "different_numbers" : null;
  };
}

/**
 * Returns a test for the confirmed merges, to be asked in plan order. Claude may call two events each a duplicate of
 * one undated edge. That edge inherits the date of the first, and is compared by it from then on, so the second stays.
 */
export function verdictTest(policy: Policy, timeline: Timeline): (merge: Pair) => boolean {
  const starts = new Map<Edge, Instant | null>();
  return ({ keep, drop }) => {
    const planned = { ...keep, t_valid: starts.get(keep) ?? keep.t_valid };
    const isInterrupted = timeline.liesBetween(keep, drop);
    const isJudged = isAsJudged(planned, drop, { keep: keep.t_valid, drop: drop.t_valid });
    if (barredByDates(planned, drop, { timing: knownTimingOf(drop), isInterrupted, isJudged }, policy)) return false;
    if (!isInterrupted) starts.set(keep, inheritedStart(planned, drop));
    return true;
  };
}

/** Nothing shows that a bare id names the same thing as any other node. */
function hasOwnOpaqueNode(edge: Statement, other: Statement): boolean {
  const isOwn = (node: string): boolean => node !== other.source && node !== other.target && isBareId(node);
  return isOwn(edge.source) || isOwn(edge.target);
}
