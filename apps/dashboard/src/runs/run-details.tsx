import type { Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { Facts, type Rows } from "../ui/facts.tsx";
import { count, dollars, moment, number } from "../ui/format.ts";
import { Histogram } from "./histogram.tsx";
import { isAboutNodes, makesPlan } from "./outcome.ts";

const SCOPES: Record<Run["input"]["scope"], string> = {
  project: "all edges",
  same_nodes: "edges between the same nodes",
  both: "similar edges, and all between the same nodes",
};

export function RunDetails({ run, tabs }: { run: Run; tabs: ComponentChildren }): JSX.Element {
  const { id, kind, input, details, result, undoable_until } = run;
  const days = (value: number | null): string => (value === null ? "never" : `after ${count(value, "day")}`);
  const asksClaude = makesPlan(run) && input.tier === 2;
  const isOnEdges = !isAboutNodes(run);
  // A run that stopped early has not counted all; its zeros would read as findings.
  const isCounted = (value: string | number): boolean => value !== 0 || run.status === "succeeded";
  const listed = (names: string[] | "all" = []): string => (names === "all" ? "all" : names.join(", ") || "none");
  const general: Rows = {
    Run: id,
    ...(result && { Audit: result.audit_id }),
    ...(undoable_until && { "Undo window ends": moment(undoable_until) }),
    ...(kind === "compact" &&
      isCounted(details.edges_scanned) && {
        "Edges scanned": details.edges_scanned,
        "Live among them": details.live_edges,
        ...(isCounted(details.kept_as_events) && { "Kept as separate events": details.kept_as_events }),
      }),
    ...(isOnEdges && {
      "Erase ended facts": days(input.stale_after_days),
      "Purge merged edges": days(input.purge_after_days),
      "Keep history": input.keep_history ? "yes" : "no",
      "Keep events apart": input.keep_events === false ? "no" : "yes",
      "Fold text": input.fold_text ? "yes" : "no",
    }),
    "Most changes": input.max_changes ?? "no limit",
    "Must also agree": listed(input.match_also),
    "Need not agree": listed(input.ignore_fields),
  };
  const costLimit = input.max_cost_usd === undefined ? "" : ` of at most ${dollars(input.max_cost_usd)}`;
  const tier2: Rows = {
    ...(isOnEdges && {
      Compared: SCOPES[input.scope],
      Survivor: input.keep === "fullest" ? "the fullest" : "the newest",
      "Similarity above": String(details.similarity_histogram?.[0]?.above ?? input.similarity_threshold ?? "any"),
      "Edges without a vector": details.without_embedding,
      [input.rescan ? "Vectors compared, in a rescan" : "Vectors compared anew"]: details.vectors_compared,
    }),
    "Similar pairs": details.candidate_pairs,
    ...(details.replacements && { "Pairs that may be a change": details.replacements.candidate_pairs }),
    "Kept apart by the rules": details.set_aside,
    "Left without a verdict": details.unverified,
    "Verdicts from the cache": details.cached_verdicts,
    "Requests to Claude": `${number(details.llm_calls)} of at most ${number(input.max_llm_calls)}`,
    Tokens: `${number(details.input_tokens)} in, ${number(details.output_tokens)} out`,
    ...(details.model && { Model: details.model }),
    Cost: typeof details.cost_usd === "number" ? dollars(details.cost_usd) + costLimit : "unknown",
    ...(details.reserved_usd > 0 && { "Requests without a reply": `up to ${dollars(details.reserved_usd)} more` }),
  };
  return (
    <>
      <div class="toolbar">{tabs}</div>
      <div class="columns">
        <Facts title="This run" rows={general} />
        {asksClaude && (
          <Facts
            title={isOnEdges ? "Tier 2" : "Nodes"}
            rows={Object.fromEntries(Object.entries(tier2).filter(([, value]) => isCounted(value)))}
          />
        )}
      </div>
      {!details.estimate && details.similarity_histogram && details.candidate_pairs > 0 && (
        <div class="card">
          <Histogram bins={details.similarity_histogram} />
        </div>
      )}
    </>
  );
}
