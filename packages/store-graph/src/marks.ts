import { createHash } from "node:crypto";
import type { Mark, MarksWanted } from "@compactor/store";
import { chunksByWeight, idsOf, scanOutlines } from "./chunks.ts";
import { edgeOf, endsOf } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { loadVectors, type Relationship } from "./read.ts";
import { type Properties, pack, type Value } from "./values.ts";

const EDGES_AT_ONCE = 2000;

const hashOf = (value: unknown): string => createHash("sha256").update(pack(value)).digest("base64");
const inOrder = (properties: Properties): [string, Value][] =>
  Object.entries(properties).sort(([a], [b]) => (a < b ? -1 : 1));

/** A graph has no versions, so this reads all that a run would. Only edges between the same entities compare vectors. */
export async function readMarks(group: Group, wanted: MarksWanted, onMark: (mark: Mark) => void): Promise<void> {
  const outlines = new Map<string, { id: string; weight: number }>();
  const parallels = new Map<string, number>();
  for await (const page of scanOutlines(group)) {
    for (const { id, from, to, weight } of page) {
      outlines.set(id, { id, weight });
      parallels.set(endsOf(from, to), (parallels.get(endsOf(from, to)) ?? 0) + 1);
    }
  }
  const exactFor = new Set(wanted.exactFor);
  const hasParallel = ({ from, to }: Relationship): boolean => parallels.get(endsOf(from.uuid, to.uuid)) !== 1;
  for (const chunk of chunksByWeight(outlines.values(), EDGES_AT_ONCE)) {
    wanted.signal?.throwIfAborted();
    const { edges } = await readOwn(group, idsOf(chunk));
    const compared = wanted.vectors ? edges.filter((edge) => hasParallel(edge) || exactFor.has(edge.uuid)) : [];
    await loadVectors(group.graph, compared);
    for (const edge of edges) onMark(markOf(edge, hasParallel(edge)));
  }
  if (wanted.nodes) await readEntityMarks(group, onMark);
}

function markOf(relationship: Relationship, hasParallel: boolean): Mark {
  const { from, to } = relationship;
  const { episodes, valid_at, fact_embedding, ...properties } = relationship.properties;
  const { id, t_valid, t_invalid, traits } = edgeOf(relationship);
  const vector = relationship.vector ? hashOf(relationship.vector) : "";
  const rest = hashOf([from, to, inOrder(properties), traits.match]);
  return { id, t_valid, t_invalid, deleted_at: null, rest, vector, vectorVersion: hasParallel ? vector : "" };
}

/** An entity's mark covers how many relationships it has, since a run removes a merged entity that has none left. */
async function readEntityMarks({ graph, groups }: Group, onMark: (mark: Mark) => void): Promise<void> {
  const columns = "properties(n), labels(n), size([(n)-[r]-() | 1])";
  for await (const rows of graph.scanNodes<[Properties, Value, Value]>("Entity", { groups, columns })) {
    for (const [properties, ...more] of rows) {
      const rest = hashOf([inOrder(properties), more]);
      onMark({ id: "", t_valid: null, t_invalid: null, deleted_at: null, rest, vector: "", vectorVersion: "" });
    }
  }
}
