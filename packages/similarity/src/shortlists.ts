// The kernel's part of a search for nearest rows: it compares the sketches of all queries and rows, tile by tile.
import { roundUp, startKernel } from "./kernel.ts";
import { principalDirections } from "./principal-directions.ts";
import type { NearestRequest } from "./request.ts";
import { BLOCK_ROWS } from "./rows.ts";
import { createSketcher, type SketchShape } from "./sketch.ts";

const QUERIES_PER_TILE = 64;
const SAMPLE_ROWS = 2048;

/** The rows with the highest scores so far, highest first. */
class Shortlist {
  readonly rows: number[] = [];
  private readonly scores: number[] = [];
  /** A row must score above this to get in. It starts below every score that the kernel gives. */
  private lowest = -(2 ** 30);

  constructor(private readonly length: number) {}

  consider(scores: Int32Array, firstRow: number): void {
    let { lowest } = this;
    for (let at = 0; at < scores.length; at++) {
      if ((scores[at] as number) > lowest) lowest = this.add(firstRow + at, scores[at] as number);
    }
  }

  private add(row: number, score: number): number {
    const { rows, scores, length } = this;
    let place = Math.min(scores.length, length - 1);
    for (; place > 0 && (scores[place - 1] as number) < score; place--) {
      scores[place] = scores[place - 1] as number;
      rows[place] = rows[place - 1] as number;
    }
    scores[place] = score;
    rows[place] = row;
    if (scores.length === length) this.lowest = scores[length - 1] as number;
    return this.lowest;
  }
}

function shapeOf(module: WebAssembly.Module, rows: Float32Array[], directions: number | undefined): SketchShape {
  const dimensions = (rows[0] as Float32Array).length;
  if (!directions) return { dimensions, width: roundUp(dimensions, 8) };
  const step = Math.ceil(rows.length / SAMPLE_ROWS);
  const sample = rows.filter((_, row) => row % step === 0);
  const basis = { directions: principalDirections(module, sample, directions), stretch: 1 };
  return { dimensions, width: directions, basis };
}

/**
 * Yields, for a few queries at a time and in their order, the `length` rows whose sketches lie nearest. A sketch is the
 * whole vector, or its projection onto as many principal `directions`.
 */
export function* shortlistsFor(
  module: WebAssembly.Module,
  { rows, queries }: NearestRequest,
  { length, directions }: { length: number; directions?: number },
): Iterable<[query: Float32Array, rows: number[]][]> {
  const shape = shapeOf(module, rows, directions);
  const { width } = shape;
  const columns = roundUp(rows.length, BLOCK_ROWS);
  const { at, buffer, pack, writeBiases, multiply } = startKernel(module, {
    sketches: BLOCK_ROWS * width * 2,
    panels: columns * width * 2,
    biases: columns * 4,
    scores: QUERIES_PER_TILE * BLOCK_ROWS * 4,
  });
  const sketch = createSketcher(module, shape);
  const sketches = new Int16Array(buffer, at.sketches, BLOCK_ROWS * width);
  const scores = new Int32Array(buffer, at.scores, QUERIES_PER_TILE * BLOCK_ROWS);
  for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
    const block = rows.slice(first, first + BLOCK_ROWS);
    sketch(block, sketches);
    pack(at.sketches, block.length, width, width, at.panels + first * width * 2);
    // With the bias −|row|²/2, a higher score means a shorter distance.
    writeBiases(at.sketches, block.length, width, width, at.biases + first * 4);
  }

  for (let start = 0; start < queries.length; start += QUERIES_PER_TILE) {
    const tile = queries
      .slice(start, start + QUERIES_PER_TILE)
      .map((query) => ({ ...query, list: new Shortlist(length) }));
    sketch(
      tile.map(({ vector }) => vector),
      sketches,
    );
    const end = Math.max(...tile.map(({ among }) => among));
    for (let first = 0; first < end; first += BLOCK_ROWS) {
      multiply(
        at.sketches,
        tile.length,
        width,
        at.panels + first * width * 2,
        at.biases + first * 4,
        BLOCK_ROWS,
        at.scores,
      );
      tile.forEach(({ among, list }, place) => {
        const from = place * BLOCK_ROWS;
        if (among > first) list.consider(scores.subarray(from, from + Math.min(among - first, BLOCK_ROWS)), first);
      });
    }
    yield tile.map(({ vector, list }) => [vector, list.rows]);
  }
}
