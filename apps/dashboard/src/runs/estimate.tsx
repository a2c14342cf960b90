import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { USUAL_REQUEST_LIMIT } from "../options/draft.ts";
import { DryRunButton } from "../projects/dry-run-dialog.tsx";
import { count, dollars, number } from "../ui/format.ts";

type Bins = NonNullable<Run["details"]["similarity_histogram"]>;

/** Above this many bars, their labels would run into each other. */
const MOST_LABELS = 10;

const short = new Intl.NumberFormat("en", { notation: "compact" });
const roughly = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function Estimate({ run: { kind, input, details } }: { run: Run }): JSX.Element | null {
  const { project, ...options } = input;
  const { estimate, candidate_pairs, set_aside, similarity_histogram: bins = [] } = details;
  if (!estimate || (kind !== "compact" && kind !== "nodes")) return null;
  const max_llm_calls = Math.max(USUAL_REQUEST_LIMIT, estimate.requests);
  return (
    <section class="card estimate">
      <div>
        <h2>{kind === "nodes" ? "Estimate" : "Tier 2 estimate"}</h2>
        <p>
          {estimate.pairs === 0 ? (
            "A full run would have nothing to ask Claude."
          ) : (
            <>
              A full run would send Claude up to <strong>{count(estimate.pairs, "pair")}</strong> in{" "}
              <strong>{count(estimate.requests, "request")}</strong>: about {roughly.format(estimate.input_tokens)}{" "}
              tokens in and {roughly.format(estimate.output_tokens)} out, thinking included.{" "}
              {typeof estimate.cost_usd === "number" ? (
                <>
                  That is about <strong>{dollars(estimate.cost_usd)}</strong> with {details.model}.
                </>
              ) : (
                `The price of ${details.model ?? "the model"} is not known: set LLM_PRICE.`
              )}
            </>
          )}
        </p>
        <p class="muted">
          This run sent none. Of {count(candidate_pairs, "similar pair")}, the rules keep {number(set_aside)} apart.
        </p>
        {estimate.pairs > 0 && (
          <DryRunButton
            class="primary"
            project={project}
            options={{ ...options, max_llm_calls, max_cost_usd: options.max_cost_usd || undefined }}
          >
            Run it with Claude…
          </DryRunButton>
        )}
      </div>
      {bins.some(({ pairs }) => pairs > 0) && <Histogram bins={bins} />}
    </section>
  );
}

export function Histogram({ bins }: { bins: Bins }): JSX.Element {
  const most = Math.max(...bins.map(({ pairs }) => pairs), 1);
  const labelEvery = Math.ceil(bins.length / MOST_LABELS);
  return (
    <figure class="histogram">
      <figcaption>Pairs by similarity</figcaption>
      <ol>
        {bins.map(({ above, up_to, pairs }, place) => {
          const label = `${above.toFixed(2)} to ${up_to.toFixed(2)}: ${count(pairs, "pair")}`;
          return (
            <li key={above} title={label} aria-label={label}>
              <span class="bar" style={{ height: `${(100 * pairs) / most}%` }}>
                {labelEvery === 1 && pairs > 0 && <span>{short.format(pairs)}</span>}
              </span>
              {place % labelEvery === 0 && <span class="tick">{above.toFixed(2)}</span>}
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
