import type { Change, EdgeSummary, KeptPair, NodeSummary } from "@compactor/client";
import { shorten } from "./text.ts";

const WHY_KEPT: Record<KeptPair["reason"], string> = {
  would_shorten: "merging would shorten the time for which the fact holds",
  separate_periods: "they hold for different periods",
  may_be_two_events: "their dates show that they may be two events",
  different_nodes: "they join different nodes, known only by their ids",
  different_numbers: "their numbers differ",
  decided_distinct: "a person decided that they differ",
  distinct: "Claude found that they differ",
  conflict: "Claude found that they contradict each other",
  unsure: "Claude was unsure",
  unverified: "Claude has not judged them",
  merged_elsewhere: "one of them merged with another edge",
  would_lose_vector: "the newer lacks a vector that search finds the older by",
  different_owners: "they have different owners",
  reverse: "the older says more, but the rules do not let the newer merge into it",
  ambiguous: "the name fits more than one thing",
  not_tried: "closer matches were tried first",
};

const WHY_NODES_KEPT: typeof WHY_KEPT = {
  ...WHY_KEPT,
  conflict: "their attributes differ",
  merged_elsewhere: "one of them merged into another node",
};

/** Enough for both opinions on an end. */
const LONGEST_REASON = 600;

const WHO_DECIDED: Record<Change["decided_by"], string> = {
  rule: "The rules decided so.",
  claude: "Claude confirmed it; its reason is not stored.",
  person: "A person decided so.",
};

/** Past the undo window, only the id is left. */
export function describe(id: string, edge: EdgeSummary | NodeSummary | null): string {
  if (edge && "facts" in edge) return describeNode(edge);
  const statement = edge && (edge.fact || `${edge.source} ${edge.relation || "–"} ${edge.target}`);
  return `${statement ? `${shorten(statement, 160)} ` : ""}[${shorten(id, 40)}]`;
}

/** The id is whole, as it is what a command takes. */
function describeNode({ id, name, facts }: NodeSummary): string {
  const named = `${JSON.stringify(shorten(name, 160))}${id === name ? "" : ` [${shorten(id, 160)}]`}`;
  return facts.length === 0 ? named : `${named}: ${shorten(facts.join(" | "), 160)}`;
}

export function describeChange(change: Change): string[] {
  const { stage, state, edge_id, edge, survivor_id, survivor, reason, decided_by, ends_at } = change;
  const dropped = `- ${describe(edge_id, change.node ?? edge)}`;
  if (state === "skipped") return [`${dropped}: ${reason}`];
  if (stage === "stale") return [edge?.t_invalid ? `${dropped}, ended ${edge.t_invalid.slice(0, 10)}` : dropped];
  if (survivor_id === null || stage === "purge") return [dropped];
  const kept = `+ ${describe(survivor_id, change.surviving_node ?? survivor)}`;
  const why = `  ${shorten(reason ?? WHO_DECIDED[decided_by], LONGEST_REASON)}`;
  if (stage === "end") {
    const end = state === "undone" ? ", no longer ended" : ends_at ? `, true until ${ends_at.slice(0, 10)}` : "";
    return [`~ ${describe(edge_id, edge)}${end}`, kept, why];
  }
  if (stage !== "exact") return [dropped, kept, why];
  return [`${dropped}, a copy of [${shorten(survivor_id, 40)}]`, ...(decided_by === "person" ? [why] : [])];
}

export function describeKeptPair(pair: KeptPair): string[] {
  const { keep_id, drop_id, reason, explanation, subject } = pair;
  const keep = pair.surviving_node ?? pair.keep;
  const drop = pair.node ?? pair.drop;
  const why = `Both stay: ${(subject === "nodes" ? WHY_NODES_KEPT : WHY_KEPT)[reason] ?? reason}.${explanation ? ` ${shorten(explanation, LONGEST_REASON)}` : ""}`;
  return [`= ${describe(drop_id, drop)}`, `= ${describe(keep_id, keep)}`, `  ${why}`];
}
