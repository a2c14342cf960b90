import { setImmediate } from "node:timers/promises";
import { dot } from "./cosine.ts";
import { loadKernel } from "./load-kernel.ts";
import type { NearestRequest } from "./request.ts";
import { shortlistsFor } from "./shortlists.ts";

export interface Neighbour {
  row: number;
  similarity: number;
}

/** Up to this many multiplications, starting the kernel would take longer than the search. */
const PLAIN_WORK = 4_000_000;
const EXACT_WORK = 20_000_000_000;
/** The principal directions by which a larger search draws up its shortlists, and the length of those. */
const SKETCH_WIDTH = 64;
const SHORTLIST_PER_NEIGHBOUR = 8;

/** Undefined for a zero or non-finite vector. */
export function unitCopyOf(vector: Float32Array): Float32Array | undefined {
  const length = Math.sqrt(dot(vector, vector));
  if (length === 0 || !Number.isFinite(length)) return undefined;
  const unit = new Float32Array(vector.length);
  for (let i = 0; i < unit.length; i++) unit[i] = (vector[i] as number) / length;
  return unit;
}

/**
 * The rows most similar to each query, most similar first. With no threshold no bound can rule a row out, so a search past
 * `exactWork` is approximate: it ranks by full vectors only the rows that lie nearest in a few principal directions.
 */
export async function findNearest(request: NearestRequest): Promise<Neighbour[][]> {
  const { rows, queries, count, exactWork = EXACT_WORK } = request;
  const dimensions = rows[0]?.length ?? 0;
  const work = queries.reduce((sum, { among }) => sum + among * dimensions, 0);
  const best = (query: Float32Array, places: number[]): Neighbour[] =>
    places
      .map((row) => ({ row, similarity: dot(query, rows[row] as Float32Array) }))
      .sort((a, b) => b.similarity - a.similarity || b.row - a.row)
      .slice(0, count);

  if (work <= Math.min(PLAIN_WORK, exactWork)) {
    // Many small searches in a row would otherwise never let timers, and so heartbeats, run.
    await setImmediate();
    return queries.map(({ vector, among }) => best(vector, [...Array(among).keys()]));
  }
  const isExact = work <= exactWork || dimensions <= SKETCH_WIDTH || rows.length <= SKETCH_WIDTH;
  // The kernel rounds, so even at full width a few spare places keep near ties.
  const shape = isExact ? { length: 2 * count } : { length: SHORTLIST_PER_NEIGHBOUR * count, directions: SKETCH_WIDTH };
  const nearest: Neighbour[][] = [];
  for (const tile of shortlistsFor(await loadKernel(), request, shape)) {
    for (const [vector, places] of tile) nearest.push(best(vector, places));
    await setImmediate();
    request.signal?.throwIfAborted();
  }
  return nearest;
}
