import { barredByDates, type Circumstances, type DatedEdge, inheritedStart } from "./dates.ts";
import type { Policy } from "./policy.ts";
import { endsBefore } from "./time.ts";

/** Whether a survivor is still true whenever the edge that merged into it is, as far as a merge promises. */
export function coversInTime(survivor: DatedEdge, merged: DatedEdge, around: Circumstances, policy: Policy): boolean {
  if (barredByDates(survivor, merged, around, policy)) return false;
  if (around.isInterrupted) return true;
  // Say 2015 to 2018 merged into an edge that began in 2022, which later inherited 2017 from a third. The first passed on
  // no start, as there was a gap at the time. That merge still stands.
  if (!policy.keepHistory && endsBefore(merged.t_invalid, policy.asOf)) return true;
  return inheritedStart(survivor, merged) === survivor.t_valid;
}

/** Merged edges, each judged against its own survivor, which may itself have merged. */
export class MergeChains {
  private readonly uncovered = new Set<string>();
  private readonly onward = new Map<string, string>();

  /** Its survivor is gone, or no longer says what it says. */
  breakAt(id: string): void {
    this.uncovered.add(id);
  }

  /** Its survivor covers it, but is merged too. */
  link(id: string, survivorId: string): void {
    this.onward.set(id, survivorId);
  }

  /** The edges whose chain breaks, or goes in a circle, before it reaches a live edge. */
  findUncovered(): string[] {
    const { uncovered, onward } = this;
    for (let id of onward.keys()) {
      const path = new Set<string>();
      for (let next = onward.get(id); next !== undefined; next = onward.get(id)) {
        path.add(id);
        onward.delete(id);
        id = next;
      }
      if (uncovered.has(id) || path.has(id)) for (const step of path) uncovered.add(step);
    }
    return [...uncovered];
  }
}
