/** Rows are stored, sketched and compared in blocks of this many. */
export const BLOCK_ROWS = 512;

/** Vectors as plain data, which can be posted to a thread. */
export interface Rows {
  readonly dimensions: number;
  readonly length: number;
  readonly blocks: readonly Float32Array[];
}

export function rowAt({ blocks, dimensions }: Rows, index: number): Float32Array {
  const start = (index % BLOCK_ROWS) * dimensions;
  return (blocks[Math.floor(index / BLOCK_ROWS)] as Float32Array).subarray(start, start + dimensions);
}

export function rowsInBlock(rows: Rows, block: number): number {
  return Math.min(BLOCK_ROWS, rows.length - block * BLOCK_ROWS);
}
