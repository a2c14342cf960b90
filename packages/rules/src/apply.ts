// Checks each planned change again, just before it is carried out.
import type { SkipReason } from "@compactor/contract";
import {
  type BatchToApply,
  type ChangeToCheck,
  type LockedEdge,
  type Locks,
  type PlannedChange,
  passingOf,
} from "./change.ts";
import { isAsJudged } from "./dates.ts";
import type { Decisions } from "./decisions.ts";
import { copyBeganBefore, startsBefore } from "./ends.ts";
import { offeredBy, Survivors } from "./inheritance.ts";
import { barred, isStale, type Policy } from "./policy.ts";
import { allFieldsOf, doubtOnDates, replacementGroupOf } from "./replacements.ts";
import { beginningOf, isBefore } from "./time.ts";
import type { Fields } from "./traits.ts";

/** The edges that must be locked before these changes are checked. */
export function edgeIdsOf(changes: PlannedChange[], decisions?: Decisions): Set<string> {
  const ids = new Set<string>();
  for (const { edge_id, survivor_id } of changes) ids.add(edge_id).add(survivor_id ?? edge_id);
  if (decisions) for (const id of changes.flatMap((change) => namedByPerson(change, decisions))) ids.add(id);
  return ids;
}

/** For an end: the edges that the decisions behind it name. It is one of them, or a copy. */
function namedByPerson({ stage, hash, survivor_id, survivor_hash }: PlannedChange, decisions: Decisions): string[] {
  return stage === "end" ? decisions.supersededBy({ id: String(survivor_id), hash: String(survivor_hash) }, hash) : [];
}

export interface RecheckTerms {
  policy: Policy;
  decisions: Decisions;
  lastTry: boolean;
  /** By id, the fields of the edges to be ended that their traits leave out. */
  bookkeeping?: Map<string, Fields>;
}

/** Checks each change again against the edges as locked, in plan order, and works out what survivors inherit. */
export function recheckBatch(changes: ChangeToCheck[], { edges, busy }: Locks, terms: RecheckTerms): BatchToApply {
  const { policy, decisions, lastTry } = terms;
  const batch: BatchToApply = { cleared: [], skips: [], waiting: 0, updates: [] };
  const survivors = new Survivors();
  const heldUp = new Set(busy);

  function whyNot(change: ChangeToCheck, edge: LockedEdge, survivor: LockedEdge | undefined): SkipReason | null {
    if (change.survivor_id === null) return whyNotErase(change, edge, policy);
    const difference = whyEdgesDiffer(change, edge, survivor);
    if (difference) return difference;
    if (change.stage === "end") return whyNotEnd(change, edge, edges, terms);
    return whyNotMerge(change, survivors.redated(edge), survivors.redated(survivor as LockedEdge), policy, decisions);
  }

  for (const change of changes) {
    const { seq, edge_id, survivor_id } = change;
    if (heldUp.size > 0 && [...edgeIdsOf([change], decisions)].some((id) => heldUp.has(id))) {
      if (lastTry) batch.skips.push({ seq, reason: "busy" });
      else batch.waiting++;
      // Merges into one survivor keep their order, on which its inheritance, and so undo, depends.
      if (!lastTry && survivor_id !== null) heldUp.add(survivor_id);
      continue;
    }
    const edge = edges.get(edge_id);
    const survivor = survivor_id === null ? undefined : edges.get(survivor_id);
    if (!edge) {
      batch.skips.push({ seq, reason: "edge_missing" });
      continue;
    }
    const reason = whyNot(change, edge, survivor);
    if (reason) {
      batch.skips.push({ seq, reason });
      continue;
    }
    if (change.stage === "end") {
      batch.cleared.push({ change, edge, offered: null, inherited: null });
      continue;
    }
    const current = survivors.currentOf(edge);
    const offered = survivor ? offeredBy(current, edge.t_invalid, passingOf(change, isOlder(survivor, edge))) : null;
    const origin = typeof current.embedding === "object" ? current.embedding : change;
    batch.cleared.push({
      change,
      edge,
      offered,
      inherited: survivor && offered ? survivors.of(survivor).inherit(offered, origin) : null,
      survivor_retired: survivor && policy.fields.isRetired(survivor.traits),
    });
  }
  return { ...batch, updates: survivors.updates() };
}

