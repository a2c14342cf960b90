export interface VectorSource {
  sameNodes: boolean;
  /** The embedding model whose cached vectors stand in for missing ones, if any. */
  model?: string;
}

/**
 * The mergeable edges are split into `blocks` parts, and this names one or two. With `sameNodes`, no group is split.
 */
export interface BlockPair {
  blocks: number;
  left: number;
  right: number;
}

/** What one of several readers takes of the two blocks. No two of them take the same edge. */
export interface BlockShare extends BlockPair {
  readers: number;
  reader: number;
  /** Only these edges are wanted. A store may send others too. */
  ids?: string[];
}

export interface EdgeVector {
  id: string;
  block: number;
  /** Only vectors of one group may be compared. The group also covers their owner, origin and length. */
  group: string;
  /** Null if the edge has no plain list of numbers. The array may be overwritten once the callback returns. */
  vector: Float32Array | null;
  /** As `listVersions` would have given it at the moment of this read. */
  version?: string;
}
