// What tier 2 reads. For merges it never compares an edge that is alone between its two entities.
import { createHash } from "node:crypto";
import { type Ledger, type Run, readEventSeries, type Tx } from "@compactor/ledger";
import type { Edge, Traits } from "@compactor/rules";
import type { BlockShare, EdgeVector, VectorSource } from "@compactor/store";
import { readParallels } from "./chunks.ts";
import { edgeOf, numbersOf } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { markVectorsUsed, readCachedVectors, readPlan } from "./ledger.ts";
import { mergeableTest } from "./plan.ts";
import { chunksOf, groupBy, loadVectors, type Relationship } from "./read.ts";
import type { Value } from "./values.ts";

export interface Reading {
  group: Group;
  run: Run;
  ledger: Ledger;
}

interface MergeableEdge {
  edge: Edge;
  /** Equal for edges that join the same two entities, and agree in their fields. */
  group: string;
  /** The edge whose vector it has, or is planned to inherit. */
  vectorHolder?: Relationship;
}

const VECTORS_AT_ONCE = 2000;

/** Returns a test of whether tier 2 scans an edge. */
async function scannedTest(tx: Tx, run: Run): Promise<(edge: Edge) => boolean> {
  const isMergeable = await mergeableTest(tx, run);
  const series = await readEventSeries(tx, run.number);
  const olderEvents = new Set(series.flatMap(({ newest, ids }) => ids.filter((id) => id !== newest)));
  return (edge) => isMergeable(edge) && !olderEvents.has(edge.id);
}

export async function countTraits(
  { group, run, ledger }: Reading,
  onTraits: (traits: Traits, edges: number) => void,
): Promise<void> {
  const isScanned = await ledger.readLong((tx) => scannedTest(tx, run));
  for await (const { edges } of readParallels(group)) {
    for (const { traits } of edges.map(edgeOf).filter(isScanned)) onTraits(traits, 1);
  }
}

/** Yields chunks of groups. A group is two or more mergeable edges that tier 2 may compare. */
async function* readComparable(
  { group, run, ledger }: Reading,
  isWanted?: (ends: string) => boolean,
): AsyncIterable<MergeableEdge[][]> {
  const [isScanned, plan] = await ledger.readLong((tx) =>
    Promise.all([scannedTest(tx, run), readPlan(tx, run.number)]),
  );
  const copies = plan.filter(({ stage }) => stage === "exact");
  const copiesBySurvivor = new Map(
    groupBy(copies, ({ survivor }) => String(survivor)).map((all) => [all[0]?.survivor, all.map(({ id }) => id)]),
  );
  for await (const { edges } of readParallels(group, isWanted, VECTORS_AT_ONCE)) {
    const withVector = new Map(edges.flatMap((e) => (e.properties.fact_embedding === "own" ? [[e.uuid, e]] : [])));
    const mergeable = edges
      .map(edgeOf)
      .filter(isScanned)
      .map((edge) => ({
        edge,
        group: run.policy.fields.groupOf(edge.traits),
        vectorHolder: [edge.id, ...(copiesBySurvivor.get(edge.id) ?? [])].map((id) => withVector.get(id)).find(Boolean),
      }));
    yield groupBy(mergeable, ({ group }) => group).filter((parallel) => parallel.length > 1);
  }
}

export async function readSameNodeGroups(reading: Reading): Promise<string[][]> {
  const groups: string[][] = [];
  for await (const chunk of readComparable(reading)) groups.push(...chunk.map((all) => all.map(({ edge }) => edge.id)));
  return groups;
}

const textToEmbed = ({ source, relation, target, fact }: Edge): string =>
  /[^ ]/.test(fact) ? fact : [source, ...(relation ? [relation] : []), target].join(" ");

const textsOf = (mergeable: MergeableEdge[]): string[] =>
  mergeable.flatMap(({ edge, vectorHolder }) => (vectorHolder ? [] : textToEmbed(edge)));

export async function readTextsToEmbed(reading: Reading, model: string): Promise<string[]> {
  const missing = new Set<string>();
  for await (const chunk of readComparable(reading)) {
    const texts = textsOf(chunk.flat()).filter((text) => text.trim());
    const cached = await reading.ledger.read(async (tx) => {
      await markVectorsUsed(tx, model, texts);
      return readCachedVectors(tx, model, texts);
    });
    for (const text of texts) if (!cached.has(text)) missing.add(text);
  }
  return [...missing];
}

export async function sampleDimensions({ graph, groups }: Group): Promise<number> {
  const [row] = await graph.read<[Value]>(
    "MATCH ()-[e:RELATES_TO]->() WHERE e.group_id IN $groups AND e.fact_embedding IS NOT NULL WITH e LIMIT 1",
    "e.fact_embedding",
    { groups },
  );
  return numbersOf(row?.[0])?.length ?? 0;
}

/** The stored vectors of these edges, whatever entities they join. */
async function streamVectorsOf({ group }: Reading, ids: string[], onVector: (edge: EdgeVector) => void): Promise<void> {
  for (const chunk of chunksOf(ids, VECTORS_AT_ONCE / 4)) {
    const { edges } = await readOwn(group, chunk);
    await loadVectors(group.graph, edges);
    for (const edge of edges) {
      const numbers = numbersOf(edge.vector);
      onVector({
        id: edge.uuid,
        block: 0,
        group: `stored ${numbers?.length}`,
        vector: numbers && Float32Array.from(numbers),
      });
    }
  }
}

export async function streamVectors(
  reading: Reading,
  { model, sameNodes }: VectorSource,
  { blocks, left, readers, reader, ids }: BlockShare,
  onVector: (edge: EdgeVector) => void,
): Promise<void> {
  // Only the search for replaced facts looks beyond two entities, and it names its edges.
  if (!sameNodes && ids) return streamVectorsOf(reading, ids, onVector);
  const slotOf = (ends: string): number => createHash("sha1").update(ends).digest().readUInt32BE() % (blocks * readers);
  for await (const chunk of readComparable(reading, (ends) => slotOf(ends) === blocks * reader + left)) {
    const mergeable = chunk.flat();
    await loadVectors(
      reading.group.graph,
      mergeable.flatMap(({ vectorHolder }) => vectorHolder ?? []),
    );
    const cached = model
      ? await reading.ledger.read((tx) => readCachedVectors(tx, model, textsOf(mergeable)))
      : undefined;
    for (const { edge, group, vectorHolder } of mergeable) {
      const numbers = vectorHolder ? numbersOf(vectorHolder.vector) : cached?.get(textToEmbed(edge));
      const vector = numbers ? Float32Array.from(numbers) : null;
      onVector({
        id: edge.id,
        block: left,
        group: `${vectorHolder ? "stored" : "cached"} ${vector?.length} ${group}`,
        vector,
      });
    }
  }
}
