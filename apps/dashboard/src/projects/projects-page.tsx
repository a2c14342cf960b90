import type { ListedProject } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { isUnderWay, titleOf } from "../runs/outcome.ts";
import { StatusBadge, wentWell } from "../runs/status-badge.tsx";
import { moment, number } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Paged } from "../ui/pager.tsx";
import { Search } from "../ui/search.tsx";
import { Empty } from "../ui/states.tsx";
import { COUNTS } from "./counts.ts";

const PAGE_SIZE = 25;

export function ProjectsPage({ query }: { query: Query }): JSX.Element {
  const { q, after } = query;
  const load = useLoad(() => api({ isLong: !!q }).projects({ q, limit: PAGE_SIZE }).page(after), [q, after], {
    isChanging: ({ items }) => items.some(({ last_run }) => isUnderWay(last_run)),
  });
  const importLink = useMayWrite() && (
    <a class="button primary" href={linkTo.import()}>
      Import a file
    </a>
  );
  return (
    <Page
      title="Projects"
      actions={(q || !!load.data?.items.length) && <Search label="Part of a name" query={query} />}
    >
      <Paged load={load} what="projects" after={after}>
        {({ items }) =>
          items.length === 0 && q ? (
            <Empty title="No project's name holds that" />
          ) : items.length === 0 ? (
            <Empty title={after ? "No more projects" : "No projects yet"} action={importLink}>
              A project appears here once it has edges. Start with the file that your memory tool wrote.
            </Empty>
          ) : (
            <ProjectTable projects={items} />
          )
        }
      </Paged>
    </Page>
  );
}

function ProjectTable({ projects }: { projects: ListedProject[] }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          <th>Project</th>
          {COUNTS.map(({ label, note }) => (
            <th key={label} class="numeric" title={note}>
              {label}
            </th>
          ))}
          <th>Last run</th>
        </tr>
      </thead>
      <tbody>
        {projects.map(({ project, counts, last_run }) => (
          <tr key={project}>
            <th scope="row">
              <a href={linkTo.project(project)} dir="auto">
                {project}
              </a>
            </th>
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
              {last_run ? (
                <>
                  <a href={linkTo.run(last_run.id)}>{titleOf(last_run)}</a>{" "}
                  <span class="muted">{moment(last_run.created_at)}</span>{" "}
                  {!wentWell(last_run) && <StatusBadge run={last_run} />}
                </>
              ) : (
                <span class="muted">No run yet</span>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
