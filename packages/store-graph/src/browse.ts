// What the read routes show.
import type { EdgeCounts, Instant, ResolvedEdge, Edge as WholeEdge } from "@compactor/contract";
import { type Database, type Paging, type Search, type Slice, sliceOf } from "@compactor/ledger";
import { endsBefore } from "@compactor/rules";
import type { Directory } from "./directory.ts";
import type { Scan } from "./drivers/driver.ts";
import { isFault } from "./drivers/faults.ts";
import { endOf, wholeEdgeOf } from "./edge.ts";
import type { Group } from "./group.ts";
import { findMerge } from "./ledger.ts";
import { isId, loadVectors, readRelationships, vectorState } from "./read.ts";
import type { Value } from "./values.ts";

const OF_GROUP = "MATCH ()-[e:RELATES_TO]->() WHERE e.group_id IN $groups";

export async function listProjects(
  directory: Directory,
  among: readonly string[] | "all",
  paging: Paging,
): Promise<Slice<string>> {
  const names: string[] = [];
  for await (const name of directory.projects(among, paging.after ?? "")) if (names.push(name) > paging.limit) break;
  return sliceOf(names, paging, (name) => name);
}

export async function listEdges(group: Group, paging: Paging, search?: Search): Promise<Slice<WholeEdge>> {
  const uuids = await (search ? scanUuids(group, paging, search) : firstUuids(group, paging));
  const { items, next } = sliceOf(uuids, paging, (uuid) => uuid);
  const fitting = sliceOf(await readWhole(group, items), paging, ({ id }) => id);
  return { items: fitting.items, next: fitting.next ?? next };
}

/** Returns one uuid more than the limit. Where sorting the group is past the server's time limit, it is read in pages. */
async function firstUuids(group: Group, { after = "", limit }: Paging): Promise<string[]> {
  const { graph, groups } = group;
  try {
    // `uuid` gets an alias, or FalkorDB would look it up in the index, which orders text in another way.
    const query = `${OF_GROUP} WITH DISTINCT e.uuid AS uuid WHERE uuid > $after WITH uuid ORDER BY uuid LIMIT ${limit + 1}`;
    return (await graph.read<[string]>(query, "uuid", { groups, after })).flat();
  } catch (error) {
    if (!isFault(error, "timeout")) throw error;
  }
  return scanUuids(group, { after, limit });
}

const SEARCHED = ["e.uuid", "a.name", "e.name", "b.name", "e.fact"].map(
  (text) => `coalesce(toStringOrNull(${text}), '')`,
);

/** In FalkorDB, `all()` over a list of the words finds nothing. */
function holding(words: string[]): Pick<Scan, "where" | "parameters"> {
  const each = words.map((_, place) => `toUpper(${SEARCHED.join(" + ' ' + ")}) CONTAINS toUpper($word${place})`);
  return {
    where: each.join(" AND "),
    parameters: Object.fromEntries(words.map((word, place) => [`word${place}`, word])),
  };
}

async function scanUuids({ graph, groups }: Group, { after = "", limit }: Paging, search?: Search): Promise<string[]> {
  const filter = search && holding(search.words);
  let first: string[] = [];
  for await (const page of graph.scanEdges({ groups, columns: "e.uuid", ...filter })) {
    search?.signal.throwIfAborted();
    const later = page.flat().filter((uuid): uuid is string => isId(uuid) && uuid > after);
    first = [...new Set([...first, ...later])].sort().slice(0, limit + 1);
  }
  return first;
}

/** Returns the edges in the order of the uuids. */
async function readWhole({ graph, groups }: Group, uuids: string[]): Promise<WholeEdge[]> {
  const found = await readRelationships(graph, uuids);
  const own = found.filter(({ properties }) => groups.includes(properties.group_id as string));
  await loadVectors(graph, own);
  const places = new Map(uuids.map((uuid, place) => [uuid, place]));
  return own.map(wholeEdgeOf).sort((a, b) => Number(places.get(a.id)) - Number(places.get(b.id)));
}

export async function findEdge(
  database: Database,
  fingerprint: string,
  group: Group,
  id: string,
): Promise<ResolvedEdge | undefined> {
  const trace = async (uuid: string): Promise<WholeEdge | undefined> => {
    const [live] = await readWhole(group, [uuid]);
    const merge = live
      ? undefined
      : await database.transaction((tx) => findMerge(tx, fingerprint, group.project, uuid));
    return merge ? { ...wholeEdgeOf(merge.image.edge), deleted_at: merge.at, merged_into: merge.into } : live;
  };
  const first = await trace(id);
  const seen = new Set<string>();
  let last = first;
  while (last?.merged_into && !seen.has(last.merged_into)) {
    seen.add(last.merged_into);
    last = await trace(last.merged_into);
  }
  return first && { ...first, resolved_id: last !== first && last?.deleted_at === null ? last.id : null };
}

/** Counts the group's edges, up to `atMost`. */
export async function countAll({ graph, groups }: Group, atMost?: number): Promise<number> {
  const limit = atMost === undefined ? "" : `WITH e LIMIT ${atMost}`;
  const [row] = await graph.read<[bigint]>(`${OF_GROUP} ${limit} WITH count(e) AS edges`, "edges", { groups });
  return Number(row?.[0] ?? 0);
}

export async function countEdges(group: Group, staleBefore: Instant | null): Promise<EdgeCounts> {
  const { graph, groups } = group;
  const counts = { live: await countAll(group), soft_deleted: 0, stale: 0, without_embedding: 0 };
  const lacksVector = `${vectorState(graph.dialect)} <> 'own'`;
  const scan = { groups, where: `e.invalid_at IS NOT NULL OR ${lacksVector}`, columns: `e.invalid_at, ${lacksVector}` };
  for await (const page of graph.scanEdges<[Value, boolean]>(scan)) {
    for (const [end, lacks] of page) {
      if (staleBefore !== null && endsBefore(endOf(end), staleBefore)) counts.stale++;
      if (lacks) counts.without_embedding++;
    }
  }
  return counts;
}
