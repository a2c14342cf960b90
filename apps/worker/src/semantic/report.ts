import type { Notice, RunDetails, SimilarityBin } from "@compactor/contract";
import type { Problem } from "../claude/index.ts";

/** In steps of 0.01, from the threshold up. */
export function histogramOf(similarities: Float32Array, threshold: number | null): SimilarityBin[] | undefined {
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

const faults: Record<Exclude<Problem, "budget_spent">, string> = {
  malformed: "a reply was malformed",
  cut_off: "a reply was cut off",
  refused: "Claude refused a request",
  too_large: "a pair was too large",
};

export function warningsOn(
  { without_embedding, unverified }: Pick<RunDetails, "without_embedding" | "unverified">,
  problems: Set<Problem>,
  budget: number,
): Notice[] {
  const warnings: Notice[] = [];
  if (without_embedding > 0) {
    const message =
      `Edges left out of tier 2 for want of a usable vector: ${without_embedding}. Store embeddings with them, ` +
      'set EMBEDDINGS_URL, or use scope "same_nodes" with similarity_threshold null.';
    warnings.push({ code: "without_embedding", message });
  }
  if (unverified === 0) return warnings;
  if (problems.has("budget_spent")) {
    const cause = budget === 0 ? "max_llm_calls is 0" : `All ${budget} of max_llm_calls are spent`;
    const message = `${cause}. Pairs that stay unverified: ${unverified}. The next run goes on from there.`;
    warnings.push({ code: "llm_budget_spent", message });
  }
  const causes = [...problems].flatMap((problem) => (problem === "budget_spent" ? [] : [faults[problem]]));
  if (causes.length > 0) {
    const message = `Some pairs stay unverified, as ${causes.join(", and ")}. The next run asks again.`;
    warnings.push({ code: "unverified_pairs", message });
  }
  return warnings;
}
