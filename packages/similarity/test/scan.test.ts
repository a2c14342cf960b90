import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom, syntheticVectors } from "../../../bench/vectors.ts";
import { boundedScan } from "../src/bounded-scan.ts";
import { findSimilarPairs, TooManyPairs, Vectors } from "../src/index.ts";
import { plainScan } from "../src/plain-scan.ts";

const maxPairs = 5_000_000;

function vectorsOf(rows, dimensions = rows[0].length) {
  const vectors = new Vectors(dimensions);
  for (const row of rows) vectors.add(Float32Array.from(row));
  return vectors;
}

/** One sortable number for each pair and the bits of its similarity. */
function keysOf({ first, second, similarity }) {
  const bits = new Uint32Array(similarity.buffer);
  const keys = new BigUint64Array(first.length);
  const halves = new Uint32Array(keys.buffer);
  for (let i = 0; i < first.length; i++) {
    halves[2 * i] = bits[i];
    halves[2 * i + 1] = first[i] * 65_536 + second[i];
  }
  return Buffer.from(keys.sort().buffer);
}

async function expectSameAsPlain(request) {
  const expected = plainScan({ maxPairs, ...request });
  const found = await boundedScan({ maxPairs, ...request });
  expect(found.first.length).toBe(expected.first.length);
  expect(keysOf(found).equals(keysOf(expected))).toBe(true);
  return found.first.length;
}

