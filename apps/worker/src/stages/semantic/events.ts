// The copies that tier 1 kept because they may be several events. Claude judges them, with or without vectors.
import { type Run, readEventSeries } from "@compactor/ledger";
import type { Ports } from "../ports.ts";
import type { Findings } from "./findings.ts";

/** Two copies that are one event lie close in time, and pairing all with all would cost the square of their number. */
const NEAREST = 5;

/** Pairs each copy with its nearest in time. Returns the ids of all but the newest copy of each sentence. */
export async function addEventPairs({ ledger }: Ports<"ledger">, run: Run, findings: Findings): Promise<string[]> {
  const series = await ledger.readLong((tx) => readEventSeries(tx, run.number));
  for (const { ids, times } of series) {
    const ranges = ids.map((_, place) => nearestTo(place, times));
    ranges.forEach(({ first, last }, place) => {
      for (let other = first; other <= last; other++) {
        const isAdded = other < place && Number(ranges[other]?.last) >= place;
        if (other !== place && !isAdded) findings.add(String(ids[place]), String(ids[other]), Number.NaN);
      }
    });
  }
  return series.flatMap(({ newest, ids }) => ids.filter((id) => id !== newest));
}

/** The places of the nearest times on either side. `times` is in order. */
function nearestTo(place: number, times: number[]): { first: number; last: number } {
  const gapTo = (other: number): number => Math.abs((times[other] ?? Infinity) - Number(times[place]));
  let first = place;
  let last = place;
  while (last - first < Math.min(NEAREST, times.length - 1)) {
    if (gapTo(first - 1) <= gapTo(last + 1)) first--;
    else last++;
  }
  return { first, last };
}
