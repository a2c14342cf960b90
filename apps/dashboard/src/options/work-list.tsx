import type { ScheduleInput } from "@compactor/client";
import type { JSX } from "preact";
import { count } from "../ui/format.ts";
import { isEstimate, USUAL_REQUEST_LIMIT } from "./draft.ts";
import { type TotalLimits, USUAL_TOTAL_REQUESTS } from "./total-limits.tsx";
import { endedFactsInWords, limitsInWords, periodsInWords } from "./wording.ts";

export type Work = Pick<ScheduleInput, "input" | "merge_nodes"> & TotalLimits;

/** All that runs with these options may do, and every limit on them. */
export function WorkList({ work }: { work: Work }): JSX.Element {
  const { input = {}, merge_nodes, max_total_llm_calls = USUAL_TOTAL_REQUESTS, max_total_cost_usd } = work;
  const { tier, max_llm_calls = USUAL_REQUEST_LIMIT, max_cost_usd, max_changes, purge_after_days } = input;
  const needsClaude = tier === 2 || merge_nodes;
  const onlyEstimates = isEstimate(input) || max_total_llm_calls === 0 || max_total_cost_usd === 0;
  const lines = [
    merge_nodes && !onlyEstimates && "Nodes that Claude takes for one thing are merged.",
    `Exact copies are merged${input.fold_text ? ", even if they differ in case or spacing" : ""}.`,
    tier === 2 && !onlyEstimates && "Rewordings that Claude confirms are merged.",
    tier === 2 && !onlyEstimates && input.keep === "fullest" && "Newer edges merge into older ones that say more.",
    input.end_replaced && !onlyEstimates && "Facts that a newer one replaced are ended, if Claude says so twice.",
    input.ignore_fields &&
      `Edges merge even if they differ in ${input.ignore_fields === "all" ? "any field" : input.ignore_fields.join(", ")}.`,
    input.keep_events === false && "Copies merge even if their dates show that they may be two events.",
    periodsInWords(input),
    endedFactsInWords(input),
    purge_after_days && `Edges that merged over ${count(purge_after_days, "day")} ago are erased.`,
    typeof max_changes === "number" && `A run that plans over ${count(max_changes, "change")} changes nothing.`,
    needsClaude &&
      (onlyEstimates
        ? `Claude is asked nothing, so ${merge_nodes ? "nodes" : "rewordings"} are only estimated.`
        : `Claude gets ${limitsInWords(max_llm_calls, max_cost_usd)} for each run, and ` +
          `${limitsInWords(max_total_llm_calls, max_total_cost_usd)} for all projects.`),
  ];
  return <ul>{lines.map((line) => line && <li key={line}>{line}</li>)}</ul>;
}
