import type { Notice } from "@compactor/contract";
import { openFile } from "./open.ts";
import type { ReadOptions } from "./options.ts";
import type { FileFormat, Row } from "./rows.ts";
import { Warnings } from "./warnings.ts";

/** Iterate it once. `format` and `warnings` are final when it has ended. Throws `FileError`. */
export interface EdgeReader extends AsyncIterable<Row[]> {
  readonly format: FileFormat | null;
  readonly warnings: Notice[];
}

export function readEdges(bytes: AsyncIterable<Uint8Array>, options: ReadOptions = {}): EdgeReader {
  const warnings = new Warnings();
  let format: FileFormat | null = null;
  return {
    get format(): FileFormat | null {
      return format;
    },
    get warnings(): Notice[] {
      return warnings.list();
    },
    async *[Symbol.asyncIterator](): AsyncGenerator<Row[]> {
      const file = await openFile(bytes, options, warnings);
      format = file.format;
      try {
        for await (const entries of file.entries) {
          const rows = entries.map(({ row }) => row).filter((row) => row !== null);
          if (rows.length > 0) yield rows;
        }
      } finally {
        await file.close();
      }
    },
  };
}
