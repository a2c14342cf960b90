import type { ChangeStage, Decider, SkipReason } from "@compactor/contract";
import type { Census, NodeRef } from "./census.ts";
import type { NodeDecisions } from "./decisions.ts";

export interface PlannedNodeMerge {
  seq: number;
  /** `purge` removes a node that an earlier merge emptied, in a store that keeps nodes. */
  stage: ChangeStage;
  drop: NodeRef;
  keep: NodeRef;
  decided_by: Decider;
}

/**
 * Why each merge of a batch may no longer be made; undefined for one that may. `now` has counted every live edge of
 * their nodes, of which those that would move are locked.
 */
export function recheckNodeMerges(
  merges: PlannedNodeMerge[],
  now: Census,
  decisions: NodeDecisions,
): (SkipReason | undefined)[] {
  const survivors = new Map<string, string>();
  return merges.map(({ keep, drop, decided_by }) => {
    const kept = now.find(keep.id);
    const dropped = now.find(drop.id);
    if (!dropped) return "node_missing";
    if (!kept) return "survivor_missing";
    if (dropped.name !== drop.name) return "node_changed";
    if (kept.name !== keep.name) return "survivor_changed";
    if (kept.owner === null || kept.owner !== dropped.owner) return "owners_differ";
    if (decisions.forbid(keep.id, drop.id, (id) => survivors.get(id))) return "decided_distinct";
    if (decided_by === "person" && !decisions.asksFor(keep.id, drop.id)) return "decision_changed";
    survivors.set(drop.id, keep.id);
    return undefined;
  });
}
