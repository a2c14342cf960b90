// A change, and its edges, as the rechecks of apply and undo see them.
import type { ChangeStage, Decider, Instant, SkipReason } from "@compactor/contract";
import type { Edge } from "./edge.ts";
import type {
  ChangeRef,
  InheritableFields,
  InheritedFields,
  OfferedFields,
  Passing,
  SurvivorUpdate,
} from "./inheritance.ts";
import type { Timing } from "./timing.ts";

/** A change, with what its edges were when it was planned. */
export interface PlannedChange extends ChangeRef {
  stage: ChangeStage;
  hash: string;
  t_invalid: Instant | null;
  survivor_id: string | null;
  survivor_hash: string | null;
  survivor_t_invalid: Instant | null;
  decided_by: Decider;
  /** In the stage `end`, the new `t_invalid`. */
  ends_at: Instant | null;
  /** Whether another value began between the two edges. Only the plan saw that edge, so the change records it. */
  interrupted: boolean | null;
}

/** A planned change, with all that its dates are checked against. */
export interface ChangeToCheck extends PlannedChange {
  timing: Timing;
  t_valid: Instant | null;
  survivor_t_valid: Instant | null;
}

export const passingOf = ({ stage, decided_by, interrupted }: PlannedChange, isIntoOlder: boolean): Passing => ({
  start: !interrupted,
  vector: stage === "exact",
  createdAt: isIntoOlder && decided_by === "claude",
});

/** An edge as it is now, under our lock. */
export interface LockedEdge extends Pick<Edge, "id" | "hash" | "t_invalid" | "traits">, InheritableFields {
  deleted_at: Instant | null;
  merged_into: string | null;
}

export interface Locks {
  edges: Map<string, LockedEdge>;
  /** Edges that exist, and that someone else has locked. */
  busy: Set<string>;
}

export interface Skip {
  seq: number;
  reason: SkipReason;
}

export interface ClearedChange {
  change: PlannedChange;
  edge: LockedEdge;
  offered: OfferedFields | null;
  inherited: InheritedFields | null;
  /** For a merge: whether a state of the survivor says that the fact no longer holds. */
  survivor_retired?: boolean;
}

export interface BatchToApply {
  cleared: ClearedChange[];
  skips: Skip[];
  /** Changes that must wait for a lock. */
  waiting: number;
  updates: SurvivorUpdate[];
}
