import type { SkipReason } from "@compactor/contract";
import { type Range, readNodeMergesToUndo, readPlannedNodeMerges, type Tx } from "@compactor/ledger";
import {
  type AppliedNodeMerge,
  type Ends,
  moveBack,
  moveForward,
  type NodePair,
  type NodeRef,
  type PlannedNodeMerge,
} from "@compactor/rules";
import { checkNodeMerges, type NodeBatch, type Skip } from "@compactor/store";
import { readForBatch } from "../batches/apply.ts";
import { commitBatch, type RunContext } from "../batches/intent.ts";
import { edgeOf } from "../edge.ts";
import type { Group } from "../group.ts";
import type { Relationship } from "../read.ts";
import { pack, unpack } from "../values.ts";
import type { NodeTransaction } from "../write/nodes.ts";
import { conflictsOf, give, hasAllOf, type InheritedByEntity, takeBack } from "./inheritance.ts";
import {
  ENTITY,
  findConnected,
  linkOf,
  type Pointer,
  readEdgesAt,
  readEntities,
  readNameVectors,
  readPointersAt,
  type WholeEntity,
} from "./read.ts";

/** What a merge moved beside edges, and gave. It is a stored format, as is the `WholeEntity` of a purge. */
interface MergeImage {
  pointers: Pointer[];
  gift: InheritedByEntity;
}

interface PreparedNodeBatch {
  batch: NodeBatch;
  transaction: NodeTransaction;
}

export const idsIn = (pairs: NodePair<NodeRef>[]): string[] => pairs.flatMap(({ keep, drop }) => [keep.id, drop.id]);

export function applyBatch(context: RunContext, range: Range): Promise<number> {
  return commitNodeBatch("merge", context, range, async (tx) => {
    const planned = await readPlannedNodeMerges(tx, context.run.number, range);
    return planned[0]?.stage === "purge" ? purge(context.group, planned) : merge(tx, context, planned);
  });
}

export function undoBatch(context: RunContext, range: Range): Promise<number> {
  return commitNodeBatch("split", context, range, async (tx) => {
    const made = await readNodeMergesToUndo(tx, context.run, range);
    return made[0]?.stage === "purge" ? recreate(context.group, made) : split(context.group, made);
  });
}

/** Nothing here waits for a lock. */
function commitNodeBatch(
  kind: "merge" | "split",
  context: RunContext,
  range: Range,
  work: (tx: Tx) => Promise<PreparedNodeBatch>,
): Promise<0> {
  return commitBatch(context, async (tx) => {
    const { batch, transaction } = await work(tx);
    const intent = { kind, range, ancestors: context.run.ancestors, batch };
    return { intent, transaction: batch.merges.length > 0 ? transaction : undefined, result: 0 };
  });
}

/** In order, so that `obstacle` may act on what it lets pass. */
function sift<Merge extends PlannedNodeMerge>(
  merges: Merge[],
  obstacle: (merge: Merge) => SkipReason | undefined,
): { passed: Merge[]; skips: Skip[] } {
  const reasons = merges.map(obstacle);
  return {
    passed: merges.filter((_, place) => !reasons[place]),
    skips: merges.flatMap(({ seq }, place) => (reasons[place] ? [{ seq, reason: reasons[place] }] : [])),
  };
}

/** An edge that Graphiti adds after the read stays on the old entity, for the next run. */
async function merge(tx: Tx, { group, run }: RunContext, planned: PlannedNodeMerge[]): Promise<PreparedNodeBatch> {
  const dropped = new Set(planned.map(({ drop }) => drop.id));
  const edges = await readEdgesAt(group, idsIn(planned));
  const ids = new Set(
    edges.flatMap(({ uuid, from, to }) => (dropped.has(from.uuid) || dropped.has(to.uuid) ? uuid : [])),
  );
  const moving = new Map<string, Relationship>();
  await readForBatch(group, ids, moving);
  const now = [...edges.filter(({ uuid }) => !ids.has(uuid)), ...moving.values()];
  const checked = await checkNodeMerges(tx, run, planned, now.map(linkOf));

  const entities = await readDrafts(group, planned);
  const pointers = await readPointersAt(group.graph, [...dropped]);
  const images = new Map<number, MergeImage>();
  const { passed, skips } = sift(checked.cleared, ({ seq, keep, drop, decided_by }) => {
    const survivor = entities.get(keep.id)?.is;
    const dropped = entities.get(drop.id)?.is;
    if (!dropped) return "node_missing";
    if (!survivor) return "survivor_missing";
    if (decided_by !== "person" && conflictsOf(survivor, dropped).length > 0) return "attributes_conflict";
    images.set(seq, { pointers: pointers.filter(({ entity }) => entity === drop.id), gift: give(survivor, dropped) });
    return undefined;
  });
  const { ends, made } = moveForward(passed, [...moving.values()].map(endsOf));
  for (const { seq, move } of made) move.image = pack(images.get(seq));
  const moves = movesOf(ends, moving);
  return {
    batch: { merges: made, shifts: moves.map(shiftOf), skips: [...checked.skips, ...skips] },
    transaction: {
      entities: [...entities.values()],
      moves,
      pointers: made.flatMap(({ seq, keep }) => images.get(seq)?.pointers.map((was) => ({ was, to: keep.id })) ?? []),
    },
  };
}

