import type { Sweep } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo } from "../routes.ts";
import { tallyOf } from "../runs/outcome.ts";
import { Badge } from "../runs/status-badge.tsx";
import { count, dollars, number } from "../ui/format.ts";
import { type Stat, Stats } from "../ui/stats.tsx";
import { costOf, edgesIn, isSurvey, OUTCOMES, type Outcome, projectsIn, statusOfSweep, verbOf } from "./wording.ts";

const MOST_COUNTED = 100;

export const SweepBadge = ({ sweep }: { sweep: Sweep }): JSX.Element => <Badge status={statusOfSweep(sweep)} />;

/** How far a sweep has come, what it removed and cost, and a link to the projects of each outcome. */
export function SweepSummary({ sweep }: { sweep: Sweep }): JSX.Element {
  const { waiting, running } = sweep.outcomes;
  const all = projectsIn(sweep);
  const ended = all - waiting - running;
  return (
    <>
      {sweep.finished_at === null && (
        <p class="sweep-progress">
          <progress aria-label="Projects that have had their turn" value={ended} max={Math.max(all, 1)} />
          <span class="muted">
            {all === 0 ? "Listing the projects" : `${number(ended)} of ${count(all, "project")}`}
          </span>
        </p>
      )}
      <Stats stats={statsOf(sweep)} />
      <OutcomeLinks sweep={sweep} />
    </>
  );
}

function statsOf(sweep: Sweep): Stat[] {
  const { kind, details } = sweep;
  const tally = tallyOf(sweep);
  const edges = edgesIn(tally);
  const share =
    details.edges_scanned > 0 &&
    `${Math.round((100 * edges) / details.edges_scanned)}% of ${number(details.edges_scanned)}`;
  const open = details.reserved_usd > 0 ? `, and up to ${dollars(details.reserved_usd)} without a reply` : "";
  const nodeVerb = kind === "undo" ? "restored" : isSurvey(sweep) ? "planned to merge" : "merged";
  const stats: (Stat | false)[] = [
    { label: "Projects", value: projectsIn(sweep), note: sweep.projects === "all" ? "of the whole store" : "as named" },
    kind !== "nodes" && {
      label: `Edges ${verbOf(sweep)}`,
      value: edges,
      note: (kind === "compact" && share) || "in all",
    },
    (kind === "nodes" || tally.node > 0) && {
      label: `Nodes ${nodeVerb}`,
      value: tally.node,
      note: "under another name",
    },
    tally.end > 0 && {
      label: "Replaced facts",
      value: tally.end,
      note: kind === "undo" ? "no longer ended" : "given an end",
    },
    { label: "Cost", value: costOf(sweep), note: `for ${count(details.llm_calls, "request")} to Claude${open}` },
  ];
  return stats.filter((stat) => stat !== false);
}

function OutcomeLinks({ sweep: { id, outcomes, finished_at } }: { sweep: Sweep }): JSX.Element {
  const reviews = useLoad(
    () => api({ isLong: true }).sweptProjects(id, { has_reviews: true, limit: MOST_COUNTED }).page(),
    [id, finished_at],
  ).data;
  const seen = (Object.keys(OUTCOMES) as Outcome[]).filter((outcome) => outcomes[outcome] > 0);
  return (
    <nav class="outcomes" aria-label="Projects by outcome">
      {seen.map((outcome) => (
        <a key={outcome} class={`badge ${OUTCOMES[outcome][1]}`} href={linkTo.sweep(id, { outcome })}>
          {number(outcomes[outcome])} {OUTCOMES[outcome][0].toLowerCase()}
        </a>
      ))}
      {!!reviews?.items.length && (
        <a class="badge info" href={linkTo.sweep(id, { outcome: "has_reviews" })}>
          {reviews.items.length}
          {reviews.next_cursor && "+"} to review
        </a>
      )}
    </nav>
  );
}
