import Type, { type Static } from "typebox";
import { CompactionResult, compactionOptions, RunInput } from "./compaction.ts";
import { Count, Dollars, Notice, OneOf, OrNull, ProjectName, Time, Uuid } from "./primitives.ts";

export const RunKind = OneOf(["compact", "apply", "undo", "forget", "nodes"], { title: "RunKind" });
export type RunKind = Static<typeof RunKind>;

export const RunStatus = OneOf(["queued", "running", "succeeded", "failed", "canceled"], { title: "RunStatus" });
export type RunStatus = Static<typeof RunStatus>;
export type FinalStatus = Exclude<RunStatus, "queued" | "running">;

export const Progress = Type.Object(
  {
    done: Count("Units of work done in this stage, or phase."),
    total: Count("Units in all; 0 while unknown."),
    phase: Type.Optional(Type.String({ description: "In tier 2: `embed`, `scan`, then `verify`. Each counts anew." })),
  },
  { title: "Progress" },
);
export type Progress = Static<typeof Progress>;

export const Waiting = Type.Object(
  {
    reason: OneOf(["overloaded", "rate_limited"]),
    since: Time(),
    until: Time({ description: "If Claude is still busy after this, the run fails." }),
  },
  { title: "Waiting", description: "Claude turns requests away, and the run keeps trying. That costs nothing." },
);
export type Waiting = Static<typeof Waiting>;

export const Estimate = Type.Object(
  {
    pairs: Count("Pairs that a full run asks about if none proves a duplicate; every merge saves some."),
    requests: Count("Requests for those pairs."),
    input_tokens: Count("Approximate."),
    output_tokens: Count("Approximate, with an allowance for thinking."),
    cost_usd: OrNull(Dollars("Of those tokens. Null if the model's price is not known.")),
  },
  { title: "Estimate", description: "What a full tier 2 run needs beyond the cache. Given with a limit of 0." },
);
export type Estimate = Static<typeof Estimate>;

export const Replacements = Type.Object(
  {
    candidate_pairs: Count("Pairs of which the newer fact may have replaced the older."),
    unverified: Count("Those that lack one of the two opinions."),
    cached_verdicts: Count("Their verdicts that were read from the cache."),
    estimate: Type.Optional(Estimate),
  },
  {
    title: "Replacements",
    description:
      "The share of `end_replaced`. The run's own `unverified`, `cached_verdicts` and `estimate` include it.",
  },
);
export type Replacements = Static<typeof Replacements>;

export const SimilarityBin = Type.Object(
  { above: Type.Number(), up_to: Type.Number(), pairs: Count("Candidate pairs with a cosine in this range.") },
  { title: "SimilarityBin" },
);
export type SimilarityBin = Static<typeof SimilarityBin>;

const counters = {
  edges_scanned: Count("The project's edges, live or not, when the run looked."),
  live_edges: Count("The live ones among them."),
  skipped: Count("Planned changes that were not carried out; each says why."),
  purged: Count("Soft-deleted edges erased by `purge_after_days`."),
  ended: Count("Edges whose `t_invalid` was set, as a person decided or `end_replaced` found."),
  nodes_scanned: Count("The nodes that a run of the kind `nodes` found on the live edges."),
  nodes_merged: Count("Nodes whose edges moved to another; for an undo, moved back."),
  candidate_pairs: Count("Pairs within the threshold and scope."),
  set_aside: Count("Candidate pairs kept apart without asking Claude."),
  unverified: Count("Pairs that needed a verdict and got none."),
  without_embedding: Count("Edges left out of tier 2 for want of a usable vector."),
  vectors_compared: Count(
    "Vectors that tier 2 compared anew; the pairs among the rest were known from the run before.",
  ),
  kept_as_events: Count("Copies that stay because they may be other events than the newest copy."),
  folded_copies: Count("In a dry run, the further copies that `fold_text` would merge."),
  fuller_pairs: Count("Newer edges that `keep: fullest` would merge into an older one that says more."),
  llm_calls: Count("Requests sent to Claude, but for those that it turned away with 429 or 529."),
  cached_verdicts: Count("Verdicts read from the cache."),
  input_tokens: Count("As Claude reported them."),
  output_tokens: Count("As Claude reported them."),
  reserved_usd: Dollars("The most that the requests without a reply may cost. It counts toward `max_cost_usd`."),
};

