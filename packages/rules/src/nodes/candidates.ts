import { indexBy } from "../keys.ts";
import { differInNumbers } from "../set-aside.ts";
import { byEdges, NODES_BETWEEN_PAUSES, type Node, type Pause } from "./census.ts";
import { isFuller } from "./names.ts";
import { BANDS, Trigrams } from "./trigrams.ts";

/** A node, and the one that it would merge into. */
export interface NodePair<Side = Node> {
  keep: Side;
  drop: Side;
}

/** Two nodes whose names' vectors are close. */
export type CloseNames = [one: string, other: string, cosine: number];

/** A node is tried against at most this many that it would give way to. */
export const MAX_CANDIDATES = 5;

const LEAST_OVERLAP = 0.4;
const NEIGHBOUR_BONUS = 0.2;
/** Of the names that share a word or an acronym, only this many are looked at: those with the most edges. */
const LOOKED_AT = 32;

/** The fuller name survives; otherwise the node with more edges. */
export function orient(one: Node, other: Node): NodePair {
  const wins =
    isFuller(one.spelling, other.spelling) || (!isFuller(other.spelling, one.spelling) && byEdges(one, other) < 0);
  return wins ? { keep: one, drop: other } : { keep: other, drop: one };
}

/**
 * The pairs worth asking about, the likeliest first. Each sign is looked up in an index, with bounded work for a node.
 * `nodes` are in the order of `Census.mergeable`.
 */
export async function findCandidates(nodes: Node[], closeNames: CloseNames[] = [], pause?: Pause): Promise<NodePair[]> {
  const shortlists = new Shortlists();
  let sincePause = 0;
  for (const group of indexBy(nodes, ({ owner }) => [owner]).values()) {
    for (const sign of [equalNames, fullerNames, acronyms, similarNames, sharedNeighbours]) {
      for (const done of group.length > 1 ? sign(group, shortlists.offer) : []) {
        sincePause += done;
        if (sincePause < NODES_BETWEEN_PAUSES) continue;
        sincePause = 0;
        await pause?.();
      }
    }
  }
  const byId = new Map(closeNames.length > 0 ? nodes.map((node) => [node.id, node]) : []);
  for (const [a, b, cosine] of closeNames) {
    const one = byId.get(a);
    const other = byId.get(b);
    if (one && other) shortlists.offer(one, other, cosine - 0.2);
  }
  return shortlists.pairs();
}

/** Likeness only ranks the candidates of a node. It is 1 for equal names. */
type Offer = (one: Node, other: Node, likeness: number) => void;

/** Offers the pairs that show one sign. Yields how many nodes it has dealt with since it last did. */
type Sign = (nodes: Node[], offer: Offer) => Generator<number>;

const equalNames: Sign = function* (nodes, offer) {
  const index = indexBy(nodes, ({ spelling }) => [spelling.letters]);
  for (const node of nodes) {
    for (const other of index.get(node.spelling.letters)?.slice(0, MAX_CANDIDATES) ?? []) offer(node, other, 1);
    yield 1;
  }
};

const fullerNames: Sign = function* (nodes, offer) {
  const index = indexBy(nodes, ({ spelling }) => new Set(spelling.words));
  for (const node of nodes) {
    const { words, letters } = node.spelling;
    // A word may be cut short, as in `J. Smith`, so more than the rarest is looked up.
    const lists = words.filter((word) => !/^[a-z]$/.test(word)).map((word) => index.get(word) ?? []);
    const [rarest = [], next = []] = lists.sort((a, b) => a.length - b.length);
    for (const other of [...rarest.slice(0, LOOKED_AT), ...next.slice(0, LOOKED_AT / 4)]) {
      if (!isFuller(other.spelling, node.spelling)) continue;
      offer(node, other, 0.6 + (0.3 * letters.length) / other.spelling.letters.length);
    }
    yield 1;
  }
};

const acronyms: Sign = function* (nodes, offer) {
  const index = indexBy(nodes, ({ spelling }) => spelling.acronyms);
  for (const node of nodes) {
    const { letters } = node.spelling;
    const score = /\p{Lu}.*\p{Lu}/u.test(node.name) ? 0.8 : letters.length > 2 ? 0.4 : 0;
    for (const other of (score > 0 && index.get(letters)?.slice(0, LOOKED_AT)) || []) offer(node, other, score);
    yield 1;
  }
};

const similarNames: Sign = function* (nodes, offer) {
  const trigrams = new Trigrams(nodes.map(({ spelling }) => spelling.letters));
  for (let band = 0; band < BANDS; band++) {
    trigrams.meetInBand(band, (one, other) => {
      const share = trigrams.overlap(one, other);
      if (share >= LEAST_OVERLAP) offer(nodes[one] as Node, nodes[other] as Node, 0.9 * share);
    });
    yield nodes.length;
  }
};

/** Finds `Bombay` for `Mumbai`: at least two neighbours in common, which are at least half of its own. */
const sharedNeighbours: Sign = function* (nodes, offer) {
  for (const node of nodes) {
    const own = node.neighbours ?? [];
    // Nearly all are reached once. A list tells that without fetching them from memory, as a map would.
    const reached: typeof own = [];
    const counts = new Map<(typeof own)[number], number>();
    for (const { neighbours } of own) {
      for (const other of neighbours ?? []) {
        if (reached.includes(other)) counts.set(other, (counts.get(other) ?? 1) + 1);
        else reached.push(other);
      }
    }
    for (const [other, shared] of counts) {
      if (2 * shared >= own.length && other.spelling) offer(node, other as Node, (0.5 * shared) / own.length);
    }
    yield 1;
  }
};

interface Entry extends NodePair {
  likeness: number;
  score: number;
}

const likeliestFirst = (a: Entry, b: Entry): number =>
  b.score - a.score || (a.keep === b.keep ? byEdges(a.drop, b.drop) : byEdges(a.keep, b.keep));

/** The best few candidates of each node, whatever the order of the offers. */
class Shortlists {
  private readonly lists = new Map<Node, Entry[]>();

  readonly offer: Offer = (one, other, likeness) => {
    if (one === other || one.owner !== other.owner) return;
    if (differInNumbers(one.spelling.numbers, other.spelling.numbers)) return;
    const { keep, drop } = orient(one, other);
    const list = this.lists.get(drop) ?? [];
    if (list.some((entry) => entry.keep === keep && entry.likeness >= likeness)) return;
    if (likeness + NEIGHBOUR_BONUS < (list[MAX_CANDIDATES - 1]?.score ?? 0)) return;
    const score = likeness + (haveCommonNeighbour(keep, drop) ? NEIGHBOUR_BONUS : 0);
    const entries = [...list.filter((entry) => entry.keep !== keep), { keep, drop, likeness, score }];
    this.lists.set(drop, entries.sort(likeliestFirst).slice(0, MAX_CANDIDATES));
  };

  pairs(): NodePair[] {
    return [...this.lists.values()].flat().sort(likeliestFirst);
  }
}

function haveCommonNeighbour(one: Node, other: Node): boolean {
  const reaches = (from: Node, to: Node): boolean =>
    from.neighbours?.some((between) => between.neighbours?.includes(to) || to.neighbours?.includes(between)) ?? false;
  return one.neighbours ? reaches(one, other) : reaches(other, one);
}
