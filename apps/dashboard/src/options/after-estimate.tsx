// What passes from an estimate to the dialog that spends.
import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { Price } from "../runs/price.tsx";
import { Notice } from "../ui/notice.tsx";
import { asksClaude, type Draft, numberIn, USUAL_REQUEST_LIMIT } from "./draft.ts";
import { type TotalLimits, USUAL_TOTAL_REQUESTS } from "./total-limits.tsx";

const itemOf = (id: string): string => `compactor.limit.${id}`;

/** An estimate is a run whose limit on requests is 0, so the service cannot hold the one that was typed. */
export function rememberLimit(id: string, { isEstimate, max_llm_calls }: Draft): void {
  if (isEstimate && Number(max_llm_calls) > 0) sessionStorage.setItem(itemOf(id), max_llm_calls);
}

export const limitTypedBefore = (id: string): number | undefined => numberIn(sessionStorage.getItem(itemOf(id)) ?? "");

interface PriceNoticeProps {
  estimated?: Pick<Run, "details">;
  draft: Draft;
  /** For a sweep, whose estimate is of all its projects. */
  totals?: TotalLimits;
}

/** Repeats the price, and says so if a limit in the form lies below it. */
export function PriceNotice({ estimated, draft, totals }: PriceNoticeProps): JSX.Element | null {
  const estimate = estimated?.details.estimate;
  if (!estimate || draft.isEstimate || !asksClaude(draft)) return null;
  const requests = totals
    ? (totals.max_total_llm_calls ?? USUAL_TOTAL_REQUESTS)
    : (numberIn(draft.max_llm_calls) ?? USUAL_REQUEST_LIMIT);
  const usd = totals ? totals.max_total_cost_usd : numberIn(draft.max_cost_usd);
  const isLimited = estimate.requests > requests || (usd !== undefined && (estimate.cost_usd ?? 0) > usd);
  return (
    <Notice tone="info">
      <div>
        <Price details={estimated.details} />
        <p>That holds for the estimate's options.{isLimited && " Your limit is lower, and may cut the run short."}</p>
      </div>
    </Notice>
  );
}
