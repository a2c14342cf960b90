import type { ListedProject, Run } from "@compactor/client";
import type { JSX } from "preact";
import { linkTo } from "../routes.ts";
import { titleOf } from "../runs/outcome.ts";
import { StatusBadge, wentWell } from "../runs/status-badge.tsx";
import { moment } from "../ui/format.ts";

/** The service counts no further. */
const MOST_REVIEWS = 100;

export const PROJECT_STATES: Record<ListedProject["states"][number], string> = {
  failed: "Failed",
  cut_short: "Cut short",
  has_reviews: "To review",
};

export function ReviewLink({ project, pairs }: { project: string; pairs: number }): JSX.Element | null {
  if (pairs === 0) return null;
  return (
    <a class="badge info" href={linkTo.review(project)}>
      {pairs}
      {pairs >= MOST_REVIEWS && "+"} to review
    </a>
  );
}

/** The last run; and the last one on nodes too if that went wrong, since a later compaction would hide it. */
export function LastRuns({
  project,
  last_run,
  last_node_run,
  waiting_reviews,
}: Omit<ListedProject, "counts">): JSX.Element {
  const isNodeRunHidden = last_node_run && last_node_run.id !== last_run?.id && !wentWell(last_node_run);
  return (
    <>
      {last_run ? <RunLine run={last_run} /> : <span class="muted">No run yet</span>}
      {isNodeRunHidden && <RunLine run={last_node_run} />}
      <ReviewLink project={project} pairs={waiting_reviews} />
    </>
  );
}

function RunLine({ run }: { run: Run }): JSX.Element {
  return (
    <div>
      <a href={linkTo.run(run.id)}>{titleOf(run)}</a> <span class="muted">{moment(run.created_at)}</span>{" "}
      {!wentWell(run) && <StatusBadge run={run} />}
    </div>
  );
}
