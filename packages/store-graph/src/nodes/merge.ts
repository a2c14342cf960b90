import type { Tx } from "@compactor/ledger";
import { moveForward, type PlannedNodeMerge } from "@compactor/rules";
import { checkNodeMerges } from "@compactor/store";
import { readForBatch } from "../batches/apply.ts";
import type { RunContext } from "../batches/intent.ts";
import type { Relationship } from "../read.ts";
import type { NodeTransaction } from "../write/nodes.ts";
import { checkEach, endsOf, idsIn, movesOf, type NodeDraft, readEntityDrafts, shiftOf } from "./draft.ts";
import { type MergeImage, packMergeImage } from "./image.ts";
import { conflictsOf, inherit } from "./inheritance.ts";
import { holderKey, readPointersAt, type WholePointer } from "./pointers.ts";
import { linkOf, readEdgesAt } from "./read.ts";

/** An edge that Graphiti adds after the read stays on the dropped entity, for the next run. */
export async function merge(tx: Tx, { group, run }: RunContext, planned: PlannedNodeMerge[]): Promise<NodeDraft> {
  const dropped = new Set(planned.map(({ drop }) => drop.id));
  const edges = await readEdgesAt(group, idsIn(planned));
  const ids = new Set(
    edges.flatMap(({ uuid, from, to }) => (dropped.has(from.uuid) || dropped.has(to.uuid) ? uuid : [])),
  );
  const moving = new Map<string, Relationship>();
  await readForBatch(group, ids, moving);
  const now = [...edges.filter(({ uuid }) => !ids.has(uuid)), ...moving.values()];
  const checked = await checkNodeMerges(tx, run, planned, now.map(linkOf));

  const entities = await readEntityDrafts(group, planned);
  const movePointers = pointerMover(await readPointersAt(group.graph, idsIn(planned)));
  const images = new Map<number, MergeImage>();
  const { passed, skips } = checkEach(checked.cleared, ({ seq, keep, drop, decided_by }) => {
    const survivor = entities.get(keep.id)?.is;
    const dropped = entities.get(drop.id)?.is;
    if (!dropped) return "node_missing";
    if (!survivor) return "survivor_missing";
    if (decided_by !== "person" && conflictsOf(survivor, dropped).length > 0) return "attributes_conflict";
    images.set(seq, { ...movePointers(drop.id, keep.id), inherited: inherit(survivor, dropped) });
    return undefined;
  });
  const { ends, made } = moveForward(passed, [...moving.values()].map(endsOf));
  for (const { seq, move } of made) move.image = packMergeImage(images.get(seq) as MergeImage);
  const pointers = made.flatMap(({ seq, keep }): NodeTransaction["pointers"] => {
    const { pointers, duplicates } = images.get(seq) as MergeImage;
    return [...pointers.map((was) => ({ was, to: keep.id })), ...duplicates.map((was) => ({ was }))];
  });
  const moves = movesOf(ends, moving);
  return {
    batch: { merges: made, shifts: moves.map(shiftOf), skips: [...checked.skips, ...skips] },
    transaction: { entities: [...entities.values()], moves, pointers },
  };
}

/**
 * Says, merge by merge, which pointers move and which are duplicates. No episode may mention the survivor twice, since
 * Graphiti's `remove_episode` deletes an entity only if it counts exactly one mention of it.
 */
function pointerMover(all: WholePointer[]): (drop: string, keep: string) => Omit<MergeImage, "inherited"> {
  const present = new Set(all.map((pointer) => holderKey(pointer, pointer.entity)));
  return (drop, keep) => {
    const pointers: WholePointer[] = [];
    const duplicates: WholePointer[] = [];
    for (const pointer of all.filter(({ entity }) => entity === drop)) {
      const key = holderKey(pointer, keep);
      (present.has(key) ? duplicates : pointers).push(pointer);
      present.add(key);
    }
    return { pointers, duplicates };
  };
}