function whyNotErase(change: PlannedChange, edge: LockedEdge, policy: Policy): SkipReason | null {
  if (change.stage === "stale" && !isStale(edge, policy)) return "no_longer_stale";
  if (change.stage === "purge") {
    const due =
      edge.deleted_at !== null && policy.purgeBefore !== null && isBefore(edge.deleted_at, policy.purgeBefore);
    if (!due) return "no_longer_deleted";
  }
  return edge.hash === change.hash ? null : "edge_changed";
}

const isOlder = (one: LockedEdge, other: LockedEdge): boolean =>
  other.created_at !== null && (one.created_at === null || isBefore(one.created_at, other.created_at));

/** Why the two edges are no longer those of the plan. */
function whyEdgesDiffer(change: PlannedChange, edge: LockedEdge, survivor: LockedEdge | undefined): SkipReason | null {
  if (edge.deleted_at !== null) return "edge_deleted";
  if (edge.hash !== change.hash || edge.t_invalid !== change.t_invalid) return "edge_changed";
  if (!survivor) return "survivor_missing";
  if (survivor.deleted_at !== null) return "survivor_deleted";
  const isAsPlanned = survivor.hash === change.survivor_hash && survivor.t_invalid === change.survivor_t_invalid;
  return isAsPlanned ? null : "survivor_changed";
}

function whyNotEnd(
  change: PlannedChange,
  edge: LockedEdge,
  edges: Map<string, LockedEdge>,
  terms: RecheckTerms,
): SkipReason | null {
  const { policy, decisions } = terms;
  const survivor = edges.get(String(change.survivor_id)) as LockedEdge;
  if (change.ends_at === null || beginningOf(survivor) !== change.ends_at) return "survivor_changed";
  if (policy.fields.isRetired(survivor.traits)) return "survivor_changed";
  if (!startsBefore(edge, change.ends_at)) return "edge_changed";
  if (change.decided_by === "claude") return whyNotReplaced(edge, survivor, terms);
  const named = namedByPerson(change, decisions).flatMap((id) => edges.get(id) ?? []);
  if (named.length === 0 || (decisions.on(survivor, edge)?.verdict ?? "supersedes") !== "supersedes")
    return "decision_changed";
  if (decisions.closesRing(survivor, edge)) return "decision_changed";
  if (!named.includes(edge) && !copyBeganBefore(edge, change.ends_at)) return "edge_changed";
  return named.some(({ traits }) => policy.fields.agree(traits, edge.traits)) ? null : "match_also_differs";
}

/** Claude's word holds only while the dates and fields bear it out, and no person has decided otherwise. */
function whyNotReplaced(
  edge: LockedEdge,
  survivor: LockedEdge,
  { policy, decisions, bookkeeping }: RecheckTerms,
): SkipReason | null {
  const decision = decisions.on(survivor, edge);
  if (decision && decision.verdict !== "distinct") return "decision_changed";
  if (decisions.keepApart(survivor, edge)) return "decided_distinct";
  if (doubtOnDates(survivor, edge, allFieldsOf(edge.traits, bookkeeping?.get(edge.id)), policy)) return "edge_changed";
  const groupOf = ({ traits }: LockedEdge): string => replacementGroupOf(traits, policy.fields);
  return groupOf(edge) === groupOf(survivor) ? null : "match_also_differs";
}

function whyNotMerge(
  change: ChangeToCheck,
  edge: LockedEdge,
  survivor: LockedEdge,
  policy: Policy,
  decisions: Decisions,
): SkipReason | null {
  const { decided_by, timing, interrupted } = change;
  // This reason is given for any field, whether or not `match_also` names it.
  if (!policy.fields.agree(survivor.traits, edge.traits)) return "match_also_differs";
  const isJudged =
    decided_by !== "rule" && isAsJudged(survivor, edge, { keep: change.survivor_t_valid, drop: change.t_valid });
  const bar = barred(survivor, edge, { timing, isInterrupted: interrupted === true, isJudged }, policy);
  // A skipped change has one reason for both rules of periods.
  if (bar) return bar === "separate_periods" ? "would_shorten" : bar;
  const decision = decided_by === "rule" ? undefined : decisions.on(survivor, edge);
  const isOverruled = decision ? decision.keep.id !== survivor.id : decided_by === "person";
  if (decisions.keepApart(survivor, edge))
    return decision?.verdict === "supersedes" ? "decision_changed" : "decided_distinct";
  return isOverruled ? "decision_changed" : null;
}
