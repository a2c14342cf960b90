// Graphiti sometimes makes two entities for one thing. Copies of a fact that hang on both cannot merge until the entities do.
import type { Notice } from "@compactor/contract";
import type { Edge } from "@compactor/rules";
import { type Outline, readSharingKey } from "./chunks.ts";
import { edgeOf } from "./edge.ts";
import type { Group } from "./group.ts";
import { groupBy, isId } from "./read.ts";
import type { Value } from "./values.ts";

/** Says how many more copies a run could find after a merge of nodes, if any. */
export async function noticeOfNamesakes(group: Group, isMergeable: (edge: Edge) => boolean): Promise<Notice[]> {
  const names = await readSharedNames(group);
  if (names.size === 0) return [];
  const byNames = ({ from, to }: Pick<Outline, "from" | "to">): string | undefined =>
    names.has(from) || names.has(to) ? JSON.stringify([names.get(from) ?? [from], names.get(to) ?? [to]]) : undefined;
  let copies = 0;
  for await (const { edges } of readSharingKey(group, byNames)) {
    const facts = edges.flatMap((relationship) => {
      const edge = edgeOf(relationship);
      const ends = byNames({ from: relationship.from.uuid, to: relationship.to.uuid });
      return isMergeable(edge) ? { words: JSON.stringify([ends, edge.relation, edge.fact]), hash: edge.hash } : [];
    });
    // Edges with the same words differ in their hash only if they join other entities.
    for (const same of groupBy(facts, ({ words }) => words)) copies += new Set(same.map(({ hash }) => hash)).size - 1;
  }
  const message =
    `Copies that stay because they hang on two entities of one name: ${copies}. ` +
    "Try merge-nodes (POST /compactions/nodes), which joins entities that are one thing, and then compact again.";
  return copies > 0 ? [{ code: "copies_on_namesakes", message }] : [];
}

/** Returns the name of each entity whose name another has too, whatever its case. */
async function readSharedNames({ graph, groups }: Group): Promise<Map<string, string>> {
  const firstOfName = new Map<string, string>();
  const shared = new Map<string, string>();
  for await (const page of graph.scanNodes<[Value, Value]>("Entity", { groups, columns: "n.uuid, n.name" })) {
    for (const [uuid, written] of page) {
      if (!isId(uuid) || !isId(written)) continue;
      const name = written.trim().toLowerCase();
      const first = firstOfName.get(name);
      if (first === undefined) firstOfName.set(name, uuid);
      else shared.set(first, name).set(uuid, name);
    }
  }
  return shared;
}
