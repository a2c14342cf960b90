export interface VectorRecipe {
  count: number;
  dimensions: number;
  seed?: number;
  /** Noise of equal variance in every direction and no shared direction: nothing for a projection to find. */
  isotropic?: boolean;
  /** The typical cosine of two unrelated vectors. */
  medianCosine?: number;
  /** The share of vectors that are near-copies of an earlier one, at a cosine from about 0.85 to 1. */
  copies?: number;
}

/** Uniform numbers in [0, 1), from a Weyl sequence through an integer hash. */
export function seededRandom(seed: number): () => number {
  let state = scramble(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Adds Gaussian noise with the given deviations, times `weight`, by Marsaglia's polar method. */
function addNoise(row: Float32Array, deviations: Float64Array, weight: number, random: () => number): void {
  for (let i = 0; i < row.length; ) {
    const x = 2 * random() - 1;
    const y = 2 * random() - 1;
    const square = x * x + y * y;
    if (square >= 1 || square === 0) continue;
    const scale = weight * Math.sqrt((-2 * Math.log(square)) / square);
    row[i] += x * scale * deviations[i++];
    if (i < row.length) row[i] += y * scale * deviations[i++];
  }
}

function normalise<Row extends Float32Array | Float64Array>(row: Row): Row {
  let sum = 0;
  for (let i = 0; i < row.length; i++) sum += row[i] * row[i];
  const scale = 1 / Math.sqrt(sum);
  for (let i = 0; i < row.length; i++) row[i] *= scale;
  return row;
}

/** A fixed rotation, so that no coordinate is special, as in real embeddings. */
function rotate(row: Float32Array): Float32Array {
  for (let gap = 1; gap < row.length; gap *= 2) {
    for (let i = 0; i + gap < row.length; i++) {
      if (i & gap) continue;
      const sum = (row[i] + row[i + gap]) * Math.SQRT1_2;
      row[i + gap] = (row[i] - row[i + gap]) * Math.SQRT1_2;
      row[i] = sum;
    }
  }
  return row;
}

/**
 * Embedding-like unit vectors: a shared direction plus noise whose i-th variance is 1/(i + 8), rotated, with planted
 * near-copies. Each depends only on the seed and its own number, so any count streams in constant memory.
 */
export function* syntheticVectors(recipe: VectorRecipe): Generator<Float32Array> {
  const { count, dimensions, seed = 1, isotropic = false, medianCosine = isotropic ? 0 : 0.3, copies = 0.1 } = recipe;
  const even = normalise(new Float64Array(dimensions).fill(1));
  const deviations = isotropic ? even : normalise(even.map((_, i) => 1 / Math.sqrt(i + 8)));
  const direction = new Float32Array(dimensions);
  addNoise(direction, even, 1, seededRandom(seed));
  const shared = normalise(direction).map((value) => value * Math.sqrt(medianCosine));

  function unrotated(index: number): Float32Array {
    const random = seededRandom(scramble(seed) + index + 1);
    const isCopy = index > 0 && random() < copies;
    const row = isCopy ? unrotated(Math.floor(random() * index)) : shared.slice();
    addNoise(row, deviations, isCopy ? 0.6 * random() : Math.sqrt(1 - medianCosine), random);
    return normalise(row);
  }

  for (let index = 0; index < count; index++) yield rotate(unrotated(index));
}
