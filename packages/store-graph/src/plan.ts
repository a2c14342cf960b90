import { noteOnRun, planMerges, type Run, readPinned, type Tx } from "@compactor/ledger";
import { beginningOf, type Edge, foldedGroups, isStale, Timeline } from "@compactor/rules";
import { type Census, mergesAmong, type PlaceCopy } from "@compactor/store";
import { countAll } from "./browse.ts";
import { edgeOf, endsOf, newestFirst, textOf, timeOf } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { planStale, readPlan } from "./ledger.ts";
import { AT_ONCE, type EdgeRow, edgeColumns, isId, type Relationship, relationshipOf } from "./read.ts";
import type { Value } from "./values.ts";

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/**
 * Only edges between the same two entities can merge, so no others are read whole. Yields them in chunks that never
 * part such edges. `isWanted` chooses by `endsOf`.
 */
export async function* readParallels(
  group: Group,
  isWanted: (ends: string) => boolean = () => true,
  size = AT_ONCE,
): AsyncIterable<Awaited<ReturnType<typeof readOwn>>> {
  const byEnds = new Map<string, string | string[]>();
  for await (const page of group.graph.scanEdges({ groups: group.groups, columns: "e.uuid, a.uuid, b.uuid" })) {
    for (const row of page) {
      if (!row.every(isId)) continue;
      const [uuid, from, to] = row as [string, string, string];
      const ends = endsOf(from, to);
      const known = byEnds.get(ends);
      if (Array.isArray(known)) known.push(uuid);
      else if (isWanted(ends)) byEnds.set(ends, known === undefined ? uuid : [known, uuid]);
    }
  }
  let chunk: string[][] = [];
  let count = 0;
  for (const uuids of byEnds.values()) {
    if (!Array.isArray(uuids)) continue;
    chunk.push(uuids);
    count += uuids.length;
    if (count < size) continue;
    yield await readOwn(group, chunk.flat());
    chunk = [];
    count = 0;
  }
  if (count > 0) yield await readOwn(group, chunk.flat());
}

/** Returns a test of whether an edge may yet merge, under the plan so far. */
export async function mergeableTest(tx: Tx, { number, policy }: Run): Promise<(edge: Edge) => boolean> {
  const planned = (await readPlan(tx, number)).filter(({ stage }) => stage === "exact" || stage === "end");
  const ids = new Set(planned.map(({ id }) => id));
  return (edge) => !ids.has(edge.id) && !isStale(edge, policy);
}

export async function readEdges(group: Group, ids: string[]): Promise<Edge[]> {
  return (await readOwn(group, ids)).edges.map(edgeOf).sort(newestFirst);
}

/** The edges with the same words, between the same entities, as one of these. */
export async function readCopiesOf(group: Group, ids: string[]): Promise<Edge[]> {
  const { edges } = await readOwn(group, ids);
  if (edges.length === 0) return [];
  const ends = new Set(edges.map(({ from, to }) => endsOf(from.uuid, to.uuid)));
  const hashes = new Set(edges.map((edge) => edgeOf(edge).hash));
  const found = new Map<string, Relationship>(edges.map((edge) => [edge.uuid, edge]));
  for await (const chunk of readParallels(group, (key) => ends.has(key))) {
    for (const edge of chunk.edges) found.set(edge.uuid, edge);
  }
  return [...found.values()]
    .map(edgeOf)
    .filter(({ hash }) => hashes.has(hash))
    .sort(newestFirst);
}

/** Graphiti's group is one owner's, and no index finds an entity's edges by their label. So this reads all of them. */
export async function readTimeline({ graph, groups }: Group): Promise<Timeline> {
  const timeline = new Timeline();
  const columns = "a.name, e.name, b.name, e.valid_at, e.created_at";
  for await (const page of graph.scanEdges<Value[]>({ groups, columns })) {
    for (const [source, relation, target, validAt, createdAt] of page) {
      const began = beginningOf({ t_valid: timeOf(validAt), created_at: timeOf(createdAt) });
      timeline.add({ source: textOf(source), relation: textOf(relation), target: textOf(target), began, owner: "" });
    }
  }
  return timeline;
}

export async function planCopies(
  tx: Tx,
  group: Group,
  run: Run,
  place: PlaceCopy,
  timelineOnce: () => Promise<Timeline>,
): Promise<number> {
  const isMergeable = await mergeableTest(tx, run);
  let planned = 0;
  let repeatedUuids = 0;
  for await (const { edges, repeated } of readParallels(group)) {
    const byWords = groupBy(edges.map(edgeOf).filter(isMergeable), ({ hash }) => hash);
    const copies = byWords.filter((all) => all.length > 1).map((all) => all.sort(newestFirst));
    const merges = copies.length === 0 ? [] : mergesAmong(copies, place, await timelineOnce());
    await planMerges(tx, run.number, "exact", merges);
    planned += merges.length;
    repeatedUuids += repeated.size;
  }
  const message = `Uuids that several edges share, none of which is merged: ${repeatedUuids}.`;
  if (repeatedUuids > 0) await noteOnRun(tx, run.id, {}, [{ code: "id_not_unique", message }]);
  return planned;
}

export async function readLookalikes(tx: Tx, group: Group, run: Run): Promise<string[][]> {
  const isMergeable = await mergeableTest(tx, run);
  const sets: string[][] = [];
  for await (const { edges } of readParallels(group)) {
    for (const parallel of groupBy(edges, ({ from, to }) => `${from.uuid} ${to.uuid}`)) {
      for (const set of foldedGroups(parallel.map(edgeOf).filter(isMergeable))) sets.push(set.map(({ id }) => id));
    }
  }
  return sets;
}

/** A graph has no soft deletes, so nothing is purged. */
export async function planErasures(tx: Tx, group: Group, { number, policy }: Run): Promise<Census> {
  const { graph, groups } = group;
  const pinned = await readPinned(tx, number);
  const stale: Edge[] = [];
  let unsetEnds = 0;
  const scan = { groups, where: "e.invalid_at IS NOT NULL", columns: edgeColumns(graph.dialect) };
  for await (const page of graph.scanEdges<EdgeRow>(scan)) {
    for (const relationship of page.flatMap(relationshipOf)) {
      const edge = edgeOf(relationship);
      if (edge.t_invalid === null && timeOf(relationship.properties.invalid_at) !== null) unsetEnds++;
      if (isStale(edge, policy) && !pinned.has(edge.id)) stale.push(edge);
    }
  }
  await planStale(tx, number, stale.sort(newestFirst));
  const edges = await countAll(group);
  return { edges, live: edges, stale: stale.length, unsetEnds };
}
