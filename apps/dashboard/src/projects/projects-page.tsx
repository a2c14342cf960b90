import type { ListedProject } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { isUnderWay } from "../runs/outcome.ts";
import { LastSweep } from "../sweeps/last-sweep.tsx";
import { SurveyButton } from "../sweeps/survey-dialog.tsx";
import { chosen, Filter } from "../ui/filter.tsx";
import { number } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Paged, SHORT_PAGE_SIZE } from "../ui/pager.tsx";
import { Search } from "../ui/search.tsx";
import { Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { COUNTS } from "./counts.ts";
import { ProjectCell } from "./project-cell.tsx";
import { LastRuns, PROJECT_STATES } from "./project-states.tsx";

const ORDERS = { attention: "In need of attention first" };

export function ProjectsPage({ query }: { query: Query }): JSX.Element {
  const { q, after } = query;
  const state = chosen(PROJECT_STATES, query.state);
  const order = chosen(ORDERS, query.order) ?? "name";
  const wanted = { q, state, order, limit: SHORT_PAGE_SIZE } as const;
  const isPlain = !q && !state && order === "name";
  const load = useLoad(() => api({ isLong: !isPlain }).projects(wanted).page(after), [q, state, order, after], {
    isChanging: ({ items }) => items.some(({ last_run }) => isUnderWay(last_run)),
  });
  const importLink = useMayWrite() && (
    <a class="button primary" href={linkTo.import()}>
      Import a file
    </a>
  );
  const hasProjects = !isPlain || !!load.data?.items.length;
  return (
    <Page title="Projects" actions={hasProjects && <SurveyButton label="Survey all projects…" class="primary" />}>
      <LastSweep />
      {hasProjects && (
        <div class="filters">
          <Search label="Part of a name" query={query} />
          <Filter label="State" name="state" labels={PROJECT_STATES} query={query} />
          <Filter label="Order" name="order" unset="By name" labels={ORDERS} query={query} />
        </div>
      )}
      <Paged load={load} what="projects" after={after}>
        {({ items, next_cursor }) => {
          if (items.length > 0) return <ProjectTable projects={items} />;
          if (next_cursor)
            return <Empty title="None so far">More projects are left to look at, on the next page.</Empty>;
          if (after) return <Empty title="No more projects" />;
          if (state) return <Empty title="No project matches" />;
          if (q) return <Empty title="No project's name holds that" />;
          return (
            <Empty title="No projects yet" action={importLink}>
              A project appears here once it has edges. Start with the file that your memory tool wrote.
            </Empty>
          );
        }}
      </Paged>
    </Page>
  );
}

function ProjectTable({ projects }: { projects: ListedProject[] }): JSX.Element {
  const counted = COUNTS.map(({ label, note }) => ({ text: label, class: "numeric" as const, title: note }));
  return (
    <Table headings={["Project", ...counted, "Last run"]}>
      {projects.map(({ project, counts, ...listed }) => (
        <tr key={project}>
          <ProjectCell project={project} />
          {counts ? (
            COUNTS.map(({ name, label }) => (
              <td key={name} class={counts[name] ? "numeric" : "numeric muted"} data-label={label}>
                {number(counts[name])}
              </td>
            ))
          ) : (
            <td class="numeric muted" colSpan={COUNTS.length}>
              Large: open it to count its edges
            </td>
          )}
          <td class="wide">
            <LastRuns project={project} {...listed} />
          </td>
        </tr>
      ))}
    </Table>
  );
}
