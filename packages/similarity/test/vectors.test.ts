import { expect, test } from "vitest";
import { Vectors } from "../src/index.ts";
import { rowAt } from "../src/rows.ts";

test("keeps a copy of every row as it grows", () => {
  const vectors = new Vectors(3);
  const reused = new Float32Array(3);
  const numbers = Array.from({ length: 1_300 }, (_, i) => i + 1);
  for (const number of numbers) vectors.add(reused.fill(number));
  expect(vectors.length).toBe(1_300);
  expect(numbers.map((_, i) => [...rowAt(vectors, i)])).toEqual(numbers.map((number) => [number, number, number]));
});

test("is empty once released, and can be filled again", () => {
  const vectors = new Vectors(1);
  for (let i = 1; i <= 1_300; i++) vectors.add(Float32Array.of(i));
  vectors.release();
  vectors.add(Float32Array.of(-7));
  expect([vectors.length, vectors.blocks.length, ...rowAt(vectors, 0)]).toEqual([1, 1, -7]);
});

test.each([
  [0, -0],
  [1, Number.NaN],
  [1, Number.NEGATIVE_INFINITY],
])("stores nothing for [%d, %d], which has no direction", (x, y) => {
  const vectors = new Vectors(2);
  expect(vectors.add(Float32Array.of(x, y))).toBe(false);
  expect(vectors.length).toBe(0);
});

test("takes the largest and the smallest float32", () => {
  const vectors = new Vectors(2);
  expect([vectors.add(Float32Array.of(3e38, 3e38)), vectors.add(Float32Array.of(0, 1e-45))]).toEqual([true, true]);
});

test("refuses a row of another length", () => {
  expect(() => new Vectors(2).add(Float32Array.of(1))).toThrow("Expected a vector of 2 numbers, but got 1.");
});
