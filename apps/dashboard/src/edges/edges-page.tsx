import type { Edge } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { hasEnded } from "../pairs/dates.ts";
import { EdgeSide, type EdgeSideProps } from "../pairs/edge-side.tsx";
import { ProjectFrame } from "../projects/project-frame.tsx";
import { go, linkTo, type Query } from "../routes.ts";
import { DownloadButton } from "../ui/download.tsx";
import { CheckField } from "../ui/fields.tsx";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Search } from "../ui/search.tsx";
import { Empty } from "../ui/states.tsx";

export function standingOf({ deleted_at, merged_into, t_invalid }: Edge): Pick<EdgeSideProps, "label" | "fate"> {
  if (deleted_at !== null) return { label: merged_into === null ? "Deleted" : "Merged", fate: "dropped" };
  return hasEnded(t_invalid) ? { label: "Ended", fate: "ended" } : { label: "Live", fate: "kept" };
}

export function EdgesPage({ project, query }: { project: string; query: Query }): JSX.Element {
  const { q, after } = query;
  const filter = { q, include_deleted: !!query.deleted };
  const load = useLoad(
    (signal) =>
      api({ isLong: !!q })
        .edges(project, { ...filter, limit: PAGE_SIZE, signal })
        .page(after),
    [q, filter.include_deleted, after],
  );
  const which = `${filter.include_deleted ? "live or soft-deleted edge" : "live edge"}${q ? ` that matches “${q}”` : ""}`;
  const download = (
    <DownloadButton name={project} read={(format) => api({ isLong: true }).exportEdges(project, format, filter)}>
      {`Every ${which}, with all of its fields.`}
    </DownloadButton>
  );
  return (
    <ProjectFrame project={project} part="Edges" actions={download}>
      <div class="filters">
        <Search label="Words or an id" query={query} />
        <CheckField
          label="Also soft-deleted"
          value={filter.include_deleted}
          onValue={(isOn) => go(linkTo.here({ deleted: isOn ? "1" : undefined, after: undefined }))}
        />
      </div>
      <Paged load={load} what="edges" after={after}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title={`No ${filter.include_deleted ? "" : "live "}edge${q ? " holds all these words" : "s"}`}>
              What a run merged or erased is in the <a href={linkTo.history(project, q)}>history</a>.
            </Empty>
          ) : (
            <ul class="pair edge-list" aria-label="Edges">
              {items.map((edge) => (
                <li key={edge.id}>
                  <EdgeSide {...standingOf(edge)} id={edge.id} edge={edge} />
                </li>
              ))}
            </ul>
          )
        }
      </Paged>
    </ProjectFrame>
  );
}
