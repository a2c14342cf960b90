import type { Query as ApiQuery, ProjectChange } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { STAGES, STATES } from "../pairs/wording.ts";
import { ProjectFrame } from "../projects/project-frame.tsx";
import { linkTo, type Query } from "../routes.ts";
import { ChangeCard } from "../runs/change-card.tsx";
import { titleOf } from "../runs/outcome.ts";
import { chosen, Filter } from "../ui/filter.tsx";
import { moment } from "../ui/format.ts";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Search } from "../ui/search.tsx";
import { Empty } from "../ui/states.tsx";

export function HistoryPage({ project, query }: { project: string; query: Query }): JSX.Element {
  const filter = { q: query.q, stage: chosen(STAGES, query.stage), state: chosen(STATES, query.state) };
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <ProjectFrame project={project} part="History">
      <div class="filters">
        <Search label="A fact's words or id" query={query} />
        <Filter label="Stage" name="stage" labels={STAGES} query={query} />
        <Filter label="State now" name="state" labels={STATES} query={query} />
      </div>
      <HistoryList
        project={project}
        filter={filter}
        after={query.after}
        whenEmpty={isFiltered ? "No change matches" : "No run has planned a change yet"}
      >
        {filter.q && (
          <>
            A fact that no run touched is among the <a href={linkTo.edges(project, filter.q)}>edges</a>. Once a run's
            undo window has closed, its changes are found only by id.
          </>
        )}
      </HistoryList>
    </ProjectFrame>
  );
}

interface HistoryListProps {
  project: string;
  filter: ApiQuery<"listProjectChanges">;
  after?: string;
  whenEmpty: string;
  /** Said below `whenEmpty`. */
  children?: ComponentChildren;
}

/** Changes, newest first, under the run that each belongs to. */
export function HistoryList({ project, filter, after, whenEmpty, children }: HistoryListProps): JSX.Element {
  const load = useLoad(
    (signal) =>
      api({ isLong: true })
        .projectChanges(project, { ...filter, limit: PAGE_SIZE, signal })
        .page(after),
    [JSON.stringify(filter), after],
  );
  return (
    <Paged load={load} what="changes" after={after} whenEmpty={<Empty title={whenEmpty}>{children}</Empty>}>
      {({ items }) => <RunChanges changes={items} />}
    </Paged>
  );
}

/** Each change below the name of its run. */
export function RunChanges({ changes }: { changes: ProjectChange[] }): JSX.Element {
  return (
    <>
      {changes.map((change, place) => (
        <div key={`${change.compaction_id} ${change.edge_id}`} class="stack">
          {change.compaction_id !== changes[place - 1]?.compaction_id && <RunHeading {...change} />}
          <ChangeCard change={change} kind={change.run_kind} />
        </div>
      ))}
    </>
  );
}

function RunHeading({ compaction_id, run_kind, dry_run, run_created_at }: ProjectChange): JSX.Element {
  return (
    <h2 class="run-heading">
      <a href={linkTo.run(compaction_id)}>{titleOf({ kind: run_kind, input: { dry_run } })}</a>{" "}
      <span class="muted">{moment(run_created_at)}</span>
    </h2>
  );
}
