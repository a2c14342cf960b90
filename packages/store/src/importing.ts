import type { IncomingEdge } from "@compactor/contract";

export interface IncomingRow {
  line: number;
  edge: IncomingEdge;
}

export interface ImportChoices {
  isDryRun?: boolean;
  /** Is given, sorted by id, the rows that share an id and are not alike. It throws to refuse the import. */
  checkRepeats?(rows: AsyncIterable<IncomingRow[]>): Promise<void>;
}

export interface Stored extends Updates {
  inserted: number;
  unchanged: number;
  overridden: Overridden;
  /** The names of merged nodes that the file's live rows bring back. */
  mergedNames: string[];
  /** In a dry run: how many rows without an id have the nodes and words of a stored edge. */
  probablyStored: number;
}

export interface Updates {
  updated: number;
  /** How many survivors now have other words, owners or times than when other edges merged into them. */
  weakenedSurvivors: number;
}

export interface Overridden {
  count: number;
  /** The lines of the first few. */
  lines: number[];
}
