import type { DecisionInput, Instant } from "@compactor/contract";
import type { Edge, Pair, Version } from "./edge.ts";
import { copyKeyOf, type Folding, foldedHashesOfCopies, foldingOf, type Words } from "./fold.ts";
import { eitherWay, indexBy } from "./keys.ts";
import { barred, type Policy } from "./policy.ts";
import type { Timeline } from "./timeline.ts";
import { timingOf } from "./timing.ts";

export interface PairDecision {
  keep: Version;
  drop: Version;
  verdict: DecisionInput["verdict"];
}

export interface StoredDecision extends PairDecision {
  decided_at: Instant;
  /** The folded hashes of the two, where they are known. */
  keep_folded?: string | null;
  drop_folded?: string | null;
}

const pairKey = (a: Version, b: Version): string => eitherWay(a.hash + a.id, b.hash + b.id);

/** What people have decided in one project. A decision lapses when either edge's content changes. */
export class Decisions {
  readonly duplicates: StoredDecision[];
  readonly supersessions: StoredDecision[];
  private readonly bySuperseding: Map<string, PairDecision[]>;
  private readonly byPair = new Map<string, PairDecision>();
  /** For each content that a decision keeps from another, or from its twin: those others. */
  private readonly opposites = new Map<string, Set<string>>();
  private readonly distinctCopies = new Set<string>();
  /** For each content: its copy key, or else its stored folded hash, until an edge shows which key that stands for. */
  private readonly folded = new Map<string, string>();
  private readonly byStoredHash: Map<string, [hash: string, folded: string][]>;
  private readonly learnt = new Set<string>();
  private readonly distinctFolded = new Set<string>();
  private readonly separated: Version[] = [];

  constructor(decisions: StoredDecision[]) {
    this.duplicates = decisions.filter(({ verdict }) => verdict === "duplicate");
    this.supersessions = decisions.filter(({ verdict }) => verdict === "supersedes");
    this.bySuperseding = indexBy(this.supersessions, ({ keep }) => [keep.hash + keep.id]);
    for (const decision of decisions) {
      const { keep, drop, verdict, keep_folded, drop_folded } = decision;
      this.byPair.set(pairKey(keep, drop), decision);
      if (verdict === "duplicate") continue;
      if (keep.hash === drop.hash) this.distinctCopies.add(drop.hash + drop.id);
      this.separated.push(keep, drop);
      this.opposites.set(keep.hash, (this.opposites.get(keep.hash) ?? new Set<string>()).add(drop.hash));
      this.opposites.set(drop.hash, (this.opposites.get(drop.hash) ?? new Set<string>()).add(keep.hash));
      if (keep_folded) this.folded.set(keep.hash, keep_folded);
      if (drop_folded) this.folded.set(drop.hash, drop_folded);
    }
    for (const [hash, folded] of this.folded) this.cover({ hash, folded });
    this.byStoredHash = indexBy([...this.folded], ([, folded]) => [folded]);
  }

  get separatesAny(): boolean {
    return this.separated.length > 0;
  }

  /** The ids of the edges that were kept apart, and whose folded words are not known. */
  get unfolded(): string[] {
    return this.separated.flatMap(({ id, hash }) => (this.folded.has(hash) ? [] : id));
  }

  /** Takes note of how these edges fold. Returns what is new about decided ones, which must outlive them. */
  learn(edges: (Words & { hash: string })[]): Folding[] {
    if (!this.separatesAny) return [];
    return edges.flatMap((edge) => {
      if (this.learnt.has(edge.hash)) return [];
      this.learnt.add(edge.hash);
      const isNew = this.opposites.has(edge.hash) && !this.folded.has(edge.hash);
      const folded = copyKeyOf(edge);
      const copies = foldedHashesOfCopies(edge).flatMap((stored) => this.byStoredHash.get(stored) ?? []);
      for (const hash of [edge.hash, ...copies.map(([copy]) => copy)]) {
        this.folded.set(hash, folded);
        this.cover({ hash, folded });
      }
      return isNew ? foldingOf(edge) : [];
    });
  }

  private cover({ hash, folded }: Folding): void {
    for (const opposite of this.opposites.get(hash) ?? []) {
      const other = this.folded.get(opposite);
      if (other && opposite !== hash) this.distinctFolded.add(eitherWay(folded, other));
    }
  }

  /** The decision on these two, whichever way round it was made. */
  on(one: Version, other: Version): PairDecision | undefined {
    return this.byPair.get(pairKey(one, other));
  }

  /** The ids of the edges with this hash, or one that folds alike, that `keep` was said to supersede. */
  supersededBy(keep: Version, hash: string): string[] {
    const folded = this.folded.get(hash);
    const isAlike = ({ drop }: PairDecision): boolean =>
      drop.hash === hash || (!!folded && this.folded.get(drop.hash) === folded);
    return (this.bySuperseding.get(keep.hash + keep.id) ?? []).filter(isAlike).map(({ drop }) => drop.id);
  }

  /**
   * Whether `drop` supersedes `keep` by way of other edges, so that ending it too would leave none of them current.
   * A decision on these very two does not count, as a new one replaces it.
   */
  closesRing(keep: Version, drop: Version): boolean {
    const goal = keep.hash + keep.id;
    const start = drop.hash + drop.id;
    const reached = new Set([start]);
    for (const edge of reached) {
      for (const { drop: ended } of this.bySuperseding.get(edge) ?? []) {
        if (edge !== start || ended.hash + ended.id !== goal) reached.add(ended.hash + ended.id);
      }
    }
    return reached.has(goal);
  }

  /**
   * Two wordings stay apart whichever copies carry them, folded ones included. A copy that was kept from one twin is kept
   * from every edge, since its twin may go on to merge into any. Otherwise a new copy or a chain would void the decision.
   */
  keepApart(keep: Version, drop: Version): boolean {
    return this.separatesAny && this.covers(keep, drop) && this.on(keep, drop)?.verdict !== "duplicate";
  }

  private covers(keep: Version, drop: Version): boolean {
    if (this.distinctCopies.has(drop.hash + drop.id)) return true;
    if (keep.hash === drop.hash) return this.on(keep, drop) !== undefined;
    if (this.opposites.get(keep.hash)?.has(drop.hash)) return true;
    const one = this.folded.get(keep.hash);
    const other = this.folded.get(drop.hash);
    if (!one || !other) return false;
    return this.distinctFolded.has(eitherWay(one, other));
  }
}

/** The merges that people asked for and the rules allow, in the direction they gave, never in a chain, and of no `pinned` edge. */
export function decidedMerges(
  duplicates: PairDecision[],
  edges: Map<string, Edge>,
  policy: Policy,
  pinned: Set<string>,
  timeline: Timeline,
): Pair[] {
  const kept = new Set<Edge>();
  const dropped = new Set<Edge>();
  return duplicates.flatMap((decision) => {
    const keep = edges.get(decision.keep.id);
    const drop = edges.get(decision.drop.id);
    if (keep?.hash !== decision.keep.hash || drop?.hash !== decision.drop.hash) return [];
    if (dropped.has(keep) || dropped.has(drop) || kept.has(drop) || pinned.has(drop.id)) return [];
    const around = { timing: timingOf(drop), isInterrupted: timeline.liesBetween(keep, drop), isJudged: true };
    if (!policy.fields.agree(keep.traits, drop.traits) || barred(keep, drop, around, policy)) return [];
    kept.add(keep);
    dropped.add(drop);
    return [{ keep, drop, decided_by: "person", interrupted: around.isInterrupted }];
  });
}
