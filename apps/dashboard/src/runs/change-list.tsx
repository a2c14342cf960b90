import type { Change, Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import type { Query } from "../routes.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { DownloadButton } from "../ui/download.tsx";
import { count } from "../ui/format.ts";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";
import { ChangeCard } from "./change-card.tsx";
import { ChangeFilters, filterIn, orderIn } from "./change-filters.tsx";
import { isAboutNodes, makesPlan, tallyOf, total } from "./outcome.ts";
import { KeepApartButton, UntickMatchingDialog } from "./untick-dialogs.tsx";
import type { Ticks } from "./use-ticks.ts";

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
  const wanted = { ...filterIn(query), order: orderIn(query) };
  const { state, order, ...filter } = wanted;
  const isFiltered = state !== undefined || Object.values(filter).some((value) => value !== undefined);
  const load = useLoad(
    () =>
      api({ isLong: !!filter.q })
        .changes(run.id, { ...wanted, limit: PAGE_SIZE })
        .page(query.after),
    [JSON.stringify(wanted), query.after],
  );
  const canUntickMatching = ticks && isFiltered && !filter.excluded && (state ?? "planned") === "planned";

  function actionOn(change: Change): ComponentChildren {
    if (change.state === "applied") return change.state_then === "applied" && undoOf?.(change);
    const isPair = change.survivor_id !== null && change.stage !== "purge";
    return ticks && change.state === "planned" && isPair && <KeepApartButton run={run} change={change} />;
  }

  return (
    <>
      <div class="toolbar">
        {tabs}
        <DownloadButton
          name={`changes-${run.id}`}
          class="small"
          read={(format) => api({ isLong: true }).exportChanges(run.id, format, wanted)}
        >
          {`Every change of this run${isFiltered ? " that matches the filters" : ""}, with both of its edges.`}
        </DownloadButton>
      </div>
      {(isFiltered || load.data?.total !== 0) && (
        <ChangeFilters query={query} hasSimilarity={run.input.tier === 2 && !isAboutNodes(run)} />
      )}
      <Paged load={load} what="changes" after={query.after}>
        {({ items, total: matching }) => (
          <>
            <h2 class="unseen">Changes</h2>
            {items.length === 0 && <NoChanges run={run} isFiltered={isFiltered} />}
            {items.length > 0 && isFiltered && (
              <div class="actions">
                <p class="muted" role="status">
                  {count(matching, "change matches", "changes match")}.
                </p>
                {canUntickMatching && (
                  <DialogButton label="Untick all that match…" class="small">
                    <UntickMatchingDialog run={run} filter={filter} />
                  </DialogButton>
                )}
              </div>
            )}
            {items.map((change) => (
              <ChangeCard
                key={change.edge_id}
                change={change}
                kind={run.kind}
                ticks={change.state === "planned" ? ticks : undefined}
                action={actionOn(change)}
              />
            ))}
          </>
        )}
      </Paged>
    </>
  );
}

function NoChanges({ run, isFiltered }: { run: Run; isFiltered: boolean }): JSX.Element {
  const { unverified } = run.details;
  if (isFiltered) return <Empty title="No change matches these filters" />;
  if (total(tallyOf(run)) > 0) return <Empty title="Its changes are no longer kept" />;
  if (!makesPlan(run) || run.status !== "succeeded") return <Empty title="This run has no changes" />;
  if (unverified > 0) {
    return (
      <Empty title="No change is planned yet">
        Claude has not judged {count(unverified, "pair")}, so there may well be something to merge.
      </Empty>
    );
  }
  if (run.kind === "nodes") return <Empty title="No nodes to merge" />;
  return (
    <Empty title="Nothing to compact">
      This run found no edge to merge or erase.{run.input.tier === 1 && " Tier 2 also looks for rewordings."}
    </Empty>
  );
}
