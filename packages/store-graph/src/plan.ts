import { noteOnRun, planPairs, type Run, readPinned, type Tx } from "@compactor/ledger";
import { beginningOf, type Edge, foldedGroups, isStale, startOf, Timeline } from "@compactor/rules";
import { type Census, mergesAmong, type PlaceCopy } from "@compactor/store";
import { countAll } from "./browse.ts";
import { chunksByWeight, idsOf, readParallels, scanOutlines } from "./chunks.ts";
import { edgeOf, endOf, endsOf, newestFirst, textOf, timeOf } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { planStale, readPlan } from "./ledger.ts";
import { noticeOfNamesakes } from "./namesakes.ts";
import { groupBy, type Relationship } from "./read.ts";
import type { Value } from "./values.ts";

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
  // Neo4j's driver takes far longer to read a time than its text.
  const columns = "a.name, e.name, b.name, toStringOrNull(e.valid_at), toStringOrNull(e.created_at)";
  for await (const page of graph.scanEdges<Value[]>({ groups, columns })) {
    for (const [source, relation, target, validAt, createdAt] of page) {
      const began = startOf(timeOf(validAt)) ?? timeOf(createdAt);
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
    // The order in which a graph gives its edges changes as it reuses their places.
    copies.sort((one, other) => newestFirst(one[0] as Edge, other[0] as Edge));
    // Nothing can lie between copies that begin at the same time.
    const beginApart = copies.some((all) => new Set(all.map(beginningOf)).size > 1);
    const merges = mergesAmong(copies, place, beginApart ? await timelineOnce() : new Timeline());
    await planPairs(tx, run.number, "exact", merges);
    planned += merges.length;
    repeatedUuids += repeated.size;
  }
  const message = `Uuids that several edges share, none of which is merged: ${repeatedUuids}.`;
  const notices = await noticeOfNamesakes(group, isMergeable);
  if (repeatedUuids > 0) notices.push({ code: "id_not_unique", message });
  if (notices.length > 0) await noteOnRun(tx, run.id, {}, notices);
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
  const pinned = await readPinned(tx, number);
  const stale: (Pick<Edge, "id" | "created_at"> & { weight: number })[] = [];
  let unsetEnds = 0;
  const ended = { where: "e.invalid_at IS NOT NULL", further: ["e.invalid_at", "e.created_at"] };
  for await (const page of scanOutlines(group, ended)) {
    for (const { id, weight, values } of page) {
      const [invalid_at, created_at] = values;
      const t_invalid = endOf(invalid_at);
      if (t_invalid === null && timeOf(invalid_at) !== null) unsetEnds++;
      if (isStale({ t_valid: null, t_invalid }, policy) && !pinned.has(id))
        stale.push({ id, weight, created_at: timeOf(created_at) });
    }
  }
  for (const chunk of chunksByWeight(stale.sort(newestFirst))) {
    const edges = (await readEdges(group, idsOf(chunk))).filter((edge) => isStale(edge, policy));
    await planStale(tx, number, edges);
  }
  const edges = await countAll(group);
  return { edges, live: edges, stale: stale.length, unsetEnds };
}
