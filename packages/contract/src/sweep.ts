import Type, { type Static } from "typebox";
import { compactionOptions, parseCompactionInput, stageCounts } from "./compaction.ts";
import { InvalidInput, parseStrictly } from "./parse.ts";
import { Count, DollarLimit, Limit, Notice, OneOf, OrNull, ProjectName, Time, Uuid } from "./primitives.ts";
import { Run, RunDetails, RunStatus } from "./run.ts";

const Projects = Type.Union([Type.Array(ProjectName, { minItems: 1, maxItems: 1000 }), OneOf(["all"])], {
  title: "ScheduledProjects",
  description: "A list, or `all`: every project that has edges when the sweep begins.",
});

const totalCalls = Limit("The most requests to Claude in all the runs of one sweep. Default: 10000.");

/** What a sweep does. A schedule says the same of each of its firings. */
export const sweepOptions = {
  projects: Projects,
  input: Type.Optional(
    Type.Object(Type.Partial(Type.Object(compactionOptions)).properties, {
      title: "RunOptionsInput",
      additionalProperties: false,
      description: "The input of each run, without `project`.",
    }),
  ),
  merge_nodes: Type.Optional(
    Type.Boolean({
      description: "Merge each project's nodes before its compaction, under the same limits. Default: false.",
    }),
  ),
  skip_unchanged: Type.Optional(
    Type.Boolean({ description: "Pass over a project in which a run could find nothing new. Default: false." }),
  ),
  max_total_llm_calls: Type.Optional(totalCalls),
  max_total_cost_usd: DollarLimit("The most that those requests may cost. Default: no limit."),
};

/** The same options, as a sweep or a schedule shows them. */
export const shownSweepOptions = {
  ...sweepOptions,
  input: Type.Object(compactionOptions, {
    title: "RunOptions",
    description: "The input of each run, with the defaults that a run would take now.",
  }),
  max_total_llm_calls: totalCalls,
};

export const SweepInput = Type.Object(
  {
    ...sweepOptions,
    nodes_only: Type.Optional(
      Type.Boolean({ description: "Merge each project's nodes, and compact nothing. Default: false." }),
    ),
  },
  { title: "SweepInput", additionalProperties: false, examples: [{ projects: "all", input: { dry_run: true } }] },
);
export type SweepInput = Static<typeof SweepInput>;

/** A sweep as it is stored. `input` holds only what was given, as a run's defaults can depend on the store. */
export type SweepDefinition = SweepInput & Required<Pick<SweepInput, "input" | "max_total_llm_calls">>;

/** Throws `InvalidInput`. */
export function parseSweepInput(value: unknown): SweepDefinition {
  const given = parseStrictly(SweepInput, value);
  const { projects, input = {}, merge_nodes, nodes_only, skip_unchanged } = given;
  try {
    parseCompactionInput({ ...input, project: "any" });
  } catch (error) {
    throw error instanceof InvalidInput ? new InvalidInput(`input.${error.field}`, error.problem) : error;
  }
  return {
    projects: projects === "all" ? projects : [...new Set(projects)],
    input,
    max_total_llm_calls: given.max_total_llm_calls ?? 10_000,
    max_total_cost_usd: given.max_total_cost_usd,
    ...(merge_nodes && { merge_nodes }),
    ...(nodes_only && { nodes_only }),
    ...(skip_unchanged && { skip_unchanged }),
  };
}

export const SweepFollowUpInput = Type.Object(
  {
    projects: Type.Optional(
      Type.Array(ProjectName, { minItems: 1, maxItems: 1000, description: "Only these. Default: all of the sweep's." }),
    ),
  },
  { title: "SweepFollowUpInput", additionalProperties: false, examples: [{ projects: ["acme"] }] },
);
export type SweepFollowUpInput = Static<typeof SweepFollowUpInput>;

export const SweepKind = OneOf(["compact", "nodes", "apply", "undo"], { title: "SweepKind" });
export type SweepKind = Static<typeof SweepKind>;

const outcomeCounts = {
  waiting: Count("Projects that have not had their turn."),
  running: Count("Projects under way."),
  done: Count("Projects whose runs succeeded, with no work left."),
  unchanged: Count("Projects passed over by `skip_unchanged`."),
  cut_short: Count("Projects whose runs succeeded, but in which a limit on requests or dollars left work."),
  busy: Count("Projects passed over, as another run was under way."),
  failed: Count("Projects with a run that failed, or could not start."),
  canceled: Count("Projects whose run was cancelled, or that a stopped sweep did not reach."),
};

export const Outcomes = Type.Object(outcomeCounts, { title: "Outcomes" });
export type Outcomes = Static<typeof Outcomes>;

export type Outcome = keyof Outcomes;
export const OUTCOMES = Object.keys(outcomeCounts) as Outcome[];
export const Outcome = OneOf(OUTCOMES, { title: "Outcome" });

const SweepResult = Type.Object(stageCounts, {
  title: "SweepResult",
  description: "What the runs that have ended changed; in a dry sweep, would change; in an undo, restored.",
});

export const Sweep = Type.Object(
  {
    id: Uuid("The sweep."),
    kind: SweepKind,
    parent_id: OrNull(Uuid("The sweep that this one applies or undoes.")),
    schedule: OrNull(Type.String({ description: "The schedule of which it is a firing." })),
    status: RunStatus,
    ...shownSweepOptions,
    outcomes: Outcomes,
    result: SweepResult,
    details: RunDetails,
    warnings: Type.Array(Notice),
    error: OrNull(Notice),
    created_at: Time(),
    finished_at: OrNull(Time()),
    undoable_until: OrNull(Time({ description: "Until then all of it can be applied or undone." })),
  },
  {
    title: "Sweep",
    description:
      "One operation over many projects. It has `succeeded` once every project has had its turn: `outcomes` says how they fared. `details` sums the runs' details.",
  },
);
export type Sweep = Static<typeof Sweep>;

export const WaitingReviews = Count("The pairs that wait for a person now, counted up to 100.");

export const SweptProject = Type.Object(
  {
    project: ProjectName,
    outcome: Outcome,
    result: SweepResult,
    waiting_reviews: WaitingReviews,
    error: OrNull(Notice),
    runs: Type.Array(Run, { description: "Its runs in this sweep, oldest first." }),
  },
  { title: "SweptProject" },
);
export type SweptProject = Static<typeof SweptProject>;
