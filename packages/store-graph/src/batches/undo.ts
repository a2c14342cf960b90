import { isDeepStrictEqual } from "node:util";
import { type Range, readMergesInto, type Tx } from "@compactor/ledger";
import type { AppliedChange, InheritedFields } from "@compactor/rules";
import { type CheckedUndo, checkUndo, type UndoReader } from "@compactor/store";
import { graphError } from "../drivers/faults.ts";
import { endOf, lockedEdgeOf, uuidsIn } from "../edge.ts";
import { keyOf, type PackedImage, packImage, readImages } from "../ledger.ts";
import { findEntities, loadVectors, type Relationship, readEpisodes } from "../read.ts";
import { type Properties, unpack } from "../values.ts";
import type { EdgeTransaction } from "../write/edges.ts";
import { readForBatch } from "./apply.ts";
import { Draft, type Image } from "./draft.ts";
import { commitBatch, type RunContext } from "./intent.ts";

type Read = Map<string, Relationship>;

interface Reversal {
  transaction?: EdgeTransaction;
  /** The new images of the merges that stay. */
  images: PackedImage[];
}

export function undoBatch(context: RunContext, range: Range, lastTry: boolean): Promise<number> {
  const { run } = context;
  return commitBatch(context, async (tx) => {
    const read: Read = new Map();
    const checked = await checkUndo(tx, run, range, lastTry, readerOf(tx, context, read));
    const { cleared, skips, restated, apartFromChain, waiting } = checked;
    const { transaction, images } = cleared[0]?.ending
      ? reopen(cleared, read)
      : await restore(tx, context, checked, read);
    const batch = { cleared, skips, restated, apartFromChain };
    return { intent: { kind: "undo", range, ancestors: run.ancestors, batch, images }, transaction, result: waiting };
  });
}

function readerOf(tx: Tx, { group }: RunContext, read: Read): UndoReader {
  return {
    lock: (ids) => readForBatch(group, ids, read),
    async readRemoved(merges) {
      const images = await readImages(tx, merges);
      return merges.map((merge) => lockedEdgeOf(imageOf(images, merge).edge, merge.applied_at));
    },
    async findSourceless(changes) {
      const images = await readImages(tx, changes);
      const sourcesOf = (change: AppliedChange): string[] =>
        uuidsIn(images.get(keyOf(change))?.edge.properties.episodes) ?? [];
      const episodes = await readEpisodes(group.graph, changes.flatMap(sourcesOf));
      const present = new Set(episodes.map(({ uuid }) => uuid));
      return changes.filter((change) => {
        const sources = sourcesOf(change);
        // An episode that the image does not mention was already gone when the edge left, or was never stored.
        const hadSource = images.get(keyOf(change))?.mentions.some(({ episode }) => sources.includes(episode));
        return hadSource && !sources.some((uuid) => present.has(uuid));
      });
    },
    async findVectorsAsGiven(merges, onward) {
      const survivors = merges.map(({ survivor_id }) => String(survivor_id));
      const images = await readImages(tx, [...merges, ...survivors.flatMap((id) => onward.get(id) ?? [])]);
      await loadVectors(
        group.graph,
        survivors.flatMap((id) => read.get(id) ?? []),
      );
      return merges.filter((merge) => {
        const next = onward.get(String(merge.survivor_id));
        const survivor = next ? imageOf(images, next).edge : read.get(String(merge.survivor_id));
        return isDeepStrictEqual(survivor?.vector, imageOf(images, merge).edge.vector);
      });
    },
  };
}

function imageOf(images: Map<string, Image>, change: AppliedChange): Image {
  const image = images.get(keyOf(change));
  if (!image) throw graphError("refusal", "The ledger no longer holds an edge");
  return image;
}

