import type { EdgeHistory } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { hasEnded } from "../pairs/dates.ts";
import { EdgeLink, EdgeSide } from "../pairs/edge-side.tsx";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { RunChanges } from "./history-page.tsx";

/** What each run did to the edge, oldest first, and then where its fact is now. A further page goes further back. */
export function Timeline({ project, id, after }: { project: string; id: string; after?: string }): JSX.Element {
  const load = useLoad(() => api({ isLong: true }).edgeHistory(project, id, { limit: PAGE_SIZE }).page(after), [after]);
  return (
    <Paged load={load} what="its history" after={after} onward="Earlier">
      {(history) => (
        <>
          {history.items.length === 0 && <p class="muted">No run that is still on record has changed it.</p>}
          <RunChanges changes={history.items.toReversed()} />
          {!after && <Now id={id} {...history} />}
        </>
      )}
    </Paged>
  );
}

function Now({ id, items, now: { edge_id, edge } }: EdgeHistory & { id: string }): JSX.Element {
  const isItself = edge_id === id;
  const lastDeed = items.find(
    ({ stage, state_then }) =>
      (state_then === "applied" || state_then === "undone") && stage !== "node" && stage !== "end",
  );
  const isBack = isItself && lastDeed?.state_then === "applied";
  const isOver = hasEnded(edge?.t_invalid ?? null);
  const label = isItself ? (isOver ? "Stored, as ended" : "Live") : isOver ? "Stored, as ended, in" : "Lives on in";
  return (
    <>
      <h2 class="run-heading">Now</h2>
      <section class="pair" aria-label="Where the fact is now">
        {edge ? (
          <EdgeSide label={label} fate={isOver ? "ended" : "kept"} id={edge_id} edge={edge} />
        ) : (
          <p class="side">
            <span>
              No live edge holds this fact.{" "}
              {!isItself && (
                <>
                  It was last in <EdgeLink id={edge_id} />, which has since been erased or deleted.
                </>
              )}
            </span>
          </p>
        )}
        {edge && isBack && <footer>It was stored again since, by an import or another program.</footer>}
      </section>
    </>
  );
}
