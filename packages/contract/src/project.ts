import Type, { type Static } from "typebox";
import { IncomingEdge } from "./edge.ts";
import { InvalidInput } from "./parse.ts";
import { Count, Notice, OneOf, OrNull, ProjectName, Uuid } from "./primitives.ts";
import { Run } from "./run.ts";
import { WaitingReviews } from "./sweep.ts";

export const EdgeCounts = Type.Object(
  {
    live: Count("Edges without `deleted_at`."),
    soft_deleted: Count("Edges with `deleted_at`."),
    stale: Count("Edges, live or not, that ended over 30 days ago."),
    without_embedding: Count("Live edges that have no vector."),
  },
  { title: "EdgeCounts" },
);
export type EdgeCounts = Static<typeof EdgeCounts>;

export const PROJECT_STATES = ["failed", "cut_short", "has_reviews"] as const;

export const ProjectState = OneOf([...PROJECT_STATES], {
  title: "ProjectState",
  description:
    "Why a project needs attention: its newest run on edges, or on nodes, failed or was cut short by a limit; or pairs wait for a person.",
});
export type ProjectState = Static<typeof ProjectState>;

export const Project = Type.Object(
  {
    project: ProjectName,
    counts: EdgeCounts,
    last_run: OrNull(Run),
    last_node_run: OrNull(Run),
    states: Type.Array(ProjectState),
    waiting_reviews: WaitingReviews,
  },
  { title: "Project" },
);
export type Project = Static<typeof Project>;

/** A list counts no further into a project, so that a large one does not slow its neighbours' page. */
export const COUNTED_IN_LISTS = 25_000;

export const ListedProject = Type.Object(
  { ...Project.properties, counts: OrNull(EdgeCounts) },
  {
    title: "ListedProject",
    description: `\`counts\` is null for a project that had over ${COUNTED_IN_LISTS} edges within the last minute; get that project to count them.`,
  },
);
export type ListedProject = Static<typeof ListedProject>;

export const ForgottenProject = Type.Object(
  {
    project: ProjectName,
    audit_id: Uuid("The audit, of the kind `forget`."),
    edges: Count("Edges erased from the built-in table, live or not."),
    runs: Count("Runs that lost all but their counts and audits."),
    decisions: Count("Decisions erased."),
    edges_stay: Type.Boolean({ description: "Whether your own store has edges of the project. It is never touched." }),
  },
  { title: "ForgottenProject" },
);
export type ForgottenProject = Static<typeof ForgottenProject>;

/** A URL takes these for steps between folders, however they are escaped. */
export function requireReachableName(project: string): void {
  if (project !== "." && project !== "..") return;
  throw new InvalidInput("project", `cannot be "${project}", which no URL reaches; import under another name`);
}

export const ImportResult = Type.Object(
  {
    inserted: Count("New edges."),
    updated: Count("Stored edges that changed."),
    unchanged: Count("Stored edges that stayed as they were."),
    skipped: Count("Bad rows left out under `on_error=skip`."),
    format: Type.String({ description: "`ndjson`, `json`, `csv`, `markdown`, `parquet` or `graphml`." }),
    columns: Type.Record(Type.String(), Type.Array(Type.String()), {
      description: "For each field that the file has, the columns or keys that were read as it.",
    }),
    other_columns: Type.Array(Type.String(), { description: "The first 100 of those that went to `attributes`." }),
    group: Type.Optional(Type.String({ description: "The project or group that the stored rows name, if any." })),
    warnings: Type.Array(Notice),
    first_edges: Type.Optional(Type.Array(IncomingEdge, { description: "In a dry run: the first 10, as read." })),
  },
  { title: "ImportResult" },
);
export type ImportResult = Static<typeof ImportResult>;
