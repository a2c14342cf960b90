import { expect, test } from "vitest";
import { syntheticVectors } from "../../../bench/vectors.ts";
import { dot } from "../src/cosine.ts";
import { findNearest, unitCopyOf } from "../src/index.ts";

/** Each row looks among those before it, as an edge looks among older ones. */
function requestFor(count, dimensions) {
  const rows = Array.from(syntheticVectors({ count, dimensions }), (row) => unitCopyOf(Float32Array.from(row)));
  return { rows, queries: rows.map((vector, among) => ({ vector, among })), count: 5 };
}

const plainly = ({ rows, queries }) =>
  queries.map(({ vector, among }) =>
    rows
      .slice(0, among)
      .map((other, row) => ({ row, similarity: dot(vector, other) }))
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, 5),
  );

test.for([
  [30, 384],
  [601, 101],
  [1100, 16],
])("finds exactly the nearest among %i earlier rows of %i numbers", async ([count, dimensions]) => {
  const request = requestFor(count, dimensions);
  expect(await findNearest(request)).toEqual(plainly(request));
});

test("past its limit of work finds nearly all, and never a row that a query may not see", async () => {
  const request = requestFor(1200, 128);
  const found = await findNearest({ ...request, exactWork: 0 });
  const wanted = plainly(request).flatMap((nearest, query) => nearest.map(({ row }) => ({ query, row })));
  const missed = wanted.filter(({ query, row }) => !found[query].some((neighbour) => neighbour.row === row));
  expect(missed.length / wanted.length).toBeLessThan(0.05);
  expect(found.filter((nearest, query) => nearest.some(({ row }) => row >= query))).toEqual([]);
});

test("has no unit copy of a vector that points nowhere", () => {
  expect(
    [
      [0, 0],
      [1, Number.NaN],
      [0, 2],
    ].map((row) => unitCopyOf(Float32Array.from(row))),
  ).toEqual([undefined, undefined, Float32Array.of(0, 1)]);
});
