// What passes from an estimate to the dialog that spends.
import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { Price } from "../runs/price.tsx";
import { Notice } from "../ui/notice.tsx";
import { asksClaude, type Draft, numberIn, USUAL_REQUEST_LIMIT } from "./draft.ts";

const itemOf = (id: string): string => `compactor.limit.${id}`;

/** An estimate is a run whose limit on requests is 0, so the service cannot hold the one that was typed. */
export function rememberLimit(id: string, { isEstimate, max_llm_calls }: Draft): void {
  if (isEstimate && Number(max_llm_calls) > 0) sessionStorage.setItem(itemOf(id), max_llm_calls);
}

export const limitTypedBefore = (id: string): number | undefined => numberIn(sessionStorage.getItem(itemOf(id)) ?? "");

/** Repeats the price, and says so if a limit in the form lies below it. */
export function PriceNotice({
  estimated,
  draft,
}: {
  estimated?: Pick<Run, "details">;
  draft: Draft;
}): JSX.Element | null {
  const estimate = estimated?.details.estimate;
  if (!estimate || draft.isEstimate || !asksClaude(draft)) return null;
  const isLimited =
    estimate.requests > (numberIn(draft.max_llm_calls) ?? USUAL_REQUEST_LIMIT) ||
    (estimate.cost_usd ?? 0) > (numberIn(draft.max_cost_usd) ?? Number.POSITIVE_INFINITY);
  return (
    <Notice tone="info">
      <div>
        <Price details={estimated.details} />
        <p>That holds for the estimate's options.{isLimited && " Your limit is lower, and may cut the run short."}</p>
      </div>
    </Notice>
  );
}
