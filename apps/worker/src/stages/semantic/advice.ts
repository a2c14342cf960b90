// What a dry run says about the options that it was given.
import type { Notice, RunDetails } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import type { Findings } from "./findings.ts";
import type { Screened } from "./screen.ts";

/** Fewer vectors say nothing about a threshold. */
const LEAST_VECTORS = 20;

export function adviceOn(run: Run, findings: Findings, screened: Screened, details: Partial<RunDetails>): Notice[] {
  const advice = details.estimate ? judgeThreshold(run, findings, screened) : [];
  if (!run.input.dry_run || !details.fuller_pairs) return advice;
  const message = `Edges that stay beside an older one that says more: ${details.fuller_pairs}. Set keep "fullest" to merge them.`;
  return [...advice, { code: "fuller_pairs", message }];
}

/** Each embedding model has its own scale of cosines. */
function judgeThreshold({ input, policy }: Run, findings: Findings, { candidates }: Screened): Notice[] {
  const vectors = findings.vectorsCompared + findings.vectorsUnchanged;
  if (findings.bySpelling || input.scope === "same_nodes" || vectors < LEAST_VECTORS) return [];
  const pairs = candidates.similarity.reduce((count, cosine) => count + Number(!Number.isNaN(cosine)), 0);
  const found = `Pairs above similarity_threshold ${input.similarity_threshold}: ${pairs}, among ${vectors} vectors.`;
  if (pairs < vectors / 100) {
    const message = `${found} That is almost none: either there are few rewordings, or your embedding model needs a lower one.`;
    return [{ code: "threshold_high", message }];
  }
  if (pairs < 5 * vectors) return [];
  // Only edges whose fields agree are compared. An edge that is in no pair may be in any such group.
  const owned = new Map<string, number>();
  for (const { traits } of candidates.edges) {
    const owner = policy.fields.groupOf(traits);
    owned.set(owner, (owned.get(owner) ?? 0) + 1);
  }
  const scale = Math.max(vectors / candidates.edges.length, 1);
  const possible = [...owned.values()].reduce((sum, edges) => sum + (scale * edges * (scale * edges - 1)) / 2, 0);
  if (pairs <= possible / 2) return [];
  const message = `${found} That is most of all pairs, so your embedding model probably needs a higher one.`;
  return [{ code: "threshold_low", message }];
}
