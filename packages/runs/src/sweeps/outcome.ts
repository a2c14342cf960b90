import type { Notice, Outcome, RunKind } from "@compactor/contract";
import { type Member, type Settlement, type StoredRun, type SweepRow, wasCutShort } from "@compactor/ledger";

/** The kinds of the runs that a member gets, in order. Merging nodes goes first, as it uncovers copies. */
export function runKindsOf({ kind, definition }: SweepRow, { parent_runs }: Member): RunKind[] {
  if (parent_runs) return parent_runs.map(() => kind);
  return kind === "compact" && definition.merge_nodes ? ["nodes", "compact"] : [kind];
}

/** How a member fared. All its runs have ended; `refusal` is why the next could not start. */
export function settlementOf(sweep: SweepRow, member: Member, runs: StoredRun[], refusal?: Notice): Settlement {
  return { outcome: outcomeOf(runs, runKindsOf(sweep, member).length, refusal), removed: removedBy(runs), refusal };
}

function outcomeOf(runs: StoredRun[], expected: number, refusal?: Notice): Outcome {
  if (runs.some(({ status }) => status === "failed")) return "failed";
  if (refusal) return refusal.code === "compaction_in_progress" ? "busy" : "failed";
  if (runs.length < expected || runs.some(({ status }) => status === "canceled")) return "canceled";
  return runs.some(wasCutShort) ? "cut_short" : "done";
}

/** Where only nodes were merged, those are counted. */
function removedBy(runs: StoredRun[]): number {
  const ofEdges = runs.find(({ input }) => input.subject !== "nodes")?.audit;
  if (ofEdges) return ofEdges.exact_deduped + ofEdges.stale_gc + ofEdges.semantic_merged;
  return runs[0]?.details.nodes_merged ?? 0;
}
