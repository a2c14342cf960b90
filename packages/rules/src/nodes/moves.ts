import type { PlannedNodeMerge } from "./recheck.ts";

const SIDES = ["source", "target"] as const;
export type Side = (typeof SIDES)[number];

/** An edge, and the ids of its nodes. */
export type Ends = Record<"id" | Side, string>;

export interface MovedEdge {
  id: string;
  sides: Side[];
  /** Other edges, since gone, by which a decision on this one's words is stored. */
  also?: string[];
}

/** What a merge of nodes did. It is a stored format. */
export interface Move {
  edges: MovedEdge[];
  /** Whatever else its store needs for an undo. */
  image?: string;
}

export interface AppliedNodeMerge extends PlannedNodeMerge {
  move: Move;
}

/** Where the edges of the dropped nodes go, and what moves in each merge. */
export function moveForward(merges: PlannedNodeMerge[], edges: Ends[]): { ends: Ends[]; made: AppliedNodeMerge[] } {
  const made = new Map(merges.map((merge) => [merge.drop.id, { ...merge, move: { edges: [] } as Move }]));
  const ends = edges.flatMap((edge) => {
    const from = made.get(edge.source);
    const to = made.get(edge.target);
    for (const merge of new Set([from, to])) {
      merge?.move.edges.push({ id: edge.id, sides: SIDES.filter((side) => edge[side] === merge.drop.id) });
    }
    return from || to
      ? [{ id: edge.id, source: from?.keep.id ?? edge.source, target: to?.keep.id ?? edge.target }]
      : [];
  });
  return { ends, made: [...made.values()] };
}

/** Only an end that is still where its merge put it goes back. `strayed` counts those that are gone, or elsewhere. */
export function moveBack(merges: AppliedNodeMerge[], edges: Map<string, Ends>): { ends: Ends[]; strayed: number } {
  const ends = new Map<string, Ends>();
  let strayed = 0;
  for (const { keep, drop, move } of merges) {
    for (const { id, sides } of move.edges) {
      for (const side of sides) {
        const edge = ends.get(id) ?? edges.get(id);
        if (edge?.[side] === keep.id) ends.set(id, { id, source: edge.source, target: edge.target, [side]: drop.id });
        else if (edge?.[side] !== drop.id) strayed++;
      }
    }
  }
  return { ends: [...ends.values()], strayed };
}
