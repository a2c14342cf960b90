import { FileError } from "./errors.ts";
import type { Layout } from "./layout.ts";
import { describeSize, LIMITS } from "./limits.ts";
import type { Row } from "./rows.ts";

/** A record as one flat list of names and values. */
export interface Fields {
  readonly keys: readonly string[];
  readonly values: readonly unknown[];
  /** Given where the format fixes what each key means, so that no column is guessed. */
  readonly layout?: Layout;
  /** The key of the object that these fields were lifted out of, as Qdrant's `payload`. */
  readonly wrapper?: string;
  /** In the file, the nodes are objects of their own and not names. */
  readonly hasNestedNodes?: boolean;
}

/** A part of a file's decoded text. */
export interface Span {
  start: number;
  end: number;
  /** For a member of a JSON list or object: where the member before it ends, or null if it is the first. */
  previousEnd?: number | null;
  /** For a member of a JSON object, whose span begins with its key: where its value starts. */
  valueStart?: number;
}

/** An entity of an MCP memory file. */
export interface Entity {
  name: unknown;
  observations: unknown[];
  /** Equal for entities that differ at most in their names and observations. */
  kind: string;
}

/** LightRAG's vectors, which are all in one string. */
export interface PackedVectors extends Span {
  bytesEach: number;
}

/** One record of a file, or one memory inside a record. */
export interface Entry {
  line: number;
  size: number;
  /** Null where there is no edge to read: a damaged record, or an entity without observations. */
  fields: Fields | null;
  row: Row | null;
  /** How its row was read. */
  layout?: Layout;
  /** Names its list, in a JSON document that has an earlier list of such rows. */
  foundIn?: string;
  /** The text that goes if it is dropped. Absent in the formats that cannot be written. */
  span?: Span;
  /** Dropping it would change more than one memory. */
  mustStay?: boolean;
  /** For an observation, whose `span` is the whole entity's. */
  observed?: { entity: Entity; index: number };
  /** For a row of Chroma, which has one member in each of several lists. */
  chroma?: { members: Span[]; metadata?: Span };
  lightrag?: { vectors: PackedVectors; index: number };
}

export const damaged = (line: number, problem: string): Entry => ({
  line,
  size: problem.length,
  fields: null,
  row: { line, problem },
});

export const tooLong = (line: number, hint = ""): FileError =>
  new FileError("line_too_long", `the record is longer than ${describeSize(LIMITS.lineLength)}${hint}`, line);

/** About what an entry costs in memory while it waits, however short its text. */
export const heldSize = (entry: Entry): number => entry.size + 200;
