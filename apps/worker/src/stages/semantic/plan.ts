import type { KeptReason, RunSettings } from "@compactor/contract";
import { type Edge, FieldCounts, type Pair, type Policy, type Traits } from "@compactor/rules";
import { listingQuota } from "../listing-quota.ts";
import type { Screened } from "./screen.ts";

export function chooseMerges(
  { candidates, decided, triage, order }: Screened,
  explanations: Map<number, string | null>,
  input: RunSettings,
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
  const merged = [...order.tried]
    .filter(([, outcome]) => outcome === "duplicate" || outcome === "gave_way")
    .sort(([a], [b]) => Number(drop[a]) - Number(drop[b]))
    .map(([number, outcome]) => {
      const pair = explained(number);
      return outcome === "duplicate" ? pair : { ...pair, keep: pair.drop, drop: pair.keep };
    });
  return {
    merges: [...decided, ...merged],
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

/** Edges of the same words are left out: the exact stage has counted them. */
export function countFields({ candidates, triage }: Screened, merges: Pair[], { fields }: Policy): FieldCounts {
  const counts = new FieldCounts(fields);
  const keptFrom = new Map<Edge, Set<Traits>>();
  triage.forEach((reason, pair) => {
    if (reason !== "fields_differ") return;
    const { keep, drop } = candidates.pair(pair);
    if (keep.hash !== drop.hash) keptFrom.set(drop, (keptFrom.get(drop) ?? new Set<Traits>()).add(keep.traits));
  });
  for (const { keep, drop } of merges) {
    counts.merged(keep.traits, drop.traits);
    keptFrom.delete(drop);
  }
  for (const [edge, others] of keptFrom) counts.keptApart(edge.traits, [...others]);
  return counts;
}
