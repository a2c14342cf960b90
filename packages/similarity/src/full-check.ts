import { cosine } from "./cosine.ts";
import { startKernel } from "./kernel.ts";
import { BLOCK_ROWS, type Rows, rowAt } from "./rows.ts";

/**
 * Returns a function for the exact cosine of two rows. It keeps one block of each side's rows in the kernel, since a
 * tile with many candidates uses the same rows again.
 */
export function createFullCheck(
  module: WebAssembly.Module,
  left: Rows,
  right: Rows,
): (first: number, second: number) => number {
  const { dimensions } = left;
  const slots = 2 * BLOCK_ROWS;
  const { at, buffer, dot } = startKernel(module, { rows: slots * dimensions * 4 });
  const floats = new Float32Array(buffer, at.rows, slots * dimensions);
  const held = new Int32Array(slots).fill(-1);
  const squaredLengths = new Float64Array(slots);

  function load(rows: Rows, index: number, slot: number): number {
    const address = at.rows + slot * dimensions * 4;
    if (held[slot] !== index) {
      floats.set(rowAt(rows, index), slot * dimensions);
      squaredLengths[slot] = dot(address, address, dimensions);
      held[slot] = index;
    }
    return address;
  }

  return (first, second) => {
    const a = first % BLOCK_ROWS;
    const b = BLOCK_ROWS + (second % BLOCK_ROWS);
    const product = dot(load(left, first, a), load(right, second, b), dimensions);
    return cosine(product, squaredLengths[a] as number, squaredLengths[b] as number);
  };
}
