import type { Change, ChangeFlag, KeptPair } from "@compactor/client";

export const STAGES: Record<Change["stage"], string> = {
  node: "Same thing",
  exact: "Exact copy",
  stale: "Ended long ago",
  semantic: "Rewording",
  purge: "Purge",
  end: "Replaced by a newer fact",
};

export const STATES: Record<Change["state"], string> = {
  planned: "Planned",
  applied: "Applied",
  skipped: "Skipped",
  undone: "Undone",
};

export const FLAGS: Record<ChangeFlag, string> = {
  loses_words: "Loses words",
  nodes_differ: "Nodes differ",
  fields_differ: "Fields differ",
  chain: "Chain",
};

type Reasons = Partial<Record<KeptPair["reason"], string>>;

const KEPT_REASONS: Reasons = {
  would_shorten: "Merging would shorten the fact",
  separate_periods: "They hold for different periods",
  may_be_two_events: "They may be two events",
  different_nodes: "Different nodes, known only by id",
  different_numbers: "Their numbers differ",
  decided_distinct: "A person kept them apart",
  distinct: "They say different things",
  conflict: "They contradict each other",
  unsure: "Claude was unsure",
  unverified: "Not yet judged by Claude",
  merged_elsewhere: "One merged with another edge",
  would_lose_vector: "The kept one lacks a vector of the other",
  different_owners: "They have different owners",
  reverse: "The older says more, but may not take the newer in",
  not_tried: "Closer matches were tried first",
};

const NODES_KEPT_REASONS: Reasons = {
  ambiguous: "The name fits more than one thing",
  conflict: "Their attributes differ",
  unsure: "Claude was unsure",
  distinct: "They are two things",
  decided_distinct: "A person kept them apart",
  unverified: "Not yet judged by Claude",
  merged_elsewhere: "One merged into another node",
};

export const reasonsFor = (subject: KeptPair["subject"]): Reasons =>
  subject === "nodes" ? NODES_KEPT_REASONS : KEPT_REASONS;

const NODES_SKIP_REASONS: Record<string, string> = {
  node_missing: "The node was no longer in the project.",
  node_changed: "The node had changed in the meantime.",
  survivor_missing: "The kept node was no longer in the project.",
  survivor_changed: "The kept node had changed in the meantime.",
  owners_differ: "Their edges had more than one owner.",
  attributes_conflict: "Their attributes had come to differ.",
  id_taken: "Another node has taken its id.",
  busy: "Another program held or kept changing one of its edges.",
  constraint: "The store refused to move one of its edges, or a label.",
};

const SKIP_REASONS: Record<string, string> = {
  later_change: "A later run changed one of its edges or nodes.",
  edge_missing: "The edge was no longer in the project.",
  edge_deleted: "The edge had already been deleted.",
  edge_changed: "The edge had changed in the meantime.",
  survivor_missing: "The kept edge was no longer in the project.",
  survivor_deleted: "The kept edge had been deleted.",
  survivor_changed: "The kept edge had changed in the meantime.",
  survivor_ended: "The kept edge had been ended in the meantime.",
  source_removed: "Every episode that stated it had been removed in the meantime.",
  project_emptied: "All of the project's edges had been deleted in the meantime.",
  would_shorten: "Merging would have shortened the time for which the fact holds.",
  match_also_differs: "The two differ in a field that must agree.",
  no_longer_stale: "The edge's end had changed, so it was no longer stale.",
  no_longer_deleted: "The edge was live again.",
  id_taken: "Another edge has taken its id.",
  busy: "Another program held a lock on the edge.",
  constraint: "The table's constraints refused it.",
  would_cascade: "Deleting it would have lost rows of another table.",
  would_lose_vector: "The kept edge lacked a vector that this one had.",
  different_owners: "The two had different owners.",
  partly_restored: "The edge is back, but not all that left with it.",
  excluded: "It was left out when the plan was applied.",
  decided_distinct: "A person has decided that the two differ.",
  decision_changed: "The decision behind it was withdrawn or replaced.",
};

export function whySkipped({ reason, node }: Change): string {
  const code = reason ?? "";
  return (node === undefined ? undefined : NODES_SKIP_REASONS[code]) ?? SKIP_REASONS[code] ?? code;
}

/** Cut, not rounded: a pair that is not identical must not read 1.000. */
export const similarityOf = (cosine: number): string =>
  `similarity ${(Math.floor(cosine * 1000 + 1e-3) / 1000).toFixed(3)}`;
