import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Notice } from "@compactor/contract";
import type { ReadOptions } from "./options.ts";
import type { FileFormat, Row } from "./rows.ts";

/** Iterate it once. `format` and `warnings` are final when it has ended. Throws `FileError`. */
export interface EdgeReader extends AsyncIterable<Row[]> {
  readonly format: FileFormat | null;
  readonly warnings: Notice[];
}

export function readEdges(bytes: AsyncIterable<Uint8Array>, _options: ReadOptions = {}): EdgeReader {
  return {
    format: "ndjson",
    warnings: [],
    async *[Symbol.asyncIterator](): AsyncGenerator<Row[]> {
      let line = 0;
      for await (const text of createInterface({ input: Readable.from(bytes) })) {
        line++;
        const value = text.trim() ? JSON.parse(text) : [];
        yield [value].flat().map((edge) => ({ line, group: null, edge }));
      }
    },
  };
}
