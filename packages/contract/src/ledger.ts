import Type, { type Static } from "typebox";
import { ChangeFlag, ChangeStage, FieldDifference } from "./change-filter.ts";
import { EdgeSummary } from "./edge.ts";
import { nodeSides } from "./nodes.ts";
import { Count, OneOf, OrNull, PageOf, Subject, Time, Uuid } from "./primitives.ts";
import { RunKind } from "./run.ts";

export const ChangeState = OneOf(["planned", "applied", "skipped", "undone"], { title: "ChangeState" });
export type ChangeState = Static<typeof ChangeState>;

/** Why a change was not carried out, or not undone. */
export type SkipReason =
  | "edge_missing"
  | "edge_deleted"
  | "edge_changed"
  | "survivor_missing"
  | "survivor_deleted"
  | "survivor_changed"
  | "survivor_ended"
  | "source_removed"
  | "project_emptied"
  | "would_shorten"
  | "may_be_two_events"
  | "match_also_differs"
  | "no_longer_stale"
  | "no_longer_deleted"
  | "id_taken"
  | "busy"
  | "constraint"
  | "would_cascade"
  | "would_lose_vector"
  | "different_owners"
  | "partly_restored"
  | "excluded"
  | "decided_distinct"
  | "node_missing"
  | "node_changed"
  | "owners_differ"
  | "attributes_conflict"
  | "later_change"
  | "decision_changed";

export const Decider = OneOf(["rule", "claude", "person"], { title: "Decider" });
export type Decider = Static<typeof Decider>;

const Similarity = OrNull(Type.Number({ description: "The cosine of the two vectors." }));

const SurvivorChange = Type.Object(
  { stage: ChangeStage, survivor_id: OrNull(Type.String()) },
  { title: "SurvivorChange", description: "With the flag `chain`: the change that drops the survivor." },
);

export const Change = Type.Object(
  {
    stage: ChangeStage,
    edge_id: Type.String({ description: "The edge that is dropped, or ended; or the node." }),
    survivor_id: OrNull(
      Type.String({ description: "The edge that takes it in, or supersedes it; null for a hard delete." }),
    ),
    state: ChangeState,
    state_then: ChangeState,
    decided_by: Decider,
    excluded: Type.Boolean({ description: "Whether the plan's stored exclusions name it." }),
    ends_at: OrNull(Time({ description: "In the stage `end`, the edge's new `t_invalid`." })),
    reason: OrNull(
      Type.String({ description: "If skipped, a code such as `edge_changed`; else Claude's reason, if it gave one." }),
    ),
    similarity: Similarity,
    edge: OrNull(EdgeSummary),
    survivor: OrNull(EdgeSummary),
    flags: Type.Array(ChangeFlag),
    differences: Type.Array(FieldDifference, { description: "With the flag `fields_differ`, until `undoable_until`." }),
    survivor_change: Type.Optional(SurvivorChange),
    last_survivor_id: Type.Optional(Type.String({ description: "With the flag `chain`: the edge at its end." })),
    last_survivor: Type.Optional(OrNull(EdgeSummary)),
    ...nodeSides,
    blocked_by: OrNull(Uuid("With the reason `later_change`, the run to undo first.")),
  },
  {
    title: "Change",
    description:
      "`state_then` is how this run left the change, and `state` what has become of it since. " +
      "The edges are as planned, and null after `undoable_until`.",
  },
);
export type Change = Static<typeof Change>;

export const ProjectChange = Type.Object(
  {
    ...Change.properties,
    compaction_id: Uuid("The run. A plan, its apply and its undo each list the change."),
    run_kind: RunKind,
    dry_run: Type.Boolean({ description: "Whether that run only planned. `state` says what has become of it." }),
    run_created_at: Time(),
  },
  { title: "ProjectChange", description: "A `Change`, with the run that it belongs to." },
);
export type ProjectChange = Static<typeof ProjectChange>;

export const ChangePage = Type.Object(
  {
    ...PageOf(Change, "").properties,
    total: Count("The changes on all pages, as counted when the first page was read."),
  },
  { title: "ChangePage" },
);

export const EdgeHistory = Type.Object(
  {
    ...PageOf(ProjectChange, "").properties,
    now: Type.Object(
      {
        edge_id: Type.String({ description: "This edge, or the last one that it has merged into." }),
        edge: OrNull(EdgeSummary),
      },
      { title: "Whereabouts", description: "Where the fact is now. `edge` is null if no live edge holds it." },
    ),
  },
  { title: "EdgeHistory" },
);
export type EdgeHistory = Static<typeof EdgeHistory>;

export const Blocker = Type.Object(
  {
    compaction_id: Uuid("A later run, which must be undone first."),
    stage: ChangeStage,
    count: Count("The changes of this stage that wait for it."),
  },
  { title: "Blocker" },
);
export type Blocker = Static<typeof Blocker>;

export const Verdict = OneOf(["duplicate", "distinct", "conflict", "unsure"], { title: "Verdict" });
export type Verdict = Static<typeof Verdict>;

export const ChangeCount = Type.Object(
  { stage: ChangeStage, state: ChangeState, excluded: Type.Boolean(), count: Count("The changes of this kind.") },
  { title: "ChangeCount" },
);
export type ChangeCount = Static<typeof ChangeCount>;

export const KeptReason = OneOf(
  [
    "would_shorten",
    "separate_periods",
    "different_nodes",
    "different_numbers",
    "decided_distinct",
    "distinct",
    "conflict",
    "unsure",
    "unverified",
    "merged_elsewhere",
    "not_tried",
    "would_lose_vector",
    "different_owners",
    "reverse",
    "ambiguous",
    "may_be_two_events",
  ],
  { title: "KeptReason" },
);
export type KeptReason = Static<typeof KeptReason>;

const pair = {
  stage: ChangeStage,
  keep_id: Type.String({ description: "The newer edge." }),
  drop_id: Type.String({ description: "The older edge." }),
  reason: KeptReason,
  explanation: OrNull(Type.String({ description: "Claude's reason, if it was asked." })),
  similarity: Similarity,
  subject: Type.Optional(Subject),
  ...nodeSides,
};

export const KeptPair = Type.Object(
  { ...pair, keep: OrNull(EdgeSummary), drop: OrNull(EdgeSummary) },
  { title: "KeptPair", description: "`keep` and `drop` are as planned, and null after `undoable_until`." },
);
export type KeptPair = Static<typeof KeptPair>;

export const Review = Type.Object(
  { ...pair, keep: EdgeSummary, drop: EdgeSummary, compaction_id: Uuid("The last run that found the pair.") },
  {
    title: "Review",
    description:
      "A pair that awaits a person. For nodes, `keep` and `drop` hold only `id`, the name as `source`, and a `fact`.",
  },
);
export type Review = Static<typeof Review>;
