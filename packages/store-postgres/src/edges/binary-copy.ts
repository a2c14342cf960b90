import { type Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Tx, withoutData } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";

const HEADER_BYTES = 19;
const TRAILER = -1;

/** Where each field of a row lies in `view`; a length of -1 is null. Valid only until the next row. */
export interface CopyRow {
  bytes: Buffer;
  view: DataView;
  starts: number[];
  lengths: number[];
}

/** Streams the rows of a query, in constant memory. */
export async function copyOut(tx: Tx, select: SQL, onRow: (row: CopyRow) => void): Promise<void> {
  // COPY takes no parameters, so Drizzle quotes them into the statement.
  const { sql: text } = new PgDialect().sqlToQuery(sql`copy (${select}) to stdout (format binary)`.inlineParams());
  try {
    await readBinaryCopy(await tx.$client.unsafe(text).readable(), onRow);
  } catch (error) {
    throw withoutData(error, true);
  }
}

/** Reads the output of `COPY … TO STDOUT (FORMAT binary)` without copying its fields. */
export function readBinaryCopy(chunks: Readable, onRow: (row: CopyRow) => void): Promise<void> {
  const read = chunkReader(onRow);
  // `for await` would first join the waiting chunks into a new buffer.
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      try {
        read(chunk);
        done();
      } catch (error) {
        done(error as Error);
      }
    },
  });
  return pipeline(chunks, sink);
}

function chunkReader(onRow: (row: CopyRow) => void): (chunk: Buffer) => void {
  const starts: number[] = [];
  const lengths: number[] = [];
  let rest: Buffer | undefined;
  let skip = HEADER_BYTES;
  return (chunk) => {
    const bytes = rest ? Buffer.concat([rest, chunk]) : chunk;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = Math.min(skip, bytes.length);
    skip -= at;
    while (at + 2 <= bytes.length && view.getInt16(at) !== TRAILER) {
      const fields = view.getInt16(at);
      let field = 0;
      let end = at + 2;
      for (; field < fields && end + 4 <= bytes.length; field++) {
        const length = view.getInt32(end);
        starts[field] = end + 4;
        lengths[field] = length;
        end += 4 + Math.max(length, 0);
      }
      if (field < fields || end > bytes.length) break;
      onRow({ bytes, view, starts, lengths });
      at = end;
    }
    rest = at < bytes.length ? Buffer.from(bytes.subarray(at)) : undefined;
  };
}

export function textAt({ bytes, starts, lengths }: CopyRow, field: number): string {
  const start = Number(starts[field]);
  return bytes.toString("utf8", start, start + Number(lengths[field]));
}

export function integerAt({ view, starts }: CopyRow, field: number): number {
  return view.getInt32(Number(starts[field]));
}

/**
 * Decodes vectors into buffers that it reuses, one for each length. A value that is no plain list of numbers gives
 * null.
 */
export class VectorDecoder {
  private readonly buffers = new Map<number, Float32Array>();

  /** A `real[]`: five integers of header, then a length and a value for each element. */
  realArray({ view, starts, lengths }: CopyRow, field: number): Float32Array | null {
    const start = Number(starts[field]);
    if (Number(lengths[field]) < 20 || view.getInt32(start) !== 1 || view.getInt32(start + 4) !== 0) return null;
    return this.read(view, start + 24, 8, view.getInt32(start + 12));
  }

  /** A pgvector `vector`: two short integers of header, then the values. */
  pgvector({ view, starts, lengths }: CopyRow, field: number): Float32Array | null {
    const start = Number(starts[field]);
    return Number(lengths[field]) < 8 ? null : this.read(view, start + 4, 4, view.getUint16(start));
  }

  private read(view: DataView, start: number, stride: number, count: number): Float32Array {
    const vector = this.buffers.get(count) ?? new Float32Array(count);
    this.buffers.set(count, vector);
    for (let i = 0, at = start; i < count; i++, at += stride) vector[i] = view.getFloat32(at);
    return vector;
  }
}
