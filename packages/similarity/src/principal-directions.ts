import { dot } from "./cosine.ts";
import { UNIT } from "./kernel.ts";
import { createProjector } from "./projector.ts";

type Matrix = Float32Array[];

const ROUNDS = 3;

function lengthOf(row: Float32Array): number {
  return Math.sqrt(dot(row, row));
}

function addScaled(target: Float32Array, row: Float32Array, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] as number) + scale * (row[i] as number);
}

function centredUnitRows(sample: Matrix, dimensions: number): Matrix {
  const mean = new Float32Array(dimensions);
  const rows = sample.map((row) => {
    const unit = new Float32Array(dimensions);
    addScaled(unit, row, 1 / lengthOf(row));
    addScaled(mean, unit, 1 / sample.length);
    return unit;
  });
  for (const row of rows) addScaled(row, mean, -1);
  return rows;
}

function transpose(rows: Matrix, dimensions: number): Matrix {
  return Array.from({ length: dimensions }, (_, i) => {
    const column = new Float32Array(rows.length);
    for (let j = 0; j < rows.length; j++) column[j] = (rows[j] as Float32Array)[i] as number;
    return column;
  });
}

/** Multiplies vectors by the matrix, roughly, and each up to a scale of its own. */
function multiplierFor(module: WebAssembly.Module, matrix: Matrix, count: number): (vectors: Matrix) => Matrix {
  const project = createProjector(module, matrix, count);
  const lengths = matrix.map((row) => lengthOf(row) / UNIT ** 2);
  return (vectors) => {
    const { products, stride } = project(vectors);
    return vectors.map((_, index) => {
      const result = new Float32Array(lengths.length);
      for (let i = 0; i < result.length; i++) {
        result[i] = (products[index * stride + i] as number) * (lengths[i] as number);
      }
      return result;
    });
  };
}

/** Gram-Schmidt, in place. A vector that adds no new direction becomes zero. */
function orthonormalise(vectors: Matrix): Matrix {
  vectors.forEach((vector, index) => {
    const before = lengthOf(vector);
    for (const earlier of vectors.slice(0, index)) addScaled(vector, earlier, -dot(vector, earlier));
    const after = lengthOf(vector);
    const scale = after > before * 1e-3 ? 1 / after : 0;
    for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] as number) * scale;
  });
  return vectors;
}

/** The directions in which the sample varies most, by subspace iteration. Only speed depends on their quality. */
export function principalDirections(module: WebAssembly.Module, sample: Matrix, count: number): Matrix {
  const dimensions = (sample[0] as Float32Array).length;
  const rows = centredUnitRows(sample, dimensions);
  const timesRows = multiplierFor(module, rows, count);
  const timesColumns = multiplierFor(module, transpose(rows, dimensions), count);
  let directions = rows.slice(0, count);
  for (let round = 0; round < ROUNDS; round++) directions = orthonormalise(timesColumns(timesRows(directions)));
  return directions;
}

/** The most that projecting onto the rounded directions can lengthen a vector, by Gershgorin's circle theorem. */
export function stretchOf(module: WebAssembly.Module, directions: Matrix): number {
  const { products, stride } = createProjector(module, directions, directions.length)(directions);
  const rowSums = directions.map((_, index) =>
    products.subarray(index * stride, (index + 1) * stride).reduce((sum, product) => sum + Math.abs(product), 0),
  );
  return Math.sqrt(Math.max(...rowSums)) / UNIT;
}
