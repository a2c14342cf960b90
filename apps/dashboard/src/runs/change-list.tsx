import type { Change, Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { STAGES, STATES } from "../pairs/wording.ts";
import type { Query } from "../routes.ts";
import { DownloadButton } from "../ui/download.tsx";
import { chosen, Filter } from "../ui/filter.tsx";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";
import { ChangeCard } from "./change-card.tsx";
import { tallyOf, total } from "./outcome.ts";
import type { Ticks } from "./use-ticks.ts";

const FATES = { ...STATES, unticked: "Unticked" };

interface ChangeListProps {
  run: Run;
  query: Query;
  tabs: ComponentChildren;
  /** Given while the plan can be applied. */
  ticks?: Ticks;
  /** Given while the run can be undone. */
  undoOf?(change: Change): JSX.Element;
}

export function ChangeList({ run, query, tabs, ticks, undoOf }: ChangeListProps): JSX.Element {
  const stage = chosen(STAGES, query.stage);
  const state = chosen(FATES, query.state);
  const filter = state === "unticked" ? { stage, excluded: true } : { stage, state };
  const load = useLoad(
    () =>
      api()
        .changes(run.id, { ...filter, follow_survivors: true, limit: PAGE_SIZE })
        .page(query.after),
    [stage, state, query.after],
  );
  return (
    <>
      <div class="toolbar">
        {tabs}
        <Filter label="Stage" name="stage" labels={STAGES} query={query} />
        <Filter label="State" name="state" labels={FATES} query={query} />
        <DownloadButton
          name={`changes-${run.id}`}
          class="small"
          read={(format) => api({ isLong: true }).exportChanges(run.id, format, filter)}
        >
          {`Every change of this run${stage || state ? " that matches the filters" : ""}, with both of its edges.`}
        </DownloadButton>
      </div>
      <Paged load={load} what="changes" after={query.after}>
        {({ items }) => (
          <>
            <h2 class="unseen">Changes</h2>
            {items.length === 0 && <NoChanges run={run} isFiltered={!!(stage || state)} />}
            {items.map((change) => (
              <ChangeCard
                key={change.edge_id}
                change={change}
                ticks={change.state === "planned" ? ticks : undefined}
                action={change.state === "applied" && undoOf?.(change)}
              />
            ))}
          </>
        )}
      </Paged>
    </>
  );
}

function NoChanges({ run, isFiltered }: { run: Run; isFiltered: boolean }): JSX.Element {
  if (isFiltered) return <Empty title="No change matches these filters" />;
  if (total(tallyOf(run)) > 0) return <Empty title="Its changes are no longer kept" />;
  if (run.kind === "nodes" && run.status === "succeeded") return <Empty title="No nodes to merge" />;
  if (run.kind !== "compact" || run.status !== "succeeded") return <Empty title="This run has no changes" />;
  return (
    <Empty title="Nothing to compact">
      This run found no edge to merge or erase.{run.input.tier === 1 && " Tier 2 also looks for rewordings."}
    </Empty>
  );
}
