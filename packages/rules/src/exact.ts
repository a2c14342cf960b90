import type { KeptReason } from "@compactor/contract";
import { type Circumstances, inheritedStart } from "./dates.ts";
import type { Decisions } from "./decisions.ts";
import type { Edge } from "./edge.ts";
import { FieldCounts } from "./field-counts.ts";
import { barred, type Policy } from "./policy.ts";
import type { Timeline } from "./timeline.ts";
import { type Timing, timingOf } from "./timing.ts";

/** A live edge whose words are known to equal another's. */
export type Copy = Omit<Edge, "live">;

/** The edge that takes a copy in, with the dates that it has in the store. */
export interface Merge {
  into: Copy;
  interrupted: boolean;
}

/** A copy that stays has a `beside` if it is worth listing. */
export type Placement = Merge | { beside?: Copy; keptBecause?: KeptReason };

/** Places the edges of equal words: group by group, and in each from newest to oldest. */
export class CopyPlacer {
  readonly counts: FieldCounts;
  /** Whether `keep_events: false` would merge any of the copies that stay. */
  eventsCouldMerge = false;
  private newest?: Copy;
  /** The copies that stay, for each combination of other fields. */
  private groups = new Map<string, CopiesThatStay>();
  private readonly timings = new Map<string, Timing>();
  private readonly withoutEvents: Policy;

  /** The `pinned` edges stay, whatever could take them in. */
  constructor(
    private readonly policy: Policy,
    private readonly decisions: Decisions,
    private readonly pinned: Set<string>,
  ) {
    this.counts = new FieldCounts(policy.fields);
    this.withoutEvents = { ...policy, keepEvents: false };
  }

  place(newest: Copy, copy: Copy, timeline: Timeline): Placement {
    const { policy, counts } = this;
    if (this.newest?.id !== newest.id) {
      this.newest = newest;
      this.groups = new Map([[policy.fields.keyOf(newest.traits), new CopiesThatStay(newest, policy)]]);
      this.timings.clear();
    }
    const key = policy.fields.keyOf(copy.traits);
    const kept = this.groups.get(key);
    if (!kept) {
      this.groups.set(key, new CopiesThatStay(copy, policy));
      const onlyByFields = this.whyNot({ stored: newest, planned: newest }, copy, timeline, policy) === null;
      counts.keptApart(copy.traits, newest.traits, onlyByFields);
      return {};
    }
    const placement = this.placeAmong(kept, copy, timeline);
    if ("into" in placement) counts.merged(placement.into.traits, copy.traits);
    else kept.add(copy);
    return placement;
  }

  /** Merges the copy into the newest kept one that may take it. */
  private placeAmong(kept: CopiesThatStay, copy: Copy, timeline: Timeline): Placement {
    if (this.pinned.has(copy.id)) return {};
    const taker = kept.mayTake(copy).find((keep) => !this.whyNot(keep, copy, timeline, this.policy));
    if (taker) {
      const interrupted = timeline.liesBetween(taker.stored, copy);
      if (!interrupted) kept.passStart(taker, copy);
      return { into: taker.stored, interrupted };
    }
    const reason = this.whyNot(kept.newest, copy, timeline, this.policy) ?? "separate_periods";
    if (reason === "may_be_two_events")
      this.eventsCouldMerge ||= !this.whyNot(kept.newest, copy, timeline, this.withoutEvents);
    return { beside: kept.newest.stored, keptBecause: reason };
  }

  private whyNot(
    { stored, planned: keep }: Omit<KeptCopy, "place">,
    drop: Copy,
    timeline: Timeline,
    policy: Policy,
  ): KeptReason | null {
    const timing = this.timings.get(drop.hash) ?? timingOf(drop);
    this.timings.set(drop.hash, timing);
    const around: Circumstances = { timing, isInterrupted: false, isJudged: false };
    // The timeline is asked last, as most pairs that stay are settled without it.
    const bar =
      barred(keep, drop, around, policy) ??
      (timeline.liesBetween(stored, drop) ? barred(keep, drop, { ...around, isInterrupted: true }, policy) : null);
    return bar ?? (this.decisions.keepApart(keep, drop) ? "decided_distinct" : null);
  }
}

interface KeptCopy {
  place: number;
  stored: Copy;
  /** With the start that it is planned to inherit, by which it is compared from then on. */
  planned: Copy;
}

/** Thousands of events can share a sentence. A copy is tried against this many at each end of a list, not against all. */
const TRIES_AT_EACH_END = 8;

/** The copies that stay and agree in their other fields, newest first. */
class CopiesThatStay {
  readonly newest: KeptCopy;
  private readonly lists = new Map<string, KeptCopy[]>();
  private count = 0;

  constructor(
    newest: Copy,
    private readonly policy: Policy,
  ) {
    this.newest = { place: this.count++, stored: newest, planned: newest };
  }

  /** Most groups keep only their newest copy, so the lists are begun when a second one stays. */
  add(copy: Copy): void {
    const added = { place: this.count++, stored: copy, planned: copy };
    for (const kept of added.place === 1 ? [this.newest, added] : [added]) {
      this.list(this.endOf(kept.planned), kept);
      this.list(this.periodOf(kept.planned), kept);
    }
  }

  passStart(kept: KeptCopy, copy: Copy): void {
    const t_valid = inheritedStart(kept.planned, copy);
    if (t_valid === kept.planned.t_valid) return;
    kept.planned = { ...kept.planned, t_valid };
    if (this.count > 1) this.list(this.periodOf(kept.planned), kept);
  }

  /** The newest, those recorded next after this copy, and those with its start. */
  mayTake(copy: Copy): KeptCopy[] {
    if (this.count === 1) return [this.newest];
    const lists = [this.endOf(copy), this.periodOf(copy)].map((key) => this.lists.get(key) ?? []);
    const ends = lists.flatMap((list) => [...list.slice(0, TRIES_AT_EACH_END), ...list.slice(-TRIES_AT_EACH_END)]);
    return [...new Set(ends)].sort((a, b) => a.place - b.place);
  }

  private list(key: string, kept: KeptCopy): void {
    if (!this.lists.get(key)?.push(kept)) this.lists.set(key, [kept]);
  }

  /** With `keep_history` only equal ends merge, so each end has its own lists. */
  private endOf(copy: Copy): string {
    return this.policy.keepHistory ? String(copy.t_invalid) : "";
  }

  private periodOf(copy: Copy): string {
    return `${this.endOf(copy)} from ${copy.t_valid}`;
  }
}