async function split(group: Group, made: AppliedNodeMerge[]): Promise<PreparedNodeBatch> {
  const entities = await readDrafts(group, made);
  const { passed, skips } = sift(made, ({ drop }) => (entities.has(drop.id) ? undefined : "node_missing"));
  const edges = new Map<string, Relationship>();
  await readForBatch(group, new Set(passed.flatMap(({ move }) => move.edges.map(({ id }) => id))), edges);
  const { ends, strayed } = moveBack(passed, new Map([...edges].map(([uuid, edge]) => [uuid, endsOf(edge)])));
  const held = await readPointersAt(
    group.graph,
    passed.map(({ keep }) => keep.id),
  );
  const keyOf = ({ type, uuid, entity }: Pointer): string => `${type} ${uuid} ${entity}`;
  const stillHeld = new Set(held.map(keyOf));
  const pointers = passed.flatMap(({ keep, drop, move }) => {
    const image = unpack<MergeImage>(String(move.image));
    const survivor = entities.get(keep.id)?.is;
    if (survivor) takeBack(survivor, image.gift);
    const moved = image.pointers.map((pointer) => ({ was: { ...pointer, entity: keep.id }, to: drop.id }));
    return moved.filter(({ was }) => stillHeld.has(keyOf(was)));
  });
  const moves = movesOf(ends, edges);
  return {
    batch: { merges: passed, shifts: moves.map(shiftOf), skips, strayed },
    transaction: { entities: [...entities.values()], moves, pointers },
  };
}

async function purge(group: Group, planned: PlannedNodeMerge[]): Promise<PreparedNodeBatch> {
  const emptied = planned.map(({ drop }) => drop.id);
  const entities = await readEntities(group, idsIn(planned));
  const connected = await findConnected(group.graph, emptied);
  const { passed, skips } = sift(planned, ({ keep, drop }) => {
    const survivor = entities.get(keep.id);
    const dropped = entities.get(drop.id);
    if (!dropped) return "node_missing";
    if (!survivor) return "survivor_missing";
    return connected.has(drop.id) ? "node_changed" : hasAllOf(survivor, dropped) ? undefined : "survivor_changed";
  });
  const vectors = await readNameVectors(group.graph, emptied);
  await group.graph.refine(ENTITY, vectors);
  const vectorOf = new Map(vectors.map(({ uuid, name_embedding }) => [uuid, name_embedding]));
  const whole = ({ id }: NodeRef): WholeEntity => ({
    ...(entities.get(id) as WholeEntity),
    vector: vectorOf.get(id) ?? null,
  });
  const merges = passed.map((one) => ({ ...one, move: { edges: [], image: pack(whole(one.drop)) } }));
  return {
    batch: { merges, shifts: [], skips },
    transaction: { entities: passed.map(({ drop }) => ({ was: whole(drop) })), moves: [], pointers: [] },
  };
}

async function recreate(group: Group, made: AppliedNodeMerge[]): Promise<PreparedNodeBatch> {
  const there = await readEntities(group, idsIn(made));
  const { passed, skips } = sift(made, ({ drop }) => (there.has(drop.id) ? "id_taken" : undefined));
  const entities = passed.map(({ move }) => ({ is: unpack<WholeEntity>(String(move.image)) }));
  return { batch: { merges: passed, shifts: [], skips }, transaction: { entities, moves: [], pointers: [] } };
}

/** Each entity as it was read, and a copy to change. */
async function readDrafts(
  group: Group,
  pairs: NodePair<NodeRef>[],
): Promise<Map<string, Record<"was" | "is", WholeEntity>>> {
  const entities = await readEntities(group, idsIn(pairs));
  return new Map([...entities].map(([uuid, was]) => [uuid, { was, is: { ...was } }]));
}

const endsOf = ({ uuid, from, to }: Relationship): Ends => ({ id: uuid, source: from.uuid, target: to.uuid });

type EdgeMove = NodeTransaction["moves"][number];

/** Graphiti's copies of an end's uuid go with that end. */
function movesOf(ends: Ends[], edges: Map<string, Relationship>): EdgeMove[] {
  return ends.map(({ id, ...now }) => {
    const was = edges.get(id) as Relationship;
    const copies = (["source", "target"] as const).flatMap((side) =>
      [`${side}_uuid`, `${side}_node_uuid`].flatMap((name) =>
        was.properties[name] === endsOf(was)[side] ? [[name, now[side]]] : [],
      ),
    );
    return { was, from: now.source, to: now.target, properties: Object.fromEntries(copies) };
  });
}

function shiftOf({ was, from, to }: EdgeMove): NodeBatch["shifts"][number] {
  const moved = { ...was, from: { ...was.from, uuid: from }, to: { ...was.to, uuid: to } };
  return { id: was.uuid, was: edgeOf(was).hash, is: edgeOf(moved).hash };
}