const ByField = (description: string) =>
  Type.Unsafe<Record<string, number>>(Type.Object({}, { additionalProperties: Type.Integer(), description }));

export const RunDetails = Type.Object(
  {
    ...counters,
    model: Type.Optional(Type.String({ description: "The model that the run asks, or would." })),
    cost_usd: OrNull(Dollars("Of the reported tokens. Null if the model's price is not known.")),
    kept_by_field: ByField(
      "For each other field, the edges that it kept from merging or, in tier 2, from being compared with most others.",
    ),
    differing_fields: ByField("For each field that need not agree, the planned merges in which it differs."),
    left_live_edges: Type.Optional(
      Type.Boolean({ description: "After a run that erased edges, whether the project still had a live one." }),
    ),
    estimate: Type.Optional(Estimate),
    replacements: Type.Optional(Replacements),
    similarity_histogram: Type.Optional(Type.Array(SimilarityBin)),
  },
  { title: "RunDetails" },
);
export type RunDetails = Static<typeof RunDetails>;

export const noDetails: RunDetails = {
  ...(Object.fromEntries(Object.keys(counters).map((name) => [name, 0])) as Record<keyof typeof counters, number>),
  cost_usd: 0,
  kept_by_field: {},
  differing_fields: {},
};

/** Fills in what a run has not stored. Release 0.1.0 knew no prices. */
export function wholeDetails({ estimate, ...stored }: Partial<RunDetails>): RunDetails {
  const cost_usd = stored.model === undefined && stored.llm_calls ? null : 0;
  return {
    ...noDetails,
    cost_usd,
    ...stored,
    estimate: estimate && { ...estimate, cost_usd: estimate.cost_usd ?? null },
  };
}

export const Run = Type.Object(
  {
    id: Uuid("The run."),
    kind: RunKind,
    parent_id: OrNull(Uuid("The run that this one applies or undoes.")),
    schedule: OrNull(Type.String({ description: "The schedule that started it." })),
    sweep_id: OrNull(Uuid("The sweep that started it.")),
    status: RunStatus,
    input: RunInput,
    stage: OrNull(Type.String({ description: "The activity under way, such as `exactDedup`." })),
    progress: OrNull(Progress),
    waiting: Type.Optional(Waiting),
    result: OrNull(CompactionResult),
    details: RunDetails,
    warnings: Type.Array(Notice),
    error: OrNull(Notice),
    created_at: Time(),
    finished_at: OrNull(Time()),
    undoable_until: OrNull(Time({ description: "Until then it can be applied or undone, and shows edges' content." })),
  },
  { title: "Run" },
);
export type Run = Static<typeof Run>;

export const Delivery = OneOf(["pending", "delivered", "failed", "not_configured"], {
  title: "Delivery",
  description: "Whether the memory service has the audit.",
});
export type Delivery = Static<typeof Delivery>;

export const Audit = Type.Object(
  {
    ...CompactionResult.properties,
    compaction_id: Uuid("The run."),
    project: ProjectName,
    kind: RunKind,
    status: RunStatus,
    dry_run: compactionOptions.dry_run,
    tier: compactionOptions.tier,
    requested_by: OrNull(Type.String({ description: "The API key's name, or `schedule:NAME`." })),
    delivery: Delivery,
    nodes_merged: Type.Optional(Count("Only where the run is about nodes; as in its `details`.")),
  },
  { title: "Audit" },
);
export type Audit = Static<typeof Audit>;
