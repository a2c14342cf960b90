import type { KeptReason } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import { FieldCounts, type Pair, type Policy, UncomparedEdges, verdictTest } from "@compactor/rules";
import type { RunEdges } from "@compactor/store";
import { listingQuota } from "../listing-quota.ts";
import type { Screened } from "./screen.ts";

export function chooseMerges(
  { candidates, timeline, decided, triage, order }: Screened,
  explanations: Map<number, string | null>,
  { input, policy }: Run,
): { merges: Pair[]; kept: (Pair & { reason: KeptReason })[]; unverified: Pair[] } {
  const { keep, drop } = candidates;
  const mayList = listingQuota();
  const unverified: number[] = [];
  const kept: [number, KeptReason][] = [];
  triage.forEach((setAside, pair) => {
    const isMoot = order.isDropped(Number(keep[pair])) || order.isDropped(Number(drop[pair]));
    const fate = setAside ?? order.tried.get(pair) ?? (isMoot ? "merged_elsewhere" : "not_tried");
    if (fate === "unverified") unverified.push(pair);
    if (fate === "duplicate" || fate === "gave_way" || fate === "decided_duplicate" || fate === "fields_differ") return;
    const reason = fate === "reverse" && input.keep !== "fullest" ? "distinct" : fate;
    if (mayList(reason)) kept.push([pair, reason]);
  });
  const newestFirst = (a: number, b: number): number =>
    Number(drop[a]) - Number(drop[b]) || Number(keep[a]) - Number(keep[b]);
  const explained = (pair: number): Pair => ({
    ...candidates.pair(pair),
    explanation: order.tried.has(pair) ? explanations.get(pair) : null,
  });
  const stillHolds = verdictTest(policy, timeline);
  const merges = decided.filter(stillHolds);
  const merged = [...order.tried].filter(([, outcome]) => outcome === "duplicate" || outcome === "gave_way");
  for (const [number, outcome] of merged.sort(([a], [b]) => Number(drop[a]) - Number(drop[b]))) {
    const pair = explained(number);
    const merge = outcome === "duplicate" ? pair : { ...pair, keep: pair.drop, drop: pair.keep };
    if (stillHolds(merge)) merges.push({ ...merge, interrupted: timeline.liesBetween(merge.keep, merge.drop) });
    else if (mayList("may_be_two_events")) kept.push([number, "may_be_two_events"]);
  }
  return {
    merges,
    kept: kept.sort(([a], [b]) => newestFirst(a, b)).map(([pair, reason]) => ({ ...explained(pair), reason })),
    unverified: unverified.map(explained),
  };
}

/** The newer edges that stay only because they are newer. */
export function countFuller({ candidates: { keep, drop }, order, mayReverse }: Screened): number {
  const pairs = [...order.tried].flatMap(([pair, outcome]) => (outcome === "reverse" ? pair : []));
  const left = pairs.filter(
    (pair) => order.isFree(Number(keep[pair])) && !order.isDropped(Number(drop[pair])) && mayReverse(pair),
  );
  return new Set(left.map((pair) => keep[pair])).size;
}

export async function countFields(store: RunEdges, merges: Pair[], { fields }: Policy): Promise<FieldCounts> {
  const counts = new FieldCounts(fields);
  for (const { keep, drop } of merges) counts.merged(keep.traits, drop.traits);
  const uncompared = new UncomparedEdges(fields);
  await store.countTraits((traits, edges) => uncompared.add(traits, edges));
  uncompared.countIn(counts);
  return counts;
}
