import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { isUnderWay } from "../runs/outcome.ts";
import { Page } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Stats } from "../ui/stats.tsx";
import { COUNTS } from "./counts.ts";
import { DryRunDialog } from "./dry-run-dialog.tsx";
import { EdgeChart } from "./edge-chart.tsx";
import { RunTable } from "./run-table.tsx";
import { trailTo } from "./trail.ts";

const RUNS_PER_PAGE = 25;
const REVIEWS_COUNTED = 99;

export function ProjectPage({ project, query: { after } }: { project: string; query: Query }): JSX.Element {
  const [isStarting, setStarting] = useState(false);
  const runs = useLoad(
    () => api().runs({ project, limit: RUNS_PER_PAGE }).page(after),
    [after],
    ({ items }) => items.some(isUnderWay),
  );
  // Counting can take seconds, so it is repeated only when a run starts or ends.
  const isBusy = runs.data?.items.some(isUnderWay) ?? false;
  const summary = useLoad(() => api().project(project), [isBusy]);
  const reviews = useLoad(() => api().reviews(project, { limit: REVIEWS_COUNTED }).page(), [isBusy]).data;

  const actions = (
    <>
      <a class="button" href={linkTo.import(project)}>
        Import
      </a>
      <a class="button" href={linkTo.review(project)}>
        Review queue
        {!!reviews?.items.length && (
          <span class="badge warning">{`${reviews.items.length}${reviews.next_cursor ? "+" : ""}`}</span>
        )}
      </a>
      <button type="button" class="primary" onClick={() => setStarting(true)}>
        Start a dry run…
      </button>
    </>
  );

  return (
    <Page title={project} trail={trailTo()} actions={!summary.error && actions}>
      <Loaded load={summary} what="counts">
        {({ counts }) => <Stats stats={COUNTS.map(({ name, ...stat }) => ({ ...stat, value: counts[name] }))} />}
      </Loaded>
      {!summary.error && (
        <Loaded load={runs} what="runs">
          {({ items, next_cursor }) => (
            <>
              <EdgeChart runs={items} liveNow={after ? undefined : summary.data?.counts.live} />
              {items.length === 0 ? (
                <Empty title="No runs yet">
                  A dry run changes nothing. It lists what would go and why, and you choose what to apply.
                </Empty>
              ) : (
                <RunTable runs={items} />
              )}
              <Pager after={after} next={next_cursor} />
            </>
          )}
        </Loaded>
      )}
      {isStarting && <DryRunDialog project={project} onClose={() => setStarting(false)} />}
    </Page>
  );
}
