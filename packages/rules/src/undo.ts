import type { Instant, SkipReason } from "@compactor/contract";
import { type LockedEdge, type Locks, type PlannedChange, passingOf, type Skip } from "./change.ts";
import { type InheritedFields, type OfferedFields, offeredBy, Survivors, type SurvivorUpdate } from "./inheritance.ts";
import type { Policy } from "./policy.ts";
import { endsBefore } from "./time.ts";

export interface AppliedChange extends PlannedChange {
  /** For a soft delete, the `deleted_at` that it wrote. */
  applied_at: Instant;
  /** Whether the row left the table, and waits in the ledger. */
  removed: boolean;
  was_merged_into: string | null;
  offered: OfferedFields | null;
  inherited: InheritedFields | null;
  /** Null if 0.1.0 made the merge, which read no state. */
  survivor_retired: boolean | null;
  ending: Ending | null;
}

/** The `t_invalid` that an end replaced, as the store spells it, and the one that was then stored. */
export interface Ending {
  was: string | null;
  is: Instant;
}

/** The edges that an undo touches. A survivor may since have merged into another, and so on. */
export interface SurvivorChains extends Locks {
  /** The merge by which each such survivor went. If it left the table, `edges` has it from the ledger. */
  onward: Map<string, AppliedChange>;
}

export interface BatchToUndo {
  cleared: AppliedChange[];
  skips: Skip[];
  waiting: number;
}

/** Whether the edge is gone because of this merge, and not by its owner's hand. */
export function isAsMergeLeftIt(merge: AppliedChange, edge: LockedEdge | undefined): boolean {
  return merge.removed ? edge === undefined : edge?.deleted_at === merge.applied_at;
}

export interface UndoTerms {
  policy: Policy;
  /** Whether a change that meets a lock is skipped now, rather than tried again. */
  lastTry: boolean;
  /** The caller wants these edges back, whatever has become of their survivors and sources. */
  force: boolean;
  /** The changes whose edge was drawn from sources, such as episodes, that have all been removed since. */
  sourceless: Set<AppliedChange>;
}

export function recheckUndo(changes: AppliedChange[], chains: SurvivorChains, terms: UndoTerms): BatchToUndo {
  const batch: BatchToUndo = { cleared: [], skips: [], waiting: 0 };
  for (const change of changes) {
    const reason = change.ending ? whyNotReopen(change, chains) : whyNotRestore(change, chains, terms);
    if (!reason) batch.cleared.push(change);
    else if (reason === "busy" && !terms.lastTry) batch.waiting++;
    else batch.skips.push({ seq: change.seq, reason });
  }
  return batch;
}

function whyNotReopen(
  { edge_id, ending, t_invalid }: AppliedChange,
  { edges, busy }: SurvivorChains,
): SkipReason | null {
  if (busy.has(edge_id)) return "busy";
  const edge = edges.get(edge_id);
  if (!edge) return "edge_missing";
  if (edge.deleted_at !== null) return "edge_deleted";
  return edge.t_invalid === ending?.is || edge.t_invalid === t_invalid ? null : "edge_changed";
}

function whyNotRestore(change: AppliedChange, chains: SurvivorChains, terms: UndoTerms): SkipReason | null {
  const obstacle = whyEdgeCannotReturn(change, chains);
  if (obstacle) return obstacle;
  const merges = mergesFrom(change, chains);
  if (merges.some(({ survivor_id }) => chains.busy.has(String(survivor_id)))) return "busy";
  if (terms.force) return null;
  for (const merge of merges) {
    const reason = whySurvivorForbids(merge, chains, terms.policy);
    if (reason) return reason;
  }
  return terms.sourceless.has(change) ? "source_removed" : null;
}

/** Restoring the edge would overwrite what its owner has written, so not even `force` lifts these. */
function whyEdgeCannotReturn(change: AppliedChange, { edges, busy, onward }: SurvivorChains): SkipReason | null {
  if (busy.has(change.edge_id)) return "busy";
  const edge = onward.get(change.edge_id)?.removed ? undefined : edges.get(change.edge_id);
  if (change.removed) return edge ? "id_taken" : null;
  if (!edge) return "edge_missing";
  return edge.deleted_at === null || isAsMergeLeftIt(change, edge) ? null : "edge_changed";
}

/** The merge itself, then the one that dropped its survivor, and so on. An erasure has none. */
function mergesFrom(change: AppliedChange, { onward }: SurvivorChains): AppliedChange[] {
  const merges = new Set<AppliedChange>();
  let merge: AppliedChange | undefined = change;
  while (merge && merge.survivor_id !== null && !merges.has(merge)) {
    merges.add(merge);
    merge = onward.get(merge.survivor_id);
  }
  return [...merges];
}

/** Bringing a copy back would revive a fact that its owner has since ended, deleted or corrected. */
function whySurvivorForbids(
  merge: AppliedChange,
  { edges, onward }: SurvivorChains,
  { fields }: Policy,
): SkipReason | null {
  const survivor = edges.get(String(merge.survivor_id));
  if (!survivor) return "survivor_missing";
  if (endsBefore(survivor.t_invalid, merge.survivor_t_invalid)) return "survivor_ended";
  if (merge.survivor_retired === false && fields.isRetired(survivor.traits)) return "survivor_ended";
  if (survivor.deleted_at !== null && !onward.has(survivor.id)) return "survivor_deleted";
  return survivor.hash === merge.survivor_hash ? null : "survivor_changed";
}

/**
 * Leaves each survivor with what it inherits from the merges that stay: takes back all that was inherited, newest first, then
 * hands out again those that are not undone. `merges` are in the order in which they were applied.
 */
export function disinherit(
  merges: AppliedChange[],
  isUndone: (merge: AppliedChange) => boolean,
  edges: Map<string, LockedEdge>,
): { updates: SurvivorUpdate[]; restated: AppliedChange[] } {
  const survivors = new Survivors();
  const survivorIds = new Set(merges.map((merge) => merge.survivor_id));
  const steps = merges.flatMap((merge) => {
    const edge = merge.survivor_id === null ? undefined : edges.get(merge.survivor_id);
    return edge ? [{ merge, survivor: survivors.of(edge) }] : [];
  });
  for (const { merge, survivor } of steps.toReversed()) if (merge.inherited) survivor.giveBack(merge.inherited, merge);

  const restated: AppliedChange[] = [];
  for (const { merge, survivor } of steps) {
    if (isUndone(merge)) continue;
    const dropped = survivorIds.has(merge.edge_id) ? edges.get(merge.edge_id) : undefined;
    const passes = passingOf(merge, merge.offered?.created_at !== undefined);
    const offered = dropped ? offeredBy(survivors.currentOf(dropped), merge.t_invalid, passes) : merge.offered;
    const inherited = offered && survivor.regain(offered, merge);
    if (dropped || inherited || merge.inherited) restated.push({ ...merge, offered, inherited });
  }
  return { updates: survivors.updates(), restated };
}
