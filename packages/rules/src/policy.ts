import type { FieldChoice, Instant, RunSettings } from "@compactor/contract";
import { barredByDates, type Circumstances, type DateBar, type DatedEdge, type DatePolicy } from "./dates.ts";
import type { Edge, Period } from "./edge.ts";
import { FieldRules } from "./fields.ts";
import { daysBefore, endsBefore } from "./time.ts";

/** What the rules need to know of a run. */
export interface Policy extends DatePolicy {
  fields: FieldRules;
  /** An edge that ended before this is stale; null when nothing is. */
  staleBefore: Instant | null;
  /** An edge soft-deleted before this may be purged; null when none may. */
  purgeBefore: Instant | null;
}

export function policyOf(settings: RunSettings, asOf: Instant, described?: FieldChoice): Policy {
  const cutoff = (days: number | null): Instant | null => (days === null ? null : daysBefore(asOf, days));
  return {
    asOf,
    keepHistory: settings.keep_history,
    keepEvents: settings.keep_events ?? true,
    fields: new FieldRules(settings, described),
    staleBefore: cutoff(settings.stale_after_days),
    purgeBefore: cutoff(settings.purge_after_days),
  };
}

export function isStale(edge: Period, { staleBefore }: Policy): boolean {
  return staleBefore !== null && endsBefore(edge.t_invalid, staleBefore);
}

type Bar = DateBar | "would_lose_vector" | "different_owners";
type Holder = DatedEdge & Pick<Edge, "hash">;

/**
 * Why `keep` may not take in `drop`, though their fields agree; null if it may. Besides the dates, a merge must not
 * lose a vector that search finds the fact by, or show one owner another's wording.
 */
export function barred(keep: Holder, drop: Holder, around: Circumstances, policy: Policy): Bar | null {
  if (keep.hash !== drop.hash && keep.traits.owners !== drop.traits.owners) return "different_owners";
  const losesVector = drop.traits.vectors?.some((name) => !keep.traits.vectors?.includes(name));
  return barredByDates(keep, drop, around, policy) ?? (losesVector ? "would_lose_vector" : null);
}
