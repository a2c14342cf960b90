// Removing an entity that a merge emptied, and making it again.
import type { AppliedNodeMerge, NodeRef, PlannedNodeMerge } from "@compactor/rules";
import type { Group } from "../group.ts";
import { pack, unpack } from "../values.ts";
import { checkEach, idsIn, type NodeDraft } from "./draft.ts";
import { hasAllOf } from "./inheritance.ts";
import { ENTITY, findConnected, readEntities, readNameVectors, type WholeEntity } from "./read.ts";

export async function purge(group: Group, planned: PlannedNodeMerge[]): Promise<NodeDraft> {
  const emptied = planned.map(({ drop }) => drop.id);
  const entities = await readEntities(group, idsIn(planned));
  const connected = await findConnected(group.graph, emptied);
  const { passed, skips } = checkEach(planned, ({ keep, drop }) => {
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

export async function recreate(group: Group, made: AppliedNodeMerge[]): Promise<NodeDraft> {
  const there = await readEntities(group, idsIn(made));
  const { passed, skips } = checkEach(made, ({ drop }) => (there.has(drop.id) ? "id_taken" : undefined));
  const entities = passed.map(({ move }) => ({ is: unpack<WholeEntity>(String(move.image)) }));
  return { batch: { merges: passed, shifts: [], skips }, transaction: { entities, moves: [], pointers: [] } };
}
