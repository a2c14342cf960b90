import { noteDropped, sharedArray } from "./shared-memory.ts";

// The first write to each page of fresh memory takes many times as long as filling the page. So the blocks of a
// finished scan are kept for a moment, for the next scan to use.

const SPARE_MS = 2_000;

const spares: Float32Array[] = [];
let expiry: NodeJS.Timeout | undefined;

const bytesOf = (blocks: Float32Array[]): number => blocks.reduce((sum, block) => sum + block.byteLength, 0);

function dropSpares(): void {
  const bytes = bytesOf(spares);
  spares.length = 0;
  noteDropped(bytes);
}

/** Returns shared memory for `length` numbers. It may still hold those of an earlier scan. */
export function takeBlock(length: number): Float32Array {
  if (spares.at(-1)?.length !== length) dropSpares();
  expiry?.refresh();
  return spares.pop() ?? sharedArray(Float32Array, length);
}

/** Keeps blocks for the next scan. No thread may still be reading them. */
export function giveBack(blocks: Float32Array[]): void {
  if (blocks.length === 0) return;
  for (const block of blocks) spares.push(block);
  clearTimeout(expiry);
  expiry = setTimeout(dropSpares, SPARE_MS).unref();
  // The blocks' sketches, which are at most half their size, are garbage now.
  noteDropped(bytesOf(blocks) / 2);
}
