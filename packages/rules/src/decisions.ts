import type { DecisionInput } from "@compactor/contract";
import { barredByTime, type Period, type Policy } from "./policy.ts";

/** An edge with a given content: `hash` covers its source, relation, target and fact. */
export interface Version {
  id: string;
  hash: string;
}

export interface PairDecision {
  keep: Version;
  drop: Version;
  verdict: DecisionInput["verdict"];
}

const eitherWay = (a: string, b: string): string => (a < b ? `${a}\0${b}` : `${b}\0${a}`);
const pairKey = (a: Version, b: Version): string => eitherWay(a.hash + a.id, b.hash + b.id);

/** What people have decided in one project. A decision lapses when either edge's content changes. */
export class Decisions {
  readonly duplicates: PairDecision[];
  private readonly hashes = new Set<string>();
  private readonly byPair = new Map<string, PairDecision["verdict"]>();
  private readonly distinctContents = new Set<string>();
  private readonly distinctCopies = new Set<string>();

  constructor(decisions: PairDecision[]) {
    this.duplicates = decisions.filter(({ verdict }) => verdict === "duplicate");
    for (const { keep, drop, verdict } of decisions) {
      this.hashes.add(keep.hash).add(drop.hash);
      this.byPair.set(pairKey(keep, drop), verdict);
      if (verdict !== "distinct") continue;
      if (keep.hash === drop.hash) this.distinctCopies.add(drop.hash + drop.id);
      else this.distinctContents.add(eitherWay(keep.hash, drop.hash));
    }
  }

  /**
   * Two wordings stay apart whichever copies carry them, and a copy that was kept from one twin is kept from all.
   * Else a new copy would void the decision.
   */
  keepApart(keep: Version, drop: Version): boolean {
    if (!this.hashes.has(keep.hash) || !this.hashes.has(drop.hash)) return false;
    const verdict = this.byPair.get(pairKey(keep, drop));
    if (verdict) return verdict === "distinct";
    return keep.hash === drop.hash
      ? this.distinctCopies.has(drop.hash + drop.id)
      : this.distinctContents.has(eitherWay(keep.hash, drop.hash));
  }
}

/** The merges that people asked for and the rules allow, in the direction they gave, and never in a chain. */
export function decidedMerges<Edge extends Version & Period & { match: string }>(
  duplicates: PairDecision[],
  edges: Map<string, Edge>,
  policy: Policy,
): { keep: Edge; drop: Edge }[] {
  const [kept, dropped] = [new Set<Edge>(), new Set<Edge>()];
  return duplicates.flatMap((decision) => {
    const [keep, drop] = [edges.get(decision.keep.id), edges.get(decision.drop.id)];
    if (keep?.hash !== decision.keep.hash || drop?.hash !== decision.drop.hash) return [];
    if (dropped.has(keep) || dropped.has(drop) || kept.has(drop)) return [];
    if (keep.match !== drop.match || barredByTime(keep, drop, policy)) return [];
    kept.add(keep);
    dropped.add(drop);
    return [{ keep, drop }];
  });
}
