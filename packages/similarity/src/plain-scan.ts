import { cosine, dot } from "./cosine.ts";
import { PairList, type Pairs, TooManyPairs } from "./pairs.ts";
import type { ScanRequest } from "./request.ts";
import { type Rows, rowAt } from "./rows.ts";

function measure(rows: Rows): { row: Float32Array; squaredLength: number }[] {
  const measured = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rowAt(rows, index);
    measured.push({ row, squaredLength: dot(row, row) });
  }
  return measured;
}

/** Compares every pair in full, on the calling thread. */
export function plainScan({ left, right, threshold, maxPairs }: ScanRequest): Pairs {
  const firsts = measure(left);
  const seconds = right ? measure(right) : firsts;
  const found = new PairList();
  firsts.forEach((a, first) => {
    for (let second = right ? 0 : first + 1; second < seconds.length; second++) {
      const b = seconds[second] as typeof a;
      const similarity = cosine(dot(a.row, b.row), a.squaredLength, b.squaredLength);
      if (similarity > threshold) found.add(first, second, similarity);
    }
    if (found.length > maxPairs) throw new TooManyPairs(maxPairs);
  });
  return found.take();
}