function dot(a, b) {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

/** The unit vector at the given cosine from `row`, leaning toward `other`. */
function atCosine(row, other, cosine) {
  const overlap = dot(row, other);
  const across = other.map((value, i) => value - overlap * row[i]);
  const scale = Math.sqrt((1 - cosine ** 2) / dot(across, across));
  return row.map((value, i) => cosine * value + scale * across[i]);
}

function rowsAtThreshold(recipe, threshold) {
  const rows = [...syntheticVectors({ ...recipe, copies: 0 })];
  return rows.map((row, i) => (i % 2 ? atCosine(rows[i - 1], row, threshold) : row));
}

const kinds = {
  "embedding-like": (recipe) => [...syntheticVectors(recipe)],
  isotropic: (recipe) => [...syntheticVectors({ ...recipe, isotropic: true })],
  "tightly clustered": (recipe, threshold) => [...syntheticVectors({ ...recipe, medianCosine: 2 * threshold - 1 })],
  borderline: rowsAtThreshold,
  "huge and tiny": (recipe) =>
    [...syntheticVectors(recipe)].map((row, i) => row.map((value) => value * [1e30, 1e-30, 1, 3e38, 1e-42][i % 5])),
};

describe.each(Object.entries(kinds))("on %s vectors", (_, makeRows) => {
  const scans = (count, dimensions) =>
    fc.record({
      count,
      dimensions,
      seed: fc.nat(),
      threshold: fc.constantFrom(0.5, 0.75, 0.9, 0.99, 0.999999),
      leftShare: fc.constantFrom(1, 1, 0.5, 0.45),
      threads: fc.integer({ min: 1, max: 3 }),
    });

  async function compare({ threshold, leftShare, threads, ...recipe }) {
    const rows = makeRows(recipe, threshold);
    const random = seededRandom(recipe.seed);
    const sides = [[], []];
    for (const row of rows) sides[random() < leftShare ? 0 : 1].push(row);
    const [left, right] = sides.map((side) => vectorsOf(side, recipe.dimensions));
    await expectSameAsPlain({ left, right: leftShare < 1 ? right : undefined, threshold, threads });
  }

  const numRuns = 3;

  test("a small bounded scan finds what the plain scan finds", async () => {
    const sizes = scans(fc.integer({ min: 20, max: 700 }), fc.integer({ min: 1, max: 70 }));
    await fc.assert(fc.asyncProperty(sizes, compare), { seed: 7, numRuns, endOnFailure: true });
  });

  test("a planned scan finds what the plain scan finds", async () => {
    const sizes = scans(fc.integer({ min: 2_900, max: 3_100 }), fc.integer({ min: 30, max: 70 }));
    await fc.assert(fc.asyncProperty(sizes, compare), { seed: 11, numRuns, endOnFailure: true, unbiased: true });
  });
});

test("rounding loses no borderline pair when the projection keeps the whole distance", async () => {
  // Few directions in many dimensions: projecting wins, and leaves the bound no slack.
  const directions = [...syntheticVectors({ count: 8, dimensions: 131, isotropic: true, copies: 0 })];
  const random = seededRandom(3);
  const mix = () => {
    const weights = directions.map(() => random() - 0.5);
    const row = directions[0].map((_, i) => directions.reduce((sum, axis, j) => sum + weights[j] * axis[i], 0));
    const length = Math.sqrt(dot(row, row));
    return row.map((value) => value / length);
  };
  const rows = Array.from({ length: 1_501 }, mix).flatMap((row) => [row, atCosine(row, mix(), 0.99)]);
  expect(await expectSameAsPlain({ left: vectorsOf(rows), threshold: 0.99 })).toBeGreaterThan(600);
});

test.each([1, 2, 8_195])("vectors of %i dimensions are scanned exactly", async (dimensions) => {
  const left = vectorsOf([...syntheticVectors({ count: 101, dimensions, copies: 0.5 })]);
  expect(await expectSameAsPlain({ left, threshold: 0.9 })).toBeGreaterThan(10);
});

describe.each([
  ["plain", async (request) => plainScan(request)],
  ["bounded", boundedScan],
])("the %s scan", (_, scan) => {
  const left = vectorsOf([
    [1, 0, 0, 0],
    [1, 1, 1, 1],
  ]);

  test("leaves out a pair exactly at the threshold, and takes it just below", async () => {
    expect((await scan({ left, threshold: 0.5, maxPairs })).first).toHaveLength(0);
    const right = vectorsOf([[3, 4, 0, 0]]);
    expect((await scan({ left, right, threshold: 0.7, maxPairs })).first).toHaveLength(0);
    expect(await scan({ left, right, threshold: 0.7 - 2 ** -53, maxPairs })).toEqual({
      first: Uint32Array.of(1),
      second: Uint32Array.of(0),
      similarity: Float32Array.of(0.7),
    });
  });

  test("allows exactly maxPairs pairs and no more", async () => {
    const same = vectorsOf(Array(600).fill([1, 2, 3]));
    expect((await scan({ left: same, threshold: 0.9, maxPairs: 179_700 })).first).toHaveLength(179_700);
    await expect(scan({ left: same, threshold: 0.9, maxPairs: 179_699 })).rejects.toThrow(TooManyPairs);
  });

  test("pairs each row with itself when one set is both sides", async () => {
    expect((await scan({ left, right: left, threshold: 0.9, maxPairs })).second).toEqual(Uint32Array.of(0, 1));
  });
});

describe("findSimilarPairs", () => {
  /** Trillions of multiplications: a test passes only by stopping early. */
  function endlessScan(rows) {
    const left = new Vectors(rows[0].length);
    for (let i = 0; i < 400_000; i++) left.add(rows[i % rows.length]);
    return { left, threshold: 0.9 };
  }

  test("finds every pair among copies of one vector", async () => {
    const left = vectorsOf(Array(2_100).fill(Array(33).fill(0.3)));
    const { first, second } = await findSimilarPairs({ left, threshold: 0.999999, maxPairs });
    expect(first).toHaveLength((2_100 * 2_099) / 2);
    expect(first.every((row, i) => row < second[i])).toBe(true);
  });

  test("gives up early past maxPairs", async () => {
    await expect(findSimilarPairs({ ...endlessScan([Float32Array.of(1, 2)]), maxPairs: 1_000 })).rejects.toThrow(
      "More than 1000 pairs",
    );
  });

  test("reports progress while it runs, and stops with the signal's reason", async () => {
    const request = endlessScan([...syntheticVectors({ count: 50_000, dimensions: 32, isotropic: true, copies: 0 })]);
    const stopper = new AbortController();
    const onProgress = (fraction) => fraction > 0 && fraction < 1 && stopper.abort(new Error("cancelled"));
    await expect(
      findSimilarPairs({ ...request, maxPairs: Number.POSITIVE_INFINITY, signal: stopper.signal, onProgress }),
    ).rejects.toThrow("cancelled");
  });

  test("lets the event loop turn during many tiny scans", async () => {
    let turned = false;
    setImmediate(() => {
      turned = true;
    });
    const left = vectorsOf([[1], [2]]);
    for (let i = 0; i < 20_000; i++) await findSimilarPairs({ left, threshold: 0.9, maxPairs });
    expect(turned).toBe(true);
  });

  test("finds nothing when a side is empty", async () => {
    const [left, right] = [vectorsOf([[1], [2]]), new Vectors(1)];
    expect((await findSimilarPairs({ left, right, threshold: 0.9, maxPairs })).first).toHaveLength(0);
    expect((await findSimilarPairs({ left: right, threshold: 0.9, maxPairs })).first).toHaveLength(0);
  });

  test.each([
    [{ threshold: 1 }, "from 0.5 to below 1"],
    [{ threshold: Number.NaN }, "from 0.5 to below 1"],
    [{ threads: 0 }, "threads must be"],
    [{ maxPairs: -1 }, "maxPairs must be"],
    [{ right: new Vectors(3) }, "2 and 3 dimensions"],
  ])("names what is wrong with %o", async (fault, message) => {
    await expect(findSimilarPairs({ left: new Vectors(2), threshold: 0.9, maxPairs, ...fault })).rejects.toThrow(
      message,
    );
  });
});

test("finds nothing of a released set in the room that it left", async () => {
  const rows = kinds["embedding-like"]({ count: 600, dimensions: 24, seed: 1 });
  const expected = plainScan({ left: vectorsOf(rows), threshold: 0.9, maxPairs });
  const earlier = vectorsOf(Array(1_024).fill(rows[0]));
  const room = earlier.blocks[1];
  earlier.release();
  const left = vectorsOf(rows);
  expect(left.blocks[1]).toBe(room);
  expect(keysOf(await boundedScan({ left, threshold: 0.9, maxPairs })).equals(keysOf(expected))).toBe(true);
});
