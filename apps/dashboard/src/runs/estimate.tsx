import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { limitTypedBefore } from "../options/after-estimate.tsx";
import { USUAL_REQUEST_LIMIT } from "../options/draft.ts";
import { DryRunButton } from "../projects/dry-run-dialog.tsx";
import { count, dollars, number } from "../ui/format.ts";
import { type Bins, Histogram } from "./histogram.tsx";
import { makesPlan } from "./outcome.ts";
import { Price } from "./price.tsx";

const OTHER_THRESHOLDS = 3;

export function Estimate({ run }: { run: Run }): JSX.Element | null {
  const { project, ...options } = run.input;
  const { estimate, candidate_pairs, set_aside, similarity_histogram: bins = [] } = run.details;
  if (!estimate || !makesPlan(run)) return null;
  const max_llm_calls = limitTypedBefore(run.id) ?? Math.max(USUAL_REQUEST_LIMIT, estimate.requests);
  const threshold = bins[0] ? ` above a similarity of ${bins[0].above}` : "";
  return (
    <section class="card estimate">
      <div>
        <h2>{run.kind === "nodes" ? "Estimate" : "Tier 2 estimate"}</h2>
        <Price details={run.details} />
        <p class="muted">
          This run sent none. It found {count(candidate_pairs, "pair")}
          {threshold}, and the rules keep {number(set_aside)} of them apart.
        </p>
        {estimate.pairs > 0 && <OtherThresholds bins={bins} estimate={estimate} />}
        {estimate.pairs > 0 && (
          <DryRunButton
            label="Run it with Claude…"
            class="primary"
            project={project}
            options={{ ...options, max_llm_calls, max_cost_usd: options.max_cost_usd || undefined }}
            estimated={run}
          />
        )}
      </div>
      {bins.some(({ pairs }) => pairs > 0) && <Histogram bins={bins} />}
    </section>
  );
}

interface OtherThresholdsProps {
  bins: Bins;
  estimate: NonNullable<Run["details"]["estimate"]>;
}

/** Takes the cost to fall with the number of pairs. No pair below the run's own threshold was looked for. */
function OtherThresholds({ bins, estimate: { cost_usd, requests } }: OtherThresholdsProps): JSX.Element | null {
  const pairsFrom = (place: number): number => bins.slice(place).reduce((sum, { pairs }) => sum + pairs, 0);
  const step = Math.max(Math.floor(bins.length / (OTHER_THRESHOLDS + 1)), 1);
  const places = [...bins.keys()].filter((place) => place > 0 && place % step === 0).slice(0, OTHER_THRESHOLDS);
  if (places.length === 0 || pairsFrom(0) === 0) return null;
  const costs = places.map((place) => {
    const share = pairsFrom(place) / pairsFrom(0);
    const cost =
      typeof cost_usd === "number" ? dollars(cost_usd * share) : count(Math.ceil(requests * share), "request");
    return `${cost} above ${bins[place]?.above.toFixed(2)}`;
  });
  return (
    <p class="muted">
      A higher threshold finds less and costs less: roughly {costs.join(", ")}. For a lower one, estimate again.
    </p>
  );
}
