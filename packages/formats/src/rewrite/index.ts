// A file is rewritten in two passes. The first reads its rows and plans splices; the second carries those out on its text.
import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import { unpack } from "../bytes.ts";
import { LIGHTRAG } from "../dialects.ts";
import type { Entry, PackedVectors, Span } from "../entries.ts";
import { FileError } from "../errors.ts";
import { type OpenFile, openFile } from "../open.ts";
import type { ReadOptions } from "../options.ts";
import type { EdgeRow } from "../rows.ts";
import { Codec } from "../text.ts";
import { Warnings } from "../warnings.ts";
import { EntityEdits } from "./entities.ts";
import { type Changes, Patcher } from "./patch.ts";
import { cutsOf, type Splice, Splicer } from "./splices.ts";

/** Keep the row as it is, leave it out, or keep it with these fields set. */
export type Fate = "keep" | "drop" | Changes;

/** Gives the same bytes each time that it is called. */
export type Open = () => AsyncIterable<Uint8Array>;

const whyNotWritten = ({ format }: OpenFile): string | undefined =>
  format === "parquet" || format === "graphml" ? "Parquet and GraphML cannot be written" : undefined;

/** What a run may do besides dropping rows. */
interface Needs {
  renamesNodes?: boolean;
  endsFacts?: boolean;
}

function obstacleIn(
  { fields, layout, observed, chroma }: Entry,
  { format }: OpenFile,
  needs: Needs,
): string | undefined {
  if (needs.renamesNodes && (fields?.hasNestedNodes || layout?.dialect === LIGHTRAG)) {
    return "its nodes are more than names on its edges, so merges of nodes cannot be written";
  }
  const isObject = (format === "json" || format === "ndjson") && !observed && (!chroma || chroma.metadata);
  if (needs.endsFacts && layout && !isObject && layout.at.t_invalid === undefined) {
    return "its rows have no place for the end of a fact, such as a column valid_to";
  }
  return undefined;
}

/** Undefined if the file can be rewritten. Without `needs`, this reads only its start. */
export async function whyNotRewritable(
  open: Open,
  options: ReadOptions = {},
  needs: Needs = {},
): Promise<string | undefined> {
  const file = await openFile(open(), options, new Warnings());
  try {
    if (whyNotWritten(file) || !(needs.renamesNodes || needs.endsFacts)) return whyNotWritten(file);
    for await (const entries of file.entries) {
      const obstacle = entries.map((entry) => obstacleIn(entry, file, needs)).find(Boolean);
      if (obstacle) return obstacle;
    }
    return undefined;
  } finally {
    await file.close();
  }
}

/**
 * The same file, in the same encoding and compression, with each edge's fate carried out. Under the same options,
 * `fateOf` sees the rows that `readEdges` gave, in order. All else, bad rows included, stays byte for byte.
 * `newNames` renames the entities of an MCP memory file.
 */
export async function* rewriteEdges(
  open: Open,
  options: ReadOptions,
  fateOf: (row: EdgeRow) => Fate,
  newNames: ReadonlyMap<string, string> = new Map(),
): AsyncGenerator<Uint8Array> {
  const file = await openFile(open(), options, new Warnings());
  const splices = await planSplices(file, fateOf, newNames).finally(() => file.close());
  const output = spliced(open, options, splices, file.codec);
  yield* file.gzipped ? pipeline(output, createGzip(), () => {}) : output;
}

async function planSplices(
  file: OpenFile,
  fateOf: (row: EdgeRow) => Fate,
  newNames: ReadonlyMap<string, string>,
): Promise<Splice[]> {
  const obstacle = whyNotWritten(file);
  if (obstacle) throw new FileError("not_rewritable", obstacle);
  const patcher = new Patcher(file.header);
  const entities = new EntityEdits(newNames);
  const gone: Span[] = [];
  const edits: Splice[] = [];
  const goneVectors = new Set<number>();
  for await (const entries of file.entries) {
    for (const entry of entries) {
      const { row, span, observed, chroma, lightrag } = entry;
      const fate = row && "edge" in row ? fateOf(row) : "keep";
      if (!span || entry.mustStay) continue;
      if (observed) entities.note(observed.entity, span, fate === "drop" ? observed.index : undefined);
      else if (fate === "drop") {
        patcher.noteDropped(entry, row as EdgeRow);
        gone.push(span, ...(chroma?.members ?? []));
        if (lightrag && goneVectors.add(lightrag.index).size === 1)
          edits.push(withoutVectors(lightrag.vectors, goneVectors));
      } else if (fate !== "keep" && file.format !== "markdown") {
        const record = chroma ? chroma.metadata : span;
        if (record)
          edits.push({ start: record.valueStart ?? record.start, end: record.end, edit: patcher.editOf(entry, fate) });
      }
    }
  }
  const ofEntities = entities.finish();
  return cutsOf(gone.concat(ofEntities.gone)).concat(edits, ofEntities.splices);
}

/** The splice is the same object as `vectors`, whose place in the file is known only after the last row. */
function withoutVectors(vectors: PackedVectors, places: Set<number>): Splice {
  const edit = (member: string): string => {
    const start = member.lastIndexOf('"', member.length - 2) + 1;
    const bytes = Buffer.from(member.slice(start, -1), "base64");
    const kept: Buffer[] = [];
    for (let at = 0; at < bytes.length; at += vectors.bytesEach) {
      if (!places.has(at / vectors.bytesEach)) kept.push(bytes.subarray(at, at + vectors.bytesEach));
    }
    return `${member.slice(0, start)}${Buffer.concat(kept).toString("base64")}"`;
  };
  return Object.assign(vectors, { edit });
}

/** `encoder` has read the whole file, and so knows its encoding from the start. */
async function* spliced(
  open: Open,
  { encoding }: ReadOptions,
  splices: Splice[],
  encoder: Codec,
): AsyncGenerator<Uint8Array> {
  const splicer = new Splicer(splices);
  const file = await unpack(open());
  try {
    if (encoder.marked) yield encoder.encode("\ufeff");
    for await (const text of new Codec(file, encoding, new Warnings()).decode())
      yield encoder.encode(splicer.write(text));
  } finally {
    await file.close();
  }
}
