// What the batches of a run on nodes have in common.
import type { SkipReason } from "@compactor/contract";
import type { Ends, NodePair, NodeRef, PlannedNodeMerge } from "@compactor/rules";
import type { NodeBatch, Skip } from "@compactor/store";
import { edgeOf } from "../edge.ts";
import type { Group } from "../group.ts";
import type { RestatedMerge } from "../ledger.ts";
import type { Relationship } from "../read.ts";
import type { NodeTransaction } from "../write/nodes.ts";
import { readEntities, type WholeEntity } from "./read.ts";

/** A batch that is worked out, and not yet committed. */
export interface NodeDraft {
  batch: NodeBatch;
  transaction: NodeTransaction;
  restated?: RestatedMerge[];
}

export const idsIn = (pairs: NodePair<NodeRef>[]): string[] => pairs.flatMap(({ keep, drop }) => [keep.id, drop.id]);

/** Parts the merges into those that pass and those to skip. It asks in order, so `whyNot` may carry out one that passes. */
export function checkEach<Merge extends PlannedNodeMerge>(
  merges: Merge[],
  whyNot: (merge: Merge) => SkipReason | undefined,
): { passed: Merge[]; skips: Skip[] } {
  const reasons = merges.map(whyNot);
  return {
    passed: merges.filter((_, place) => !reasons[place]),
    skips: merges.flatMap(({ seq }, place) => (reasons[place] ? [{ seq, reason: reasons[place] }] : [])),
  };
}

/** Returns each entity as it was read, and a copy to change. */
export async function readEntityDrafts(
  group: Group,
  pairs: NodePair<NodeRef>[],
): Promise<Map<string, Record<"was" | "is", WholeEntity>>> {
  const entities = await readEntities(group, idsIn(pairs));
  return new Map([...entities].map(([uuid, was]) => [uuid, { was, is: { ...was } }]));
}

export const endsOf = ({ uuid, from, to }: Relationship): Ends => ({ id: uuid, source: from.uuid, target: to.uuid });

type EdgeMove = NodeTransaction["moves"][number];

/** Graphiti's copies of an end's uuid go with that end. */
export function movesOf(ends: Ends[], edges: Map<string, Relationship>): EdgeMove[] {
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

export function shiftOf({ was, from, to }: EdgeMove): NodeBatch["shifts"][number] {
  const moved = { ...was, from: { ...was.from, uuid: from }, to: { ...was.to, uuid: to } };
  return { id: was.uuid, was: edgeOf(was).hash, is: edgeOf(moved).hash };
}
