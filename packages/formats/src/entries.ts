import { FileError } from "./errors.ts";
import { describeSize, LIMITS } from "./limits.ts";
import type { Row } from "./rows.ts";

export interface Fields {
  readonly keys: readonly string[];
  readonly values: readonly unknown[];
}

/** A stretch of a file. The entries of a line-based file add up to all of its text. */
export interface Entry {
  line: number;
  /** As written, line end included; empty in a JSON document. */
  text: string;
  size: number;
  /** Null where there is no edge to read: a header, a blank line, a node, a damaged record. */
  fields: Fields | null;
  row: Row | null;
}

export const passedOver = (line: number, text: string): Entry => ({
  line,
  text,
  size: text.length,
  fields: null,
  row: null,
});

export const damaged = (line: number, text: string, problem: string): Entry => ({
  ...passedOver(line, text),
  row: { line, problem },
});

export const tooLong = (line: number, hint = ""): FileError =>
  new FileError("line_too_long", `the record is longer than ${describeSize(LIMITS.lineLength)}${hint}`, line);

/** About what an entry costs in memory while it waits, however short its text. */
export const heldSize = (entry: Entry): number => entry.size + 200;
