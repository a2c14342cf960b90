import { startKernel, UNIT } from "./kernel.ts";
import { createProjector } from "./projector.ts";
import { BLOCK_ROWS } from "./rows.ts";

/** How a vector becomes `width` int16 numbers whose distances are a lower bound on those of the unit vectors. */
export interface SketchShape {
  dimensions: number;
  width: number;
  /** What to project onto. Without it, a sketch is the vector's first coordinates. */
  basis?: { directions: Float32Array[]; stretch: number };
}

export type Sketcher = (rows: Float32Array[], out: Int16Array) => void;

/**
 * Unit vectors have cosine > t exactly when they are nearer than √(2 − 2t). Each rounding moves each of the two by
 * at most half a step a coordinate, and the radius is widened by that, so no such pair's sketches lie outside it.
 */
export function squaredRadius({ dimensions, width, basis }: SketchShape, threshold: number): number {
  const exact = UNIT * Math.sqrt(2 - 2 * threshold);
  const projected = basis ? basis.stretch * (exact + Math.sqrt(dimensions)) : exact;
  const float64Slack = 1;
  return Math.ceil((projected + Math.sqrt(width) + float64Slack) ** 2);
}

function projectingSketcher(module: WebAssembly.Module, directions: Float32Array[], width: number): Sketcher {
  const project = createProjector(module, directions.slice(0, width), BLOCK_ROWS);
  const shift = Math.log2(UNIT);
  return (rows, out) => {
    const { products, stride } = project(rows);
    for (let row = 0; row < rows.length; row++) {
      for (let i = 0; i < width; i++) {
        out[row * width + i] = ((products[row * stride + i] as number) + UNIT / 2) >> shift;
      }
    }
  };
}

function truncatingSketcher(module: WebAssembly.Module, dimensions: number, width: number): Sketcher {
  const { at, buffer, dot, quantize } = startKernel(module, { row: dimensions * 4, sketch: width * 2 });
  const staged = new Float32Array(buffer, at.row, dimensions);
  const sketch = new Int16Array(buffer, at.sketch, width);
  return (rows, out) => {
    rows.forEach((row, index) => {
      staged.set(row);
      const scale = UNIT / Math.sqrt(dot(at.row, at.row, dimensions));
      quantize(at.row, Math.min(dimensions, width), scale, at.sketch, width);
      out.set(sketch, index * width);
    });
  };
}

export function createSketcher(module: WebAssembly.Module, { dimensions, width, basis }: SketchShape): Sketcher {
  return basis ? projectingSketcher(module, basis.directions, width) : truncatingSketcher(module, dimensions, width);
}
