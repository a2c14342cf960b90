import type { Instant, RunSettings, Statement } from "@compactor/contract";
import { daysBefore, endsBefore, isBefore } from "./time.ts";

/** What the rules need to know of a run. */
export interface Policy {
  asOf: Instant;
  keepHistory: boolean;
  /** An edge that ended before this is stale; null when nothing is. */
  staleBefore: Instant | null;
  /** An edge soft-deleted before this may be purged; null when none may. */
  purgeBefore: Instant | null;
}

/** When a fact holds. A `t_invalid` that means "unset" has already been read as null. */
export type Period = Pick<Statement, "t_valid" | "t_invalid">;

export function policyOf(settings: RunSettings, asOf: Instant): Policy {
  const cutoff = (days: number | null): Instant | null => (days === null ? null : daysBefore(asOf, days));
  return {
    asOf,
    keepHistory: settings.keep_history,
    staleBefore: cutoff(settings.stale_after_days),
    purgeBefore: cutoff(settings.purge_after_days),
  };
}

export function isStale(edge: Period, { staleBefore }: Policy): boolean {
  return staleBefore !== null && endsBefore(edge.t_invalid, staleBefore);
}

/** A merge never shortens a fact. Returns why `keep` may not take in `drop`, or null if it may. */
export function barredByTime(keep: Period, drop: Period, policy: Policy): "would_shorten" | "separate_periods" | null {
  if (policy.keepHistory && keep.t_invalid !== drop.t_invalid) return "separate_periods";
  if (endsBefore(keep.t_invalid, drop.t_invalid)) return "would_shorten";
  if (keep.t_valid === null || !isBefore(policy.asOf, keep.t_valid)) return null;
  return drop.t_valid === null || isBefore(drop.t_valid, keep.t_valid) ? "would_shorten" : null;
}
