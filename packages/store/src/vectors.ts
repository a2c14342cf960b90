export interface VectorSource {
  sameNodes: boolean;
  /** The embedding model whose cached vectors stand in for missing ones, if any. */
  model?: string;
}

/** One or two of the `blocks` parts of the mergeable edges. With `sameNodes`, a group lies whole in one. */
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
  /** Only vectors of one group may be compared. It covers their owner, origin and length too. */
  group: string;
  /** Null if there is no plain list of numbers. Valid only during the call. */
  vector: Float32Array | null;
  /** As `listVersions` would have given it at the moment of this read. */
  version?: string;
}
