import { roundUp, startKernel, UNIT } from "./kernel.ts";

/**
 * Takes rows, scaled to UNIT and rounded, and returns their exact dot products with each of the `directions`,
 * treated the same way: `stride` int32 numbers a row, valid until the next call.
 */
export type Projector = (rows: Float32Array[]) => { products: Int32Array; stride: number };

export function createProjector(module: WebAssembly.Module, directions: Float32Array[], maxRows: number): Projector {
  const dimensions = (directions[0] as Float32Array).length;
  const width = roundUp(dimensions, 8);
  const stride = roundUp(directions.length, 16);
  const capacity = roundUp(Math.max(maxRows, stride), 2);
  const kernel = startKernel(module, {
    row: dimensions * 4,
    rows: capacity * width * 2,
    panels: stride * width * 2,
    zeros: stride * 4,
    products: capacity * stride * 4,
  });
  const { at, buffer } = kernel;
  const staged = new Float32Array(buffer, at.row, dimensions);

  function load(rows: Float32Array[]): void {
    rows.forEach((row, index) => {
      staged.set(row);
      const length = Math.sqrt(kernel.dot(at.row, at.row, dimensions));
      kernel.quantize(at.row, dimensions, length > 0 ? UNIT / length : 0, at.rows + index * width * 2, width);
    });
  }

  load(directions);
  kernel.pack(at.rows, directions.length, width, width, at.panels);
  return (rows) => {
    load(rows);
    kernel.multiply(at.rows, rows.length, width, at.panels, at.zeros, stride, at.products);
    return { products: new Int32Array(buffer, at.products, rows.length * stride), stride };
  };
}
