import type { Decider, EdgeSummary } from "@compactor/contract";
import type { Traits } from "./traits.ts";

/** An edge as the rules read it: a time that means "unset" is null. */
export interface Edge extends EdgeSummary {
  /** Covers its source, relation, target and fact. */
  hash: string;
  traits: Traits;
  live: boolean;
}

/** An edge with a given content. */
export type Version = Pick<Edge, "id" | "hash">;

/** When a fact holds. */
export type Period = Pick<Edge, "t_valid" | "t_invalid">;

export type Dates = Period & Pick<Edge, "created_at">;

/** An edge, and the one that it would give way to. */
export interface Pair {
  keep: Edge;
  drop: Edge;
  similarity?: number;
  /** Claude's reason. */
  explanation?: string | null;
  /** Needed only for a person: otherwise the stage tells. */
  decided_by?: Decider;
  /** Whether another value began between the two, so that `keep` must not inherit a start. */
  interrupted?: boolean;
}

export const byId = <Item extends { id: string }>(edges: Item[]): Map<string, Item> =>
  new Map(edges.map((edge) => [edge.id, edge]));
