import type { ForgottenProject, Page as PageOf, Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { problemOf } from "../api/errors.ts";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { runsAfter } from "../runs/aftermath.ts";
import { isUnderWay } from "../runs/outcome.ts";
import { Paged, SHORT_PAGE_SIZE } from "../ui/pager.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Stats } from "../ui/stats.tsx";
import { COUNTS } from "./counts.ts";
import { DeletedProject, DeleteProject } from "./delete-project.tsx";
import { DryRunButton } from "./dry-run-dialog.tsx";
import { EdgeChart } from "./edge-chart.tsx";
import { ProjectFrame } from "./project-frame.tsx";
import { RunTable } from "./run-table.tsx";

/** A page of runs. The applies and undos of its runs may be on the pages before, so those are read too. */
async function loadRuns(project: string, after?: string): Promise<PageOf<Run> & { known: Run[] }> {
  const page = await api().runs({ project, limit: SHORT_PAGE_SIZE }).page(after);
  const [first] = page.items;
  return { ...page, known: [...(after && first ? await runsAfter(first) : []), ...page.items] };
}

export function ProjectPage({ project, query: { after } }: { project: string; query: Query }): JSX.Element {
  const [forgotten, setForgotten] = useState<ForgottenProject>();
  return forgotten ? (
    <DeletedProject {...forgotten} />
  ) : (
    <Runs project={project} after={after} onDeleted={setForgotten} />
  );
}

interface RunsProps {
  project: string;
  after?: string;
  onDeleted(forgotten: ForgottenProject): void;
}

function Runs({ project, after, onDeleted }: RunsProps): JSX.Element {
  const mayWrite = useMayWrite();
  const runs = useLoad(() => loadRuns(project, after), [after], { isChanging: ({ items }) => items.some(isUnderWay) });
  // Counting can take seconds, so it does not keep pace with a run, and is repeated when that ends.
  const isBusy = runs.data?.items.some(isUnderWay) ?? false;
  const summary = useLoad(() => api({ isLong: true }).project(project), [isBusy]);
  const isUnknown = [400, 403, 404].includes(problemOf(summary.error)?.status ?? 0);

  const actions = (
    <>
      {mayWrite && (
        <a class="button" href={linkTo.import(project)}>
          Import
        </a>
      )}
      <DryRunButton label="Merge nodes…" project={project} options={{ subject: "nodes" }} />
      <DryRunButton label="Start a dry run…" class="primary" project={project} />
    </>
  );

  return (
    <ProjectFrame project={project} part="Runs" actions={!isUnknown && actions} edition={isBusy}>
      <Loaded load={summary} what="counts">
        {({ counts }) => <Stats stats={COUNTS.map(({ name, ...stat }) => ({ ...stat, value: counts[name] }))} />}
      </Loaded>
      {!isUnknown && (
        <Paged load={runs} what="runs" after={after}>
          {({ items, known }) => (
            <>
              <EdgeChart runs={items} known={known} liveNow={after ? undefined : summary.data?.counts.live} />
              {items.length === 0 ? (
                <Empty title="No runs yet">
                  A dry run changes nothing. It lists what would go and why, and you choose what to apply.
                </Empty>
              ) : (
                <RunTable runs={items} known={known} />
              )}
            </>
          )}
        </Paged>
      )}
      {mayWrite && !isUnknown && <DeleteProject project={project} onDeleted={onDeleted} />}
    </ProjectFrame>
  );
}
