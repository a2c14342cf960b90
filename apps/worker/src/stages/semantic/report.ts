import type { Notice, RunDetails, RunSettings, SimilarityBin } from "@compactor/contract";
import { estimateUsage, type Problem, type Question } from "@compactor/judge";
import type { Run } from "@compactor/ledger";
import type { Price } from "@compactor/runtime";
import { zeroLimitOf } from "../budget.ts";
import { addEstimates, estimateOf } from "../estimate.ts";
import type { Account } from "../verdicts.ts";
import type { Findings } from "./findings.ts";
import { countFuller } from "./plan.ts";
import type { Screened } from "./screen.ts";
import type { Verified } from "./verify.ts";

type Counts = Pick<RunDetails, "without_embedding" | "unverified">;

export async function detailsOf(
  { input, details: { replacements } }: Run,
  price: Price | undefined,
  { withoutEmbedding, vectorsCompared }: Findings,
  screened: Screened,
  { fromCache }: Verified,
  unverified: Question[],
): Promise<Counts & Partial<RunDetails>> {
  const { candidates, triage } = screened;
  const similarities = candidates.similarity.filter((_, pair) => triage[pair] !== "fields_differ");
  const estimate = zeroLimitOf(input) && (await estimateOf(unverified, price, estimateUsage));
  return {
    candidate_pairs: similarities.length,
    set_aside: triage.filter((reason) => reason && reason !== "decided_duplicate" && reason !== "fields_differ").length,
    unverified: unverified.length + (replacements?.unverified ?? 0),
    without_embedding: withoutEmbedding,
    vectors_compared: vectorsCompared,
    fuller_pairs: countFuller(screened),
    cached_verdicts: fromCache + (replacements?.cached_verdicts ?? 0),
    estimate: estimate && addEstimates(estimate, replacements?.estimate, price),
    similarity_histogram: histogramOf(similarities, input.similarity_threshold),
  };
}

/** In steps of 0.01, from the threshold up. */
function histogramOf(similarities: Float32Array, threshold: number | null): SimilarityBin[] | undefined {
  if (threshold === null) return undefined;
  const lowest = Math.min(Math.floor(threshold * 100 + 1e-9), 99);
  const bins = Array.from({ length: 100 - lowest }, (_, step) => ({
    above: Math.max((lowest + step) / 100, threshold),
    up_to: (lowest + step + 1) / 100,
    pairs: 0,
  }));
  for (const similarity of similarities) {
    const bin = bins[Math.max(Math.min(Math.ceil(similarity * 100), 100) - 1 - lowest, 0)];
    if (bin) bin.pairs++;
  }
  return bins;
}

const faults: Partial<Record<Problem, string>> = {
  malformed: "a reply was malformed",
  cut_off: "a reply was cut off",
  too_large: "a pair was too large",
};

export function warningsOn(
  { without_embedding, unverified }: Counts,
  { problems, shortfall }: Account,
  scope?: RunSettings["scope"],
): Notice[] {
  const warnings: Notice[] = [];
  if (without_embedding > 0) {
    const message =
      scope === "both"
        ? `Edges without a usable vector, which pair only where they join the same two nodes: ${without_embedding}. ` +
          "Store embeddings with them, or set EMBEDDINGS_URL."
        : `Edges left out of tier 2 for want of a usable vector: ${without_embedding}. Store embeddings with them, ` +
          'set EMBEDDINGS_URL, or use scope "same_nodes" with similarity_threshold null.';
    warnings.push({ code: "without_embedding", message });
  }
  if (unverified === 0) return warnings;
  if (shortfall) {
    const message = `${shortfall}. Pairs that stay unverified: ${unverified}. The next run on this database goes on from there.`;
    warnings.push({ code: "llm_budget_spent", message });
  }
  const causes = [...problems].flatMap((problem) => faults[problem] ?? []);
  if (causes.length > 0) {
    const message = `Some pairs stay unverified, as ${causes.join(", and ")}. The next run asks again.`;
    warnings.push({ code: "unverified_pairs", message });
  }
  return warnings;
}
