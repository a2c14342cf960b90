import Type, { type Static } from "typebox";
import { ChangeFilter } from "./change-filter.ts";
import { InvalidInput, parseStrictly } from "./parse.ts";
import { Count, DollarLimit, EdgeId, Limit, OneOf, OrNull, ProjectName, Subject, Text, Uuid } from "./primitives.ts";

const Days = (description: string) => OrNull(Type.Integer({ minimum: 1, maximum: 365_000, description }));

const FieldNames = () => Type.Array(Text({ minLength: 1, maxLength: 256 }), { maxItems: 1000 });

/** Which of an edge's other fields must agree for a merge. A run and a table description both take these. */
export const FieldChoice = Type.Object({
  match_also: Type.Optional(
    Type.Union([FieldNames(), OneOf(["all"])], {
      title: "MatchAlso",
      description:
        "Bookkeeping fields that must agree for a merge too, or `all`. A nested one is written `metadata.hash`.",
    }),
  ),
  ignore_fields: Type.Optional(
    Type.Union([FieldNames(), OneOf(["all"])], {
      title: "IgnoreFields",
      description:
        "Fields that need not agree for a merge, or `all`. The dropped edge's value leaves the store with it.",
    }),
  ),
});
export type FieldChoice = Static<typeof FieldChoice>;

/** Every field of `CompactionInput` but `project`. Defaults are in words, since one depends on another. */
export const compactionOptions = {
  dry_run: Type.Boolean({ description: "Plan only, and change nothing. Default: false." }),
  tier: Type.Enum([1, 2], {
    title: "Tier",
    type: "integer",
    description: "1: exact only; 2: exact and semantic. Default: 1.",
  }),
  stale_after_days: Days(
    "Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`.",
  ),
  keep_history: Type.Boolean({
    description:
      "Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless `stale_after_days` is a number.",
  }),
  keep_events: Type.Optional(
    Type.Boolean({ description: "Keep copies whose dates show that they may be two events. Default: true." }),
  ),
  similarity_threshold: OrNull(
    Type.Number({
      minimum: 0.5,
      exclusiveMaximum: 1,
      description: "Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9.",
    }),
  ),
  spelling_threshold: Type.Optional(
    Type.Number({
      minimum: 0.5,
      exclusiveMaximum: 1,
      description:
        "The threshold where a project has no vectors, so that spellings are compared. Default: a given `similarity_threshold`, or else 0.6.",
    }),
  ),
  scope: OneOf(["project", "same_nodes", "both"], {
    title: "Scope",
    description:
      "`same_nodes` keeps only pairs that join the same two nodes; `both` adds all of those to the project's. Default: `project`.",
  }),
  fold_text: Type.Optional(
    Type.Boolean({ description: "Exact copies may differ in case, spacing and a final full stop. Default: false." }),
  ),
  keep: Type.Optional(
    OneOf(["newest", "fullest"], {
      title: "Keep",
      description: "`fullest` also merges a newer edge into an older one that says more. Default: `newest`.",
    }),
  ),
  end_replaced: Type.Optional(
    Type.Boolean({
      description:
        "In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false.",
    }),
  ),
  max_llm_calls: Limit("The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."),
  max_cost_usd: DollarLimit("The most that those requests may cost. 0 gives an estimate. Default: no limit."),
  max_changes: OrNull(Limit("A real run that plans more fails before it changes anything. Default: no limit.")),
  purge_after_days: Days("Also erase edges that this service soft-deleted longer ago. Default: never."),
  rescan: Type.Optional(
    Type.Boolean({
      description:
        "Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every edge anew. Default: false.",
    }),
  ),
  ...FieldChoice.properties,
};

const RunSettings = Type.Object({ project: ProjectName, ...compactionOptions });
/** A `CompactionInput` with its defaults filled in. An option without one stays out unless it is given. */
export type RunSettings = Static<typeof RunSettings>;

export const CompactionInput = Type.Object(
  { project: ProjectName, ...Type.Partial(Type.Object(compactionOptions)).properties },
  { title: "CompactionInput", additionalProperties: false, examples: [{ project: "acme", dry_run: true, tier: 2 }] },
);
export type CompactionInput = Static<typeof CompactionInput>;

/** What a store says about the defaults. */
export interface StoreDefaults {
  /** Its own tool keeps ended facts as history, so a run does too unless it is told otherwise. */
  keepsHistory?: boolean;
}

/**
 * The one parser of a compaction's input: for the API, the workflow and schedules. Throws `InvalidInput`. Some defaults
 * depend on the store, so a caller that does not know the store must pass on what it was given, not the result.
 */
