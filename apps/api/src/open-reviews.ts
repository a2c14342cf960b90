import type { EdgeSummary, Review, Subject } from "@compactor/contract";
import { listQueuedReviews, mapSlice, type Paging, type Slice, sliceOf } from "@compactor/ledger";
import { byId, type Edge } from "@compactor/rules";
import { asEdge, CurrentNodes } from "./nodes.ts";
import type { Services } from "./services.ts";

/** The facts of this many pairs fit in memory whatever their size. */
const MOST_AT_ONCE = 200;

/** An edge as a review shows it. A user's table may write infinity for a time that it lacks, which is shown as null. */
export function summaryOf({ hash, traits, live, ...summary }: Edge): EdgeSummary {
  for (const time of ["t_valid", "created_at"] as const) if (summary[time]?.endsWith("infinity")) summary[time] = null;
  return summary;
}

/** The pairs that runs left for a person, while both edges or nodes are live, unchanged and undecided. */
export async function listOpenReviews(
  services: Services,
  project: string,
  paging: Paging,
  subject?: Subject,
): Promise<Slice<Review>> {
  const store = await services.store();
  const open: { pair: string; review: Review }[] = [];
  const page = () => sliceOf(open, paging, ({ pair }) => pair);
  for (let { after, limit } = paging; page().next === null; limit *= 4) {
    limit = Math.min(limit, MOST_AT_ONCE);
    const queued = await services.transaction((tx) =>
      listQueuedReviews(tx, store.fingerprint, project, { after, limit }, subject),
    );
    const about = (wanted: Subject) => queued.items.filter((item) => item.subject === wanted);
    const nodes = await CurrentNodes.read(store, project, about("nodes"));
    const ids = about("edges").flatMap(({ keep_id, drop_id }) => [keep_id, drop_id]);
    const edges = byId((await store.readEdges(project, ids)).filter(({ live }) => live));
    for (const { pair, keep_hash, drop_hash, ...review } of queued.items) {
      if (review.subject === "nodes") {
        const { node, surviving_node } = nodes.sidesOf(review);
        if (!node || !surviving_node) continue;
        open.push({
          pair,
          review: { ...review, node, surviving_node, keep: asEdge(surviving_node), drop: asEdge(node) },
        });
        continue;
      }
      const keep = edges.get(review.keep_id);
      const drop = edges.get(review.drop_id);
      if (keep?.hash !== keep_hash || drop?.hash !== drop_hash) continue;
      // Two facts that might have replaced one another no longer clash once one of them has ended.
      if (review.stage === "end" && [keep, drop].some(({ t_invalid }) => Date.parse(t_invalid ?? "") <= Date.now()))
        continue;
      open.push({ pair, review: { ...review, keep: summaryOf(keep), drop: summaryOf(drop) } });
    }
    if (queued.next === null) break;
    after = queued.next;
  }
  return mapSlice(page(), ({ review }) => review);
}
