// Reading many edges whole. A fact may be 64 KiB, so a light scan comes first, and tells which edges to read together.
import { endsOf } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { AT_ONCE, type EdgeRow, edgeColumns, isId, type Relationship, relationshipOf } from "./read.ts";
import type { Value } from "./values.ts";

/** A condition on the edge `e`. It looks no further, since measuring every long fact would pass FalkorDB's time limit. */
const IS_LONG = "size(left(coalesce(toStringOrNull(e.fact), ''), 2000)) = 2000";
/** An edge with a long fact takes the room of this many in a chunk, which so holds about 16 MB of facts at most. */
const WEIGHT_OF_LONG = 20;

/** An edge, as a light scan sees it. */
export interface Outline {
  id: string;
  from: string;
  to: string;
  weight: number;
  /** The values of the further columns that the scan asked for. */
  values: Value[];
}

export async function* scanOutlines(
  { graph, groups }: Group,
  { where, further = [] }: { where?: string; further?: string[] } = {},
): AsyncIterable<Outline[]> {
  const columns = ["e.uuid", "a.uuid", "b.uuid", IS_LONG, ...further].join();
  for await (const page of graph.scanEdges<Value[]>({ groups, where, columns })) {
    yield page.flatMap(([id, from, to, isLong, ...values]) =>
      isId(id) && isId(from) && isId(to) ? { id, from, to, weight: isLong ? WEIGHT_OF_LONG : 1, values } : [],
    );
  }
}

/** Yields the items in order, in chunks that weigh about `size`. */
export function* chunksByWeight<Item extends { weight: number }>(
  items: Iterable<Item>,
  size = AT_ONCE,
): Iterable<Item[]> {
  let chunk: Item[] = [];
  let weight = 0;
  for (const item of items) {
    chunk.push(item);
    weight += item.weight;
    if (weight < size) continue;
    yield chunk;
    chunk = [];
    weight = 0;
  }
  if (chunk.length > 0) yield chunk;
}

export const idsOf = (edges: { id: string }[]): string[] => edges.map(({ id }) => id);

/** Yields every edge of the group, in any order. Floats may be rounded. */
export async function* scanWhole(group: Group): AsyncIterable<Relationship[]> {
  const { graph, groups } = group;
  const long: Pick<Outline, "id" | "weight">[] = [];
  const columns = `CASE WHEN ${IS_LONG} THEN e.uuid ELSE [${edgeColumns(graph.dialect)}] END`;
  for await (const page of graph.scanEdges<[unknown]>({ groups, columns })) {
    for (const [id] of page) if (isId(id)) long.push({ id, weight: WEIGHT_OF_LONG });
    yield page.flatMap(([row]) => (Array.isArray(row) ? relationshipOf(row as EdgeRow) : []));
  }
  for (const chunk of chunksByWeight(long)) yield (await readOwn(group, idsOf(chunk))).edges;
}

type Chunk = Awaited<ReturnType<typeof readOwn>>;

/**
 * Only edges between the same two entities can merge, so no others are read whole. Yields them in chunks that never
 * part such edges. `isWanted` chooses by `endsOf`.
 */
export function readParallels(
  group: Group,
  isWanted: (ends: string) => boolean = () => true,
  size = AT_ONCE,
): AsyncIterable<Chunk> {
  const keyOf = ({ from, to }: Outline): string | undefined => {
    const ends = endsOf(from, to);
    return isWanted(ends) ? ends : undefined;
  };
  return readSharingKey(group, keyOf, size);
}

/** Yields the edges that have the same key as another, in chunks that never part the edges of one key. */
export async function* readSharingKey(
  group: Group,
  keyOf: (edge: Outline) => string | undefined,
  size = AT_ONCE,
): AsyncIterable<Chunk> {
  const byKey = new Map<string, { ids: string[]; weight: number }>();
  for await (const page of scanOutlines(group)) {
    for (const edge of page) {
      const key = keyOf(edge);
      if (key === undefined) continue;
      const known = byKey.get(key);
      if (known) {
        known.ids.push(edge.id);
        known.weight += edge.weight;
      } else byKey.set(key, { ids: [edge.id], weight: edge.weight });
    }
  }
  const shared = [...byKey.values()].filter(({ ids }) => ids.length > 1);
  byKey.clear();
  for (const chunk of chunksByWeight(shared, size))
    yield await readOwn(
      group,
      chunk.flatMap(({ ids }) => ids),
    );
}
