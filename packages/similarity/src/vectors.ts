import { dot } from "./cosine.ts";
import { BLOCK_ROWS, type Rows } from "./rows.ts";
import { giveBack, takeBlock } from "./spare-blocks.ts";

/** Rows of one length, appended one at a time. Growing never copies more than one block. */
export class Vectors implements Rows {
  readonly dimensions: number;
  #blocks: Float32Array[];
  #length = 0;

  constructor(dimensions: number) {
    if (!Number.isInteger(dimensions) || dimensions < 1) {
      throw new RangeError(`Dimensions must be a whole number from 1, not ${dimensions}.`);
    }
    this.dimensions = dimensions;
    this.#blocks = [new Float32Array(2 * dimensions)];
  }

  get length(): number {
    return this.#length;
  }

  get blocks(): readonly Float32Array[] {
    return this.#blocks;
  }

  /** Copies the row. Returns false, storing nothing, for a zero or non-finite vector. */
  add(row: Float32Array): boolean {
    if (row.length !== this.dimensions) {
      throw new RangeError(`Expected a vector of ${this.dimensions} numbers, but got ${row.length}.`);
    }
    const squaredLength = dot(row, row);
    if (squaredLength === 0 || !Number.isFinite(squaredLength)) return false;
    this.#blockWithRoom().set(row, (this.#length % BLOCK_ROWS) * this.dimensions);
    this.#length++;
    return true;
  }

  /** Empties the set and gives its memory back for other sets to use, so no scan of it may still be running. */
  release(): void {
    giveBack(this.#blocks.splice(1));
    this.#length = 0;
  }

  // Most sets are tiny, so the first block starts small and doubles. Threads get a copy of it and share the rest.
  #blockWithRoom(): Float32Array {
    const index = Math.floor(this.#length / BLOCK_ROWS);
    const block = this.#blocks[index] ?? takeBlock(BLOCK_ROWS * this.dimensions);
    this.#blocks[index] = block;
    if (block.length > (this.#length % BLOCK_ROWS) * this.dimensions) return block;
    const doubled = new Float32Array(2 * block.length);
    doubled.set(block);
    this.#blocks[index] = doubled;
    return doubled;
  }
}
