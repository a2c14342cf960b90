import type { NodePair, NodeRef } from "@compactor/rules";
import type { RunNodes } from "@compactor/store";
import type { RunContext } from "../batches/intent.ts";
import { scanWhole } from "../chunks.ts";
import { numbersOf, textOf } from "../edge.ts";
import type { Group } from "../group.ts";
import { chunksOf, VECTORS_AT_ONCE } from "../read.ts";
import { applyBatch, undoBatch } from "./batches.ts";
import { idsIn } from "./draft.ts";
import { conflictsOf, hasAllOf, inherit } from "./inheritance.ts";
import { findConnected, linkOf, readEntities, readNameVectors, type WholeEntity } from "./read.ts";

export function entitiesOf(context: () => Promise<RunContext>): RunNodes {
  return {
    async readLinks(onLink) {
      for await (const page of scanWhole((await context()).group)) {
        for (const edge of page) onLink(linkOf(edge));
      }
    },
    async readNameVectors(ids, onVector) {
      const { graph } = (await context()).group;
      for (const chunk of chunksOf(ids, VECTORS_AT_ONCE)) {
        for (const { uuid, name_embedding } of await readNameVectors(graph, chunk)) {
          onVector(uuid, Float32Array.from(numbersOf(name_embedding) ?? []));
        }
      }
    },
    findConflicts: async (merges) => findConflicts((await context()).group, merges),
    findEmptied: async (mergedInto) => findEmptied((await context()).group, mergedInto),
    applyBatch: async (range) => applyBatch(await context(), range),
    undoBatch: async (range) => undoBatch(await context(), range),
  };
}

async function findConflicts(group: Group, merges: NodePair<NodeRef>[]): Promise<string[][]> {
  const entities = await readEntities(group, idsIn(merges));
  return merges.map(({ keep, drop }) => {
    const survivor = entities.get(keep.id);
    const dropped = entities.get(drop.id);
    if (!survivor || !dropped) return [];
    const conflicts = conflictsOf(survivor, dropped);
    if (conflicts.length === 0) inherit(survivor, dropped);
    return conflicts.map(textOf);
  });
}

/** An emptied entity stays for as long as it has a label or a value that its survivor lacks. */
async function findEmptied(group: Group, mergedInto: Map<string, string>): Promise<NodePair<NodeRef>[]> {
  const entities = await readEntities(group, [...mergedInto].flat());
  const connected = await findConnected(group.graph, [...entities.keys()]);
  const refOf = ({ uuid, properties }: WholeEntity): NodeRef => ({ id: uuid, name: textOf(properties.name) });
  return [...mergedInto.keys()].flatMap((id) => {
    const line = new Set([id]);
    for (const node of line) line.add(mergedInto.get(node) ?? node);
    const survivor = entities.get([...line].find((node) => connected.has(node)) ?? "");
    const dropped = entities.get(id);
    return survivor && dropped && survivor !== dropped && hasAllOf(survivor, dropped)
      ? { keep: refOf(survivor), drop: refOf(dropped) }
      : [];
  });
}
