// Undoing merges of entities. A survivor keeps whatever it would have had from the merges that stay.
import type { Tx } from "@compactor/ledger";
import { type AppliedNodeMerge, moveBack } from "@compactor/rules";
import { readForBatch } from "../batches/apply.ts";
import type { RunContext } from "../batches/intent.ts";
import { type Position, readNodeChanges } from "../ledger.ts";
import type { Relationship } from "../read.ts";
import { unpack } from "../values.ts";
import { checkEach, endsOf, movesOf, type NodeDraft, readEntityDrafts, shiftOf } from "./draft.ts";
import { type MergeImage, packMergeImage, unpackMergeImage } from "./image.ts";
import { disinherit, inheritAgain } from "./inheritance.ts";
import { findRestorable, holderKey, readPointersAt, type WholePointer } from "./pointers.ts";
import { readEntities, type WholeEntity } from "./read.ts";

/** Another merge into one of the batch's survivors. */
interface StayingMerge extends Position {
  keep: string;
  /** The dropped entity, from the graph or from the record of its purge. */
  dropped: WholeEntity | undefined;
  image: MergeImage;
}

export async function split(tx: Tx, context: RunContext, made: AppliedNodeMerge[]): Promise<NodeDraft> {
  const { group } = context;
  const entities = await readEntityDrafts(group, made);
  const { passed, skips } = checkEach(made, ({ drop }) => (entities.has(drop.id) ? undefined : "node_missing"));
  const edges = new Map<string, Relationship>();
  await readForBatch(group, new Set(passed.flatMap(({ move }) => move.edges.map(({ id }) => id))), edges);
  const { ends, strayed } = moveBack(passed, new Map([...edges].map(([uuid, edge]) => [uuid, endsOf(edge)])));
  const moves = movesOf(ends, edges);

  const undone = passed.map((merge) => ({ ...merge, image: unpackMergeImage(String(merge.move.image)) }));
  const staying = await readStayingMerges(tx, context, passed);
  for (const { keep, image } of undone) {
    const survivor = entities.get(keep.id);
    if (survivor) disinherit(survivor.is, image.inherited);
  }
  for (const { keep, dropped, image } of staying) {
    const survivor = entities.get(keep);
    if (survivor && dropped) image.inherited = inheritAgain(survivor, dropped, image.inherited);
  }

  const held = await readPointersAt(group.graph, survivorsOf(passed));
  const heldByKey = new Map(held.map((pointer) => [`${pointer.type} ${pointer.uuid} ${pointer.entity}`, pointer]));
  const movedBack = undone.flatMap(({ keep, drop, image }) =>
    image.pointers.flatMap(({ type, uuid }) => {
      const was = heldByKey.get(`${type} ${uuid} ${keep.id}`);
      return was ? { was, to: drop.id } : [];
    }),
  );
  const duplicates = undone.flatMap(({ image }) => image.duplicates);
  const newPointers = await findRestorable(group.graph, [...duplicates, ...replacePointers(movedBack, staying)]);

  return {
    batch: { merges: passed, shifts: moves.map(shiftOf), skips, strayed },
    transaction: { entities: [...entities.values()], moves, pointers: movedBack, newPointers },
    restated: staying.map(({ run, seq, image }) => ({ run, seq, image: packMergeImage(image) })),
  };
}

const survivorsOf = (merges: AppliedNodeMerge[]): string[] => merges.map(({ keep }) => keep.id);

/** Returns the merges in the order in which they were applied. */
async function readStayingMerges(
  tx: Tx,
  { group, run }: RunContext,
  undone: AppliedNodeMerge[],
): Promise<StayingMerge[]> {
  const seqs = new Set(undone.map(({ seq }) => seq));
  const standing = await readNodeChanges(tx, run, "node", "survivor_id", survivorsOf(undone));
  const staying = standing.filter((merge) => merge.run !== run.ancestors[0] || !seqs.has(merge.seq));
  const ids = staying.map(({ drop }) => drop);
  const dropped = await readEntities(group, ids);
  const gone = ids.filter((id) => !dropped.has(id));
  for (const { drop, image } of await readNodeChanges(tx, run, "purge", "edge_id", gone)) {
    dropped.set(drop, unpack<WholeEntity>(image));
  }
  return staying.map(({ drop, image, ...merge }) => ({
    ...merge,
    dropped: dropped.get(drop),
    image: unpackMergeImage(image),
  }));
}

/**
 * Where a pointer leaves a survivor, a duplicate of it that a staying merge removed takes its place. Returns those
 * duplicates, and notes in each merge's image that they have now moved.
 */
function replacePointers(leaving: { was: WholePointer }[], staying: StayingMerge[]): WholePointer[] {
  const vacant = new Set(leaving.map(({ was }) => holderKey(was, was.entity)));
  return staying.flatMap(({ keep, image }) => {
    const moved = new Set(image.duplicates.filter((pointer) => vacant.delete(holderKey(pointer, keep))));
    image.duplicates = image.duplicates.filter((pointer) => !moved.has(pointer));
    image.pointers = [...image.pointers, ...moved];
    return [...moved].map((pointer) => ({ ...pointer, entity: keep }));
  });
}
