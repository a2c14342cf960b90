import { count, dollars } from "../ui/format.ts";
import { type Options, USUAL_STALE_DAYS } from "./draft.ts";

/** What a run with these options does to facts that have ended. The page does not know which store is in use. */
export function endedFactsInWords({ stale_after_days: days, keep_history }: Options): string {
  if (days === null || (days === undefined && keep_history)) return "No fact is erased for having ended.";
  const erased = `Facts that ended over ${count(days ?? USUAL_STALE_DAYS, "day")} ago are erased`;
  return days === undefined && keep_history === undefined ? `${erased}, except in a Graphiti graph.` : `${erased}.`;
}

export function periodsInWords({ stale_after_days: days, keep_history }: Options): string {
  if (keep_history) return "Copies that end at different times stay apart.";
  const merged = "A copy that has ended can merge into a later one";
  return keep_history === undefined && typeof days !== "number"
    ? `${merged}, except in a Graphiti graph.`
    : `${merged}.`;
}

/** Such as "at most 5 requests and $2.00". */
export const limitsInWords = (requests: number, usd?: number): string =>
  `at most ${count(requests, "request")}${usd === undefined ? "" : ` and ${dollars(usd)}`}`;
