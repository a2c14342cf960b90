import { type Kernel, startKernel } from "./kernel.ts";
import { BLOCK_ROWS } from "./rows.ts";

export interface SieveShape {
  width: number;
  /** How many numbers of a sketch are compared for every pair. The rest are read only for pairs that pass. */
  head: number;
  squaredRadius: number;
}

/** Finds the pairs between two blocks of sketches that lie within the radius. */
export class Sieve {
  readonly #kernel: Kernel<"rows" | "columns" | "panels" | "biases" | "hits" | "pairs">;
  #columns: Int16Array | undefined;

  constructor(module: WebAssembly.Module, maxWidth: number) {
    const block = BLOCK_ROWS * maxWidth * 2;
    this.#kernel = startKernel(module, {
      rows: block,
      columns: block,
      panels: block,
      biases: BLOCK_ROWS * 4,
      hits: BLOCK_ROWS,
      pairs: BLOCK_ROWS * BLOCK_ROWS * 4,
    });
  }

  /**
   * Returns `row << 16 | column` for each pair, in an array that the next call overwrites. A block that is compared
   * with itself gives each pair once.
   */
  sift(rows: Int16Array, columns: Int16Array, { width, head, squaredRadius }: SieveShape): Uint32Array {
    const { at, buffer, pack, writeBiases, sift } = this.#kernel;
    const columnCount = columns.length / width;
    if (columns !== this.#columns) {
      new Int16Array(buffer, at.columns, columns.length).set(columns);
      pack(at.columns, columnCount, width, head, at.panels);
      writeBiases(at.columns, columnCount, width, head, at.biases);
      this.#columns = columns;
    }
    new Int16Array(buffer, at.rows, rows.length).set(rows);
    const count = sift(
      at.rows,
      rows.length / width,
      at.columns,
      columnCount,
      width,
      head,
      at.panels,
      at.biases,
      squaredRadius,
      Number(rows === columns),
      at.hits,
      at.pairs,
    );
    return new Uint32Array(buffer, at.pairs, count);
  }
}
