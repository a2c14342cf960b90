import { roundUp } from "./kernel.ts";
import { principalDirections, stretchOf } from "./principal-directions.ts";
import { countComparisons, type Sides } from "./request.ts";
import { BLOCK_ROWS, type Rows, rowAt } from "./rows.ts";
import { Sieve, type SieveShape } from "./sieve.ts";
import { createSketcher, type SketchShape, squaredRadius } from "./sketch.ts";

/**
 * How wide the sketches are, and how they are compared. Every plan finds the same pairs; plans differ only in speed.
 */
export type Plan = SketchShape & SieveShape;

type CostedPlan = Plan & { cost: number };

interface Trial {
  module: WebAssembly.Module;
  threshold: number;
  samples: [Float32Array[], Float32Array[]];
  rowsPerComparison: number;
}

/** Below this, comparing at full width takes less time than planning. */
const COMPARISONS_WORTH_A_PLAN = 2_000_000;
/** From this many comparisons on, a larger sample pays: its directions are truer, so a shorter head suffices. */
const COMPARISONS_WORTH_A_LARGE_SAMPLE = 1_000_000_000;
const MAX_DIRECTIONS = 128;
/** If projecting could lengthen a vector by more than this factor, the kernel's sums could overflow int32. */
const MAX_STRETCH = 1.1;

/** Rough costs in processor cycles. */
const cycles = {
  multiply: (numbers: number): number => numbers / 12,
  refine: (width: number): number => 18 + width / 6,
  check: (dimensions: number): number => 200 + 8 * dimensions,
};

/**
 * Samples one block of rows. Steps of the golden ratio spread evenly over any order, and each `draw` takes other rows.
 */
function sample(rows: Rows, draw: number): Float32Array[] {
  return Array.from({ length: BLOCK_ROWS }, (_, i) =>
    rowAt(rows, Math.floor((((draw * BLOCK_ROWS + i) * 0.6180339887498949) % 1) * rows.length)),
  );
}

function widthsUpTo(limit: number): number[] {
  const widths = [];
  for (let width = 8; width < limit; width = roundUp(width * 1.125, 8)) widths.push(width);
  return [...widths, limit];
}

function narrow(sketches: Int16Array, width: number): Int16Array {
  const stride = sketches.length / BLOCK_ROWS;
  const heads = new Int16Array(BLOCK_ROWS * width);
  for (let row = 0; row < BLOCK_ROWS; row++)
    heads.set(sketches.subarray(row * stride, row * stride + width), row * width);
  return heads;
}

/** Yields ever wider sketches, each with the share of the sample's pairs that it lets through. */
function* tryWidths({ module, threshold, samples }: Trial, widest: SketchShape): Generator<[SieveShape, number]> {
  const sketch = createSketcher(module, widest);
  const [rows, columns] = samples.map((vectors) => {
    const sketches = new Int16Array(vectors.length * widest.width);
    sketch(vectors, sketches);
    return sketches;
  }) as [Int16Array, Int16Array];
  const sieve = new Sieve(module, widest.width);
  let share = 1;
  for (const width of widthsUpTo(widest.width)) {
    const shape = { width, head: width, squaredRadius: squaredRadius({ ...widest, width }, threshold) };
    const passed = sieve.sift(narrow(rows, width), narrow(columns, width), shape).length;
    // A sample in which no pair passes does not prove that none will, so the share only shrinks.
    share = passed > 0 ? passed / BLOCK_ROWS ** 2 : share / 8;
    yield [shape, share];
  }
}

/** Returns the head and width with the lowest cost for each comparison, or `best` if that costs less. */
function improve(best: CostedPlan, trial: Trial, widest: SketchShape): CostedPlan {
  const { dimensions, basis } = widest;
  const heads: [head: number, share: number][] = [];
  for (const [shape, share] of tryWidths(trial, widest)) {
    const { width } = shape;
    heads.push([width, share]);
    const projecting = basis ? cycles.multiply(dimensions * roundUp(width, 16)) * trial.rowsPerComparison : 0;
    let floor = Number.POSITIVE_INFINITY;
    for (const [head, headShare] of heads) {
      const sifting = projecting + cycles.multiply(head) + headShare * cycles.refine(width);
      const cost = sifting + share * cycles.check(dimensions);
      if (cost < best.cost) best = { ...widest, ...shape, head, cost };
      floor = Math.min(floor, sifting);
    }
    const noWiderSketchCanWin = Math.min(floor, cycles.multiply(width)) > 0.99 * best.cost;
    if (noWiderSketchCanWin) break;
  }
  return best;
}

/**
 * Chooses the fastest plan by trying plans on a sample. Embeddings vary most in a few principal directions, and are
 * projected onto those. Vectors that vary alike in all directions are sketched by their own coordinates.
 */
export function planScan(module: WebAssembly.Module, sides: Sides, threshold: number): Plan {
  const { left, right } = sides;
  const { dimensions } = left;
  const whole = { dimensions, width: roundUp(dimensions, 8) };
  const unplanned = { ...whole, head: whole.width, squaredRadius: squaredRadius(whole, threshold) };
  const comparisons = countComparisons(sides);
  if (comparisons < COMPARISONS_WORTH_A_PLAN) return unplanned;
  const trial: Trial = {
    module,
    threshold,
    samples: [sample(left, 0), sample(right ?? left, 1)],
    rowsPerComparison: (left.length + (right?.length ?? 0)) / comparisons,
  };
  const width = Math.min(whole.width, MAX_DIRECTIONS);
  const draws = comparisons < COMPARISONS_WORTH_A_LARGE_SAMPLE ? [2, 3] : [2, 3, 4, 5];
  const drawn = draws.flatMap((draw) => sample(draw % 2 ? (right ?? left) : left, draw));
  const directions = principalDirections(module, drawn, width);
  const stretch = stretchOf(module, directions);
  const shapes = stretch < MAX_STRETCH ? [{ dimensions, width, basis: { directions, stretch } }, whole] : [whole];
  return shapes.reduce<CostedPlan>((best, shape) => improve(best, trial, shape), {
    ...unplanned,
    cost: Number.POSITIVE_INFINITY,
  });
}