function reopen(ends: AppliedChange[], read: Read): Reversal {
  const draft = new Draft(read.values());
  for (const { edge_id, ending } of ends) {
    const { properties } = draft.edge(edge_id);
    if (endOf(properties.invalid_at) === ending?.is) Object.assign(properties, unpack<Properties>(String(ending.was)));
  }
  return { transaction: draft.transaction(), images: [] };
}

/** Puts edges back. Later merges into the same survivors are reversed too, and then made again without the undone ones. */
async function restore(tx: Tx, context: RunContext, checked: CheckedUndo, read: Read): Promise<Reversal> {
  const { graph } = context.group;
  const { steps, staying } = await readSteps(tx, context, checked, read);
  if (steps.length === 0) return { images: [] };
  const images = await readImages(tx, steps);
  const removed = steps.map((step) => imageOf(images, step));
  const survivors = steps.flatMap(({ survivor_id }) => read.get(survivor_id ?? "") ?? []);
  const takesVector = [...steps, ...checked.restated].filter(({ inherited }) => inherited?.embedding);
  await loadVectors(
    graph,
    takesVector.flatMap(({ survivor_id }) => read.get(survivor_id ?? "") ?? []),
  );
  const edges = removed.map(({ edge }) => edge);
  const held = new Map(
    [...edges, ...survivors].map(({ uuid, properties }) => [uuid, new Set(uuidsIn(properties.episodes))]),
  );
  const named = removed.flatMap(({ mentions }) => mentions.map(({ episode }) => episode));
  const toSort = staying.length > 0 ? [...held.values()].flatMap((episodes) => [...episodes]) : [];
  const draft = new Draft(read.values(), await readEpisodes(graph, [...named, ...toSort]), edges);

  for (const step of steps.toReversed())
    draft.putBack(imageOf(images, step), step.survivor_id ?? undefined, step.inherited);
  const remade = staying.map((merge) => {
    const { edge, mentions } = imageOf(images, merge);
    const survivor = String(merge.survivor_id);
    const episodes = mentions.map(({ episode }) => episode);
    return packImage(merge, draft.remove(edge, survivor, stillHeld(merge.inherited, held.get(survivor)), episodes));
  });
  const transaction = draft.transaction();
  const entities = await findEntities(graph, transaction.expected.entities);
  if (transaction.expected.entities.some((uuid) => !entities.has(uuid))) {
    throw graphError("refusal", "An entity of the edge is gone");
  }
  return { transaction, images: remade };
}

/** The merges to reverse, in the order in which they were applied. Those that stay say what their survivor now inherits. */
async function readSteps(
  tx: Tx,
  { run }: RunContext,
  { cleared, onward, restated }: CheckedUndo,
  read: Read,
): Promise<{ steps: AppliedChange[]; staying: AppliedChange[] }> {
  const first = cleared.at(-1);
  const undone = new Set(cleared.map(keyOf));
  const survivors = new Set(cleared.flatMap(({ survivor_id }) => survivor_id ?? []));
  for (const id of survivors) survivors.add(onward.get(id)?.survivor_id ?? id);
  // A forced undo may find a survivor gone. The other merges into that one stay as they are.
  const present = [...survivors].filter((id) => read.has(id) || onward.has(id));
  const later = first && present.length > 0 ? await readMergesInto(tx, run, first, present) : [];
  const others = later.filter((merge) => !undone.has(keyOf(merge)));
  const restatedByKey = new Map(restated.map((merge) => [keyOf(merge), merge]));
  return {
    steps: [...cleared, ...others].sort((a, b) => a.run - b.run || a.seq - b.seq),
    staying: others.map((merge) => restatedByKey.get(keyOf(merge)) ?? merge),
  };
}

/** An episode that Graphiti has since taken from the survivor does not come back. */
function stillHeld(inherited: InheritedFields | null, held?: Set<string>): InheritedFields | null {
  if (!inherited?.provenance) return inherited;
  return {
    ...inherited,
    provenance: { ...inherited.provenance, added: inherited.provenance.added.filter((uuid) => held?.has(uuid)) },
  };
}
