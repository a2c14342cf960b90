import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { count, dollars } from "../ui/format.ts";

const roughly = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

/** What an estimate says that the work would cost. */
export function Price({ details: { estimate, model } }: Pick<Run, "details">): JSX.Element | null {
  if (!estimate) return null;
  if (estimate.pairs === 0) return <p>A full run would have nothing to ask Claude.</p>;
  return (
    <p>
      A full run would send Claude up to <strong>{count(estimate.pairs, "pair")}</strong> in{" "}
      <strong>{count(estimate.requests, "request")}</strong>: about {roughly.format(estimate.input_tokens)} tokens in
      and {roughly.format(estimate.output_tokens)} out, thinking included.{" "}
      {typeof estimate.cost_usd === "number" ? (
        <>
          That is about <strong>{dollars(estimate.cost_usd)}</strong>
          {model && ` with ${model}`}.
        </>
      ) : (
        `The price of ${model ?? "the model"} is not known: set LLM_PRICE.`
      )}
    </p>
  );
}
