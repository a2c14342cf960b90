import type { Instant, KeptReason } from "@compactor/contract";
import type { Decisions, Version } from "./decisions.ts";
import { barredByTime, type Period, type Policy } from "./policy.ts";
import { endsBefore } from "./time.ts";

export type Placement<Copy> = { into: Copy } | { keptBecause: KeptReason };

/** One group of identical edges, met from newest to oldest. */
export class CopyGroup<Copy extends Version & Period> {
  /** Kept copies, newest first. With `keep_history` only equal ends merge, so each end has its own list. */
  private readonly kept = new Map<Instant | null, Copy[]>();
  private latestEnd: Instant | null;

  constructor(
    readonly newest: Copy,
    private readonly policy: Policy,
    private readonly decisions: Decisions,
  ) {
    this.latestEnd = newest.t_invalid;
    this.rivalsOf(newest).push(newest);
  }

  /** Merges the copy into the newest kept one that may take it, or else keeps it. */
  place(copy: Copy): Placement<Copy> {
    const rivals = this.rivalsOf(copy);
    const outlastsAll = endsBefore(this.latestEnd, copy.t_invalid);
    const into = outlastsAll ? undefined : rivals.find((keep) => this.mayTake(keep, copy));
    if (into) return { into };
    if (outlastsAll) this.latestEnd = copy.t_invalid;
    rivals.push(copy);
    return { keptBecause: barredByTime(this.newest, copy, this.policy) ?? "decided_distinct" };
  }

  private mayTake(keep: Copy, drop: Copy): boolean {
    return !barredByTime(keep, drop, this.policy) && !this.decisions.keepApart(keep, drop);
  }

  private rivalsOf(copy: Copy): Copy[] {
    const key = this.policy.keepHistory ? copy.t_invalid : null;
    const rivals = this.kept.get(key) ?? [];
    this.kept.set(key, rivals);
    return rivals;
  }
}
