import type { Sweep, SweptProject } from "@compactor/client";
import type { Outcome } from "@compactor/contract";
import { inFlagSpelling } from "./flag-spelling.ts";
import { changesIn, countsOf, describeOutcome, describeTier2, describeWarnings, TITLES } from "./summary.ts";
import { count, number, shorten, table } from "./text.ts";

/** The first few projects of a list. */
export interface Sample {
  projects: SweptProject[];
  hasMore: boolean;
}

export interface SweepReport {
  sweep: Sweep;
  mostRemoved: Sample;
  withReviews: Sample;
  byOutcome: Record<"failed" | "cut_short" | "busy", Sample>;
}

const OUTCOME_WORDS: Record<Outcome, string> = {
  done: "done",
  unchanged: "unchanged",
  cut_short: "cut short by a limit",
  busy: "busy with another run",
  failed: "failed",
  canceled: "cancelled",
  running: "under way",
  waiting: "waiting",
};

export const projectsIn = ({ outcomes }: Sweep): number => Object.values(outcomes).reduce((sum, one) => sum + one);

export const describeOutcomes = ({ outcomes }: Sweep): string =>
  (Object.keys(OUTCOME_WORDS) as Outcome[])
    .filter((outcome) => outcomes[outcome] > 0)
    .map((outcome) => `${number(outcomes[outcome])} ${OUTCOME_WORDS[outcome]}`)
    .join(", ");

function headline(sweep: Sweep): string {
  const state = {
    queued: "it waits for a worker; ",
    running: "so far ",
    succeeded: "",
    failed: "the sweep stopped; ",
    canceled: "the sweep was cancelled; ",
  }[sweep.status];
  const { nodes_merged } = sweep.details;
  const isOnNodes =
    sweep.kind === "nodes" || (sweep.parent_id !== null && nodes_merged > 0 && nodes_merged === changesIn(sweep));
  // The edges of a project that was passed over are not counted.
  const isWhole = sweep.outcomes.unchanged === 0;
  return `${count(projectsIn(sweep), "project")}: ${state}${describeOutcome(sweep, isOnNodes, isWhole)}`;
}

function section(title: string, { projects, hasMore }: Sample, say: (project: SweptProject) => string): string[] {
  if (projects.length === 0) return [];
  const rows = table(projects.map((one) => [shorten(JSON.stringify(one.project), 60), say(one)]));
  return ["", title, ...[...rows, ...(hasMore ? ["… and more"] : [])].map((line) => `  ${line}`)];
}

const edgesIn = ({ result }: SweptProject): number => result.exact_deduped + result.stale_gc + result.semantic_merged;
const nodesIn = ({ runs }: SweptProject): number => runs.reduce((sum, { details }) => sum + details.nodes_merged, 0);

/** The totals, and the projects that need a look. */
export function summarizeSweep({ sweep, mostRemoved, withReviews, byOutcome }: SweepReport): string[] {
  const { parent_id, input, kind, merge_nodes, warnings, error } = sweep;
  const totals = Object.entries(countsOf(sweep)).filter(([, total]) => total > 0);
  const changed = mostRemoved.projects.filter((one) => edgesIn(one) + nodesIn(one) > 0);
  const mayHaveAsked = parent_id === null && (input.tier === 2 || kind === "nodes" || merge_nodes);
  const why = ({ error, runs }: SweptProject): string =>
    inFlagSpelling(error?.message ?? "") + (error?.code === "too_many_changes" ? ` Run ${runs.at(-1)?.id}` : "");
  const notes = [
    ...(mayHaveAsked ? describeTier2(sweep) : []),
    ...describeWarnings(warnings),
    ...(error ? [`error: ${inFlagSpelling(error.message)}`] : []),
  ];
  return [
    headline(sweep),
    ...table(totals.map(([stage, total]) => [`  ${TITLES[stage as keyof typeof TITLES]}`, number(total)])),
    ...(projectsIn(sweep) > 0 ? [`Projects: ${describeOutcomes(sweep)}.`] : []),
    ...section("Most changes", { projects: changed, hasMore: false }, (one) => {
      const changes = edgesIn(one) > 0 ? count(edgesIn(one), "edge") : count(nodesIn(one), "node");
      return `${changes}, run ${one.runs.at(-1)?.id}`;
    }),
    ...section("Failed", byOutcome.failed, why),
    ...section("Busy", byOutcome.busy, why),
    ...section("Cut short by a limit", byOutcome.cut_short, ({ runs }) => {
      const unverified = runs.reduce((sum, { details }) => sum + details.unverified, 0);
      return `${count(unverified, "pair")} left`;
    }),
    ...section("Waiting for review", withReviews, ({ waiting_reviews }) => count(waiting_reviews, "pair")),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}
