import type { Sweep, SweptProject } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { ProjectCell } from "../projects/project-cell.tsx";
import { ReviewLink } from "../projects/project-states.tsx";
import { linkTo, type Query } from "../routes.ts";
import { isUnderWay, outcomeOf, titleOf } from "../runs/outcome.ts";
import { Badge, StatusBadge, wentWell } from "../runs/status-badge.tsx";
import { chosen, Filter } from "../ui/filter.tsx";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { OUTCOMES, type Outcome } from "./wording.ts";

const LABELS = Object.fromEntries(Object.entries(OUTCOMES).map(([outcome, [label]]) => [outcome, label]));
const CHOICES = { ...(LABELS as Record<Outcome, string>), has_reviews: "To review" };

export function SweptProjects({ sweep, query }: { sweep: Sweep; query: Query }): JSX.Element {
  const choice = chosen(CHOICES, query.outcome);
  const filter = choice === "has_reviews" ? { has_reviews: true } : { outcome: choice };
  const load = useLoad(
    () =>
      api({ isLong: true })
        .sweptProjects(sweep.id, { ...filter, limit: PAGE_SIZE })
        .page(query.after),
    [choice, query.after, isUnderWay(sweep)],
  );
  const empty = <Empty title={choice ? "No project has this outcome" : "No projects"} />;
  return (
    <>
      <div class="filters">
        <h2 class="grows">Projects, most changes first</h2>
        <Filter label="Outcome" name="outcome" labels={CHOICES} query={query} />
      </div>
      <Paged load={load} what="projects" after={query.after} whenEmpty={empty}>
        {({ items }) => <ProjectTable items={items} />}
      </Paged>
    </>
  );
}

function ProjectTable({ items }: { items: SweptProject[] }): JSX.Element {
  return (
    <Table label="Projects" headings={["Project", "Outcome", "Runs"]}>
      {items.map(({ project, outcome, error, runs, waiting_reviews }) => (
        <tr key={project}>
          <ProjectCell project={project} />
          <td class="wide">
            <Badge status={OUTCOMES[outcome]} /> <ReviewLink project={project} pairs={waiting_reviews} />
          </td>
          <td class="wide">
            {runs.map((run) => (
              <div key={run.id}>
                <a href={linkTo.run(run.id)}>{titleOf(run)}</a> {outcomeOf(run)}{" "}
                {!wentWell(run) && (runs.length > 1 || outcome === "done") && <StatusBadge run={run} />}
              </div>
            ))}
            {error && <small>{error.message}</small>}
          </td>
        </tr>
      ))}
    </Table>
  );
}
