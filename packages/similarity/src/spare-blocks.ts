import { noteDropped, sharedArray } from "./shared-memory.ts";

// Fresh memory faults on every page, which takes many times as long as filling it. So the blocks of one scan wait a
// moment for the next.

const SPARE_MS = 2_000;

const spares: Float32Array[] = [];
let expiry: NodeJS.Timeout | undefined;

const bytesOf = (blocks: Float32Array[]): number => blocks.reduce((sum, block) => sum + block.byteLength, 0);

function dropSpares(): void {
  const bytes = bytesOf(spares);
  spares.length = 0;
  noteDropped(bytes);
}

/** Shared room for `length` numbers. It may still hold old ones. */
export function takeBlock(length: number): Float32Array {
  if (spares.at(-1)?.length !== length) dropSpares();
  expiry?.refresh();
  return spares.pop() ?? sharedArray(Float32Array, length);
}

/** For blocks that no thread reads any longer. */
export function giveBack(blocks: Float32Array[]): void {
  if (blocks.length === 0) return;
  for (const block of blocks) spares.push(block);
  clearTimeout(expiry);
  expiry = setTimeout(dropSpares, SPARE_MS).unref();
  // Their sketches are garbage now, and at most half as large.
  noteDropped(bytesOf(blocks) / 2);
}
