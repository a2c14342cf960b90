import type { KeptReason } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import { byId, decidedMerges, isRelative, MergeOrder, type Pair, setAsideTest, type Timeline } from "@compactor/rules";
import type { RunEdges } from "@compactor/store";
import { Pace } from "../pace.ts";
import type { Candidates, CandidatesInContext } from "./candidates.ts";

/** Why a candidate pair needs no verdict; null if it does. */
type Triage = KeptReason | "decided_duplicate" | "fields_differ" | null;

export interface Screened {
  candidates: Candidates;
  timeline: Timeline;
  /** The merges that people chose. */
  decided: Pair[];
  triage: Triage[];
  order: MergeOrder;
  /** Whether the rules would let a pair's newer edge merge into the older. */
  mayReverse(pair: number): boolean;
}

/** Settles what people have decided, and sets aside the pairs that are not worth a question. */
export async function screen(
  { candidates, decisions, pinned, timeline }: CandidatesInContext,
  { canRedate }: Pick<RunEdges, "canRedate">,
  { policy, input }: Run,
): Promise<Screened> {
  const { edges, numbers } = candidates;
  const decided = decidedMerges(decisions.duplicates, byId(edges), policy, pinned, timeline);
  const survivorOf = new Map(decided.map(({ keep, drop }) => [drop, keep]));
  const whySetAside = setAsideTest(policy, decisions, timeline);
  const triage: Triage[] = [];
  const pace = new Pace();
  for (let pair = 0; pair < candidates.count; pair++) {
    if (pace.needsPause) await pace.pause();
    const { keep, drop } = candidates.pair(pair);
    const isDecided = survivorOf.get(drop) === keep || survivorOf.get(keep) === drop;
    if (isDecided) triage.push("decided_duplicate");
    else triage.push(policy.fields.agree(keep.traits, drop.traits) ? whySetAside(keep, drop) : "fields_differ");
  }
  const mayReverse = (pair: number): boolean => {
    const { keep: newer, drop: older } = candidates.pair(pair);
    // The older edge takes the newer one's `created_at`, which would move its "today" to another day.
    return canRedate && !isRelative(older) && whySetAside(older, newer) === null;
  };
  const isOpen = (pair: number): boolean => triage[pair] === null;
  const order = new MergeOrder(edges.length, candidates, isOpen, input.keep === "fullest" ? mayReverse : undefined);
  for (const { keep, drop } of decided) {
    order.settle(Number(numbers.get(keep.id)), "kept");
    order.settle(Number(numbers.get(drop.id)), "dropped");
  }
  for (const id of pinned) if (numbers.has(id)) order.settle(Number(numbers.get(id)), "kept");
  return { candidates, timeline, decided, triage, order, mayReverse };
}
