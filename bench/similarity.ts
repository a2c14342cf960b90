import { availableParallelism } from "node:os";
import { findSimilarPairs, type Pairs, Vectors } from "@compactor/similarity";
import { scanWithNumpy } from "./numpy.ts";
import { syntheticVectors } from "./vectors.ts";

export interface SimilarityRow {
  work: string;
  /** Seconds, from the first `add` to the pairs. */
  measured: number;
  /** NumPy's seconds. */
  baseline: number;
  /** How many times faster than NumPy. */
  ratio: number;
  /** The least ratio that meets the target. */
  target: number;
  met: boolean;
}

const THRESHOLD = 0.9;
const CASES = [
  { dimensions: 384, isotropic: false, target: 4 },
  { dimensions: 768, isotropic: false, target: 4 },
  { dimensions: 1536, isotropic: false, target: 10 },
  { dimensions: 768, isotropic: true, target: 1 },
];

function areSamePairs({ first, second }: Pairs, expected: Uint32Array, count: number): boolean {
  const ours = Float64Array.from(first, (row, i) => row * count + second[i]).sort();
  const theirs = Float64Array.from(
    { length: expected.length / 2 },
    (_, i) => expected[2 * i] * count + expected[2 * i + 1],
  );
  return ours.length === theirs.length && theirs.sort().every((pair, i) => pair === ours[i]);
}

/** Times the scan beside NumPy's, on the same vectors and threads. Throws if their pairs differ. */
export async function benchmarkSimilarity({
  count = 100_000,
  threads = availableParallelism(),
} = {}): Promise<SimilarityRow[]> {
  const rows: SimilarityRow[] = [];
  for (const { dimensions, isotropic, target } of CASES) {
    const vectors = [...syntheticVectors({ count, dimensions, isotropic })];
    const numpy = await scanWithNumpy({ vectors, dimensions, threshold: THRESHOLD, threads });

    const started = performance.now();
    const left = new Vectors(dimensions);
    for (const vector of vectors) left.add(vector);
    const pairs = await findSimilarPairs({ left, threshold: THRESHOLD, maxPairs: 5_000_000, threads });
    const measured = (performance.now() - started) / 1000;

    const kind = isotropic ? "isotropic" : "embedding-like";
    const work = `All pairs above ${THRESHOLD} in ${count.toLocaleString("en")} × ${dimensions} ${kind} vectors`;
    if (!areSamePairs(pairs, numpy.pairs, count)) throw new Error(`${work}: the pairs differ from ${numpy.library}.`);
    const ratio = numpy.seconds / measured;
    rows.push({ work, measured, baseline: numpy.seconds, ratio, target, met: ratio >= target });
  }
  return rows;
}
