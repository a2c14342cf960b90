import type { IncomingEdge } from "@compactor/contract";

export interface EdgeRow {
  /** Where the record starts, from 1. Edges of a JSON document may share a line. */
  line: number;
  /** The project or group that the record names. */
  group: string | null;
  edge: IncomingEdge;
  /** It can never be taken out of its file: a numbered item of Markdown, or one with children. */
  mustStay?: true;
}

/** A record that cannot be stored. The caller refuses the file, or skips the record. */
export interface BadRow {
  line: number;
  problem: string;
}

export type Row = EdgeRow | BadRow;

export type FileFormat = "ndjson" | "json" | "csv" | "parquet" | "graphml" | "markdown";

export type Batches<Item> = AsyncIterable<readonly Item[]> | Iterable<readonly Item[]>;
