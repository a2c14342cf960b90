import type { ResolvedEdge } from "@compactor/client";
import type { JSX } from "preact";
import { problemOf } from "../api/errors.ts";
import { api, isUnreachable } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { EdgeSide, ProjectOfEdges } from "../pairs/edge-side.tsx";
import { trailTo } from "../projects/trail.ts";
import { linkTo, type Query } from "../routes.ts";
import { Facts, type Rows } from "../ui/facts.tsx";
import { count, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { standingOf } from "./edges-page.tsx";
import { HistoryList } from "./history-page.tsx";
import { Timeline } from "./timeline.tsx";

const SOURCES_SHOWN = 20;

async function findEdge(project: string, id: string): Promise<ResolvedEdge | null> {
  if (isUnreachable(id)) throw new Error(`No address reaches the id “${id}”. Search the edges for its words.`);
  return api()
    .edge(project, id)
    .catch((error) => (problemOf(error)?.code === "not_found" ? null : Promise.reject(error)));
}

export function EdgePage({ project, id, query }: { project: string; id: string; query: Query }): JSX.Element {
  const load = useLoad(() => findEdge(project, id), []);
  const isSurvivor = query.tab === "survivor";
  const own = "What became of it";
  const others = "What it took in";
  const links = { [own]: linkTo.edge(project, id), [others]: linkTo.edge(project, id, { tab: "survivor" }) };
  return (
    <Page title={id} trail={[...trailTo(project), { label: "Edges", href: linkTo.edges(project) }]}>
      <ProjectOfEdges.Provider value={project}>
        <Loaded load={load} what="the edge">
          {(edge) =>
            edge ? (
              <>
                <section class="pair" aria-label="As it is stored">
                  <EdgeSide {...standingOf(edge)} id={id} edge={edge} />
                </section>
                <Facts title="Its other fields" rows={fieldsOf(edge)} />
              </>
            ) : (
              <Notice tone="neutral">
                No edge with this id is stored now. If a run erased it, that is shown below.
              </Notice>
            )
          }
        </Loaded>
        <div class="toolbar">
          <Tabs label="History of the edge" links={links} current={isSurvivor ? others : own} />
        </div>
        {isSurvivor ? (
          <HistoryList
            project={project}
            filter={{ survivor_id: id }}
            after={query.after}
            whenEmpty="No run has put it in another edge's place"
          />
        ) : (
          !isUnreachable(id) && <Timeline project={project} id={id} after={query.after} />
        )}
      </ProjectOfEdges.Provider>
    </Page>
  );
}

function fieldsOf({ provenance, embedding, deleted_at, attributes }: ResolvedEdge): Rows {
  const unshown = provenance.length - SOURCES_SHOWN;
  const sources =
    provenance.slice(0, SOURCES_SHOWN).join(", ") + (unshown > 0 ? `, and ${count(unshown, "other")}` : "");
  return {
    ...(deleted_at && { "Soft-deleted": moment(deleted_at) }),
    "Came from": sources || "not recorded",
    Vector: embedding ? count(embedding.length, "number") : "none",
    ...Object.fromEntries(Object.entries(attributes).map(([name, value]) => [`${name}:`, JSON.stringify(value)])),
  };
}
