import { byId, type Decisions, type Edge } from "@compactor/rules";
import type { Ports } from "../ports.ts";
import { type Copy, countOlder, type Wording } from "./wordings.ts";

/** May `keep` have replaced `drop`? `drop` is the latest copy of its wording that is older than `keep`. */
export interface CandidatePair {
  keep: Copy;
  drop: Copy;
}

/** A pair with its words. */
export interface Asked {
  pair: CandidatePair;
  keep: Edge;
  drop: Edge;
}

/** Pairs that are asked about together, and for each of their newer edges the pairs that stand for its candidates. */
export interface Round {
  pairs: CandidatePair[];
  byEdge: Map<Copy, CandidatePair[]>;
}

/** Each round ends in two part-filled requests, and a run that spends its budget confirms nothing of its last round. */
const PAIRS_PER_ROUND = 1000;

/** The newest edges come first, as they are the likeliest to have replaced something. */
export function* roundsOf(candidates: Map<Copy, Wording[]>, newestFirst: Copy[]): Iterable<Round> {
  let round: Round = { pairs: [], byEdge: new Map() };
  for (const { copies } of new Set(newestFirst.map(({ wording }) => wording))) {
    // Of several copies that meet the same older edge, only the earliest is asked about: the fact had changed by then.
    const byDrop = new Map<Copy, CandidatePair>();
    for (const keep of copies) {
      const pairs = candidates.get(keep)?.flatMap((older) => {
        const drop = older.copies[countOlder(older, keep) - 1];
        if (!drop) return [];
        const pair = byDrop.get(drop) ?? { keep, drop };
        byDrop.set(drop, pair);
        return [pair];
      });
      if (pairs) round.byEdge.set(keep, pairs);
    }
    round.pairs = round.pairs.concat([...byDrop.values()]);
    if (round.pairs.length < PAIRS_PER_ROUND) continue;
    yield round;
    round = { pairs: [], byEdge: new Map() };
  }
  yield round;
}

/** Reads the pairs' words. A pair of which an edge has changed since the search is left out. */
export async function readWords(
  { store, ledger }: Ports<"store" | "ledger">,
  decisions: Decisions,
  pairs: CandidatePair[],
): Promise<Asked[]> {
  if (pairs.length === 0) return [];
  const ids = new Set(pairs.flatMap(({ keep, drop }) => [keep.id, drop.id]));
  const found = await ledger.readLong((tx) => store.readEdges(tx, [...ids]));
  decisions.learn(found);
  const edges = byId(found);
  const edgeOf = ({ id, wording }: Copy): Edge | undefined => {
    const edge = edges.get(id);
    return edge?.live && edge.hash === wording.hash ? edge : undefined;
  };
  return pairs.flatMap((pair) => {
    const keep = edgeOf(pair.keep);
    const drop = edgeOf(pair.drop);
    return keep && drop ? { pair, keep, drop } : [];
  });
}
