/** The sizes in which a worker does its work. But for `candidatePairs` and `nodes`, no outcome depends on them. */
export const defaultLimits = {
  /** The most changes in one transaction. */
  batchChanges: 10_000,
  /** Vectors up to this size are scanned by `semanticDedup` itself, of which many may run at once. */
  inlineScanBytes: 32 * 2 ** 20,
  /** A piece of a larger scan holds two blocks of this size in memory. Half the size means twice the reading. */
  blockBytes: 400 * 2 ** 20,
  /** A scan of changes holds twice this in memory. Past it, a full scan takes over. */
  changedBytes: 200 * 2 ** 20,
  /** Past this a run fails, before memory or money is spent on a threshold that is too low. */
  candidatePairs: 5_000_000,
  /** A run of the kind `nodes` holds them all in memory, and fails past this many. */
  nodes: 250_000,
  /** A sweep carries out the runs of a project with up to this many edges in process. A larger one gets workflows. */
  smallProjectEdges: 1000,
  /** For this long a sweep's lane takes one project after another, before it gives way to other work. */
  laneTurnMs: 10_000,
};

export type Limits = typeof defaultLimits & { scanThreads: number };
