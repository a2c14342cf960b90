import type { EdgeHistory } from "@compactor/contract";
import { findLastSurvivor, hasMergedNodes, type Search, searchTransaction } from "@compactor/ledger";
import type { Services } from "./services.ts";

const MOST_EDGES_FOLLOWED = 200;

/** The first edges that match a search, if the project has merged nodes and so may have moved them. */
export async function findMovableIds(services: Services, project: string, search: Search): Promise<string[]> {
  if (search.words.length === 0 || !(await services.transaction((tx) => hasMergedNodes(tx, project)))) return [];
  const store = await services.store();
  const { items } = await store.listEdges({ project, includeDeleted: true, search }, { limit: MOST_EDGES_FOLLOWED });
  return [...items.map(({ id }) => id), ...search.words];
}

/** Follows an edge through its merges, by the store while that has it and otherwise by the ledger, to a live edge. */
export async function followFact(
  services: Services,
  project: string,
  id: string,
  search: Search,
): Promise<EdgeHistory["now"]> {
  const store = await services.store();
  const seen = new Set<string>();
  for (let edge_id = id; ; ) {
    seen.add(edge_id);
    const found = await store.findEdge(project, edge_id);
    if (found?.deleted_at === null) {
      const { source, relation, target, fact, t_valid, t_invalid, created_at } = found;
      return { edge_id, edge: { id: edge_id, source, relation, target, fact, t_valid, t_invalid, created_at } };
    }
    const next = found
      ? (found.resolved_id ?? found.merged_into)
      : await searchTransaction(services.database, search, (tx) => findLastSurvivor(tx, project, edge_id));
    if (!next || seen.has(next)) return { edge_id, edge: null };
    edge_id = next;
  }
}
