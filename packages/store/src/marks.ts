import type { Instant } from "@compactor/contract";

/**
 * A summary of everything in an edge, live or not, that a plan can depend on; provenance is not part of it. A schedule
 * compares marks to tell whether a project has changed.
 */
export interface Mark {
  id: string;
  /** The three times, as the rules read them. */
  t_valid: Instant | null;
  t_invalid: Instant | null;
  deleted_at: Instant | null;
  /** A digest that changes with the edge's words, its nodes, its `created_at` or its other fields. */
  rest: string;
  /** Changes whenever a vector that could be compared does, and perhaps with any write. */
  vectorVersion: string;
  /** Changes only with the vector. Given at least for the ids in `exactFor`. */
  vector: string;
}

export interface MarksWanted {
  /** If false, `vector` and `vectorVersion` are empty. */
  vectors: boolean;
  exactFor: string[];
  /** Whether to give a mark for each node too, where the store keeps more of a node than its name. */
  nodes: boolean;
  signal?: AbortSignal;
}