export function parseCompactionInput(value: unknown, { keepsHistory = false }: StoreDefaults = {}): RunSettings {
  const input = parseStrictly(CompactionInput, value);
  const { dry_run = false, tier = 1, scope = "project", similarity_threshold = 0.9 } = input;
  const { keep_history = keepsHistory && typeof input.stale_after_days !== "number" } = input;
  const { stale_after_days = keep_history ? null : 30, max_llm_calls = 1000 } = input;
  const { max_changes = null, purge_after_days = null } = input;
  if (input.end_replaced && tier !== 2) throw new InvalidInput("end_replaced", "needs tier 2, as it asks Claude");
  if (similarity_threshold === null && scope !== "same_nodes") {
    throw new InvalidInput("similarity_threshold", 'may be null only with scope "same_nodes"');
  }
  if (input.match_also === "all" && input.ignore_fields === "all") {
    throw new InvalidInput("ignore_fields", 'cannot be "all" while match_also is "all"');
  }
  return {
    // Once the defaults are filled in, nothing else shows that 0.9 was asked for.
    ...(tier === 2 && input.similarity_threshold === 0.9 && { spelling_threshold: 0.9 }),
    ...input,
    dry_run,
    tier,
    stale_after_days,
    keep_history,
    similarity_threshold,
    scope,
    max_llm_calls,
    max_changes,
    purge_after_days,
  };
}

export const stageCounts = {
  exact_deduped: Count("Edges merged into an identical one."),
  stale_gc: Count("Edges erased because they ended long ago."),
  semantic_merged: Count("Edges merged into one that says the same in other words."),
};

export const CompactionResult = Type.Object(
  {
    ...stageCounts,
    audit_id: Uuid("The run's audit."),
    duration: Type.Integer({ format: "int64", minimum: 0, description: "Milliseconds." }),
  },
  { title: "CompactionResult", description: "What a run changed; for a dry run, would change; for an undo, restored." },
);
export type CompactionResult = Static<typeof CompactionResult>;
export type StageCounts = Pick<CompactionResult, keyof typeof stageCounts>;

export const ApplyInput = Type.Object(
  {
    exclude_edge_ids: Type.Optional(
      Type.Array(EdgeId, { maxItems: 100_000, description: "Leave out the changes that would drop these edges." }),
    ),
    expected_changes: Type.Optional(
      Limit("Refuse with `plan_changed` unless this many changes are planned and not left out."),
    ),
  },
  { title: "ApplyInput", additionalProperties: false, examples: [{ exclude_edge_ids: ["edge-17"] }] },
);
export type ApplyInput = Static<typeof ApplyInput>;

export const ExclusionsInput = Type.Object(
  {
    add: Type.Optional(Type.Array(EdgeId, { maxItems: 100_000, description: "No apply may change these edges." })),
    remove: Type.Optional(Type.Array(EdgeId, { maxItems: 100_000, description: "Put these back in the plan." })),
    add_matching: Type.Optional(ChangeFilter),
    remove_matching: Type.Optional(ChangeFilter),
    keep_apart: Type.Optional(
      Type.Boolean({
        description: "Also decide that the pairs which this request adds differ, so that no later run merges them.",
      }),
    ),
  },
  {
    title: "ExclusionsInput",
    description: "A filter stands for every open change that it lists, and `{}` for all of them.",
    additionalProperties: false,
    examples: [{ add: ["edge-17"], remove: ["edge-9"] }],
  },
);
export type ExclusionsInput = Static<typeof ExclusionsInput>;

export const Exclusions = Type.Object(
  {
    excluded: Count("The planned changes that are now excluded."),
    decided: Type.Optional(Count("With `keep_apart`, the decisions that were stored.")),
  },
  { title: "Exclusions" },
);
export type Exclusions = Static<typeof Exclusions>;

export const UndoInput = Type.Object(
  {
    edge_ids: Type.Optional(
      Type.Array(EdgeId, {
        minItems: 1,
        maxItems: 100_000,
        description: "Revert only the changes that dropped these edges. Default: the whole run.",
      }),
    ),
    keep_apart: Type.Optional(
      Type.Boolean({
        description: "Record the pairs as `distinct`, so that they do not merge again. Default: true with `edge_ids`.",
      }),
    ),
    force: Type.Optional(
      Type.Boolean({
        description:
          "With `edge_ids`, restore those edges even if their survivor, source or project has since been changed or removed. Default: false.",
      }),
    ),
  },
  { title: "UndoInput", additionalProperties: false, examples: [{ edge_ids: ["edge-17"] }] },
);
export type UndoInput = Static<typeof UndoInput>;

export const RunInput = Type.Object(
  {
    ...RunSettings.properties,
    exclude_edge_ids: ApplyInput.properties.exclude_edge_ids,
    ...UndoInput.properties,
    subject: Type.Optional(Subject),
  },
  { title: "RunInput", description: "The input with its defaults. An apply or undo repeats that of its parent." },
);
export type RunInput = Static<typeof RunInput>;
