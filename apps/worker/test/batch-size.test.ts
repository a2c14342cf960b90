import { expect, test } from "vitest";
import { BatchSize } from "../src/persist/batch-size.ts";

function settledSize(msOf) {
  const size = new BatchSize(10_000);
  for (let batch = 0; batch < 40; batch++) size.took(msOf(size.next, batch));
  return size.next;
}

test.for([
  ["quick rows", (rows) => rows / 100, 10_000],
  ["rows with a slow trigger", (rows) => 30 * rows, 8],
  ["a cost that falls on every batch, and grows", (rows, batch) => rows / 100 + 50 * batch, 1000],
])("settles on a size that suits %s", ([, msOf, expected]) => {
  expect(settledSize(msOf)).toBe(expected);
});
