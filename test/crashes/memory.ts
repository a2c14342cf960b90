import { createHash } from "node:crypto";
import { dumpEdges, insertEdges } from "../support/edges.ts";

/** Six edges about each person, so that every stage has work, and survivors inherit along a chain. */
function edgesAbout(project: string, person: number) {
  const embedding = [...createHash("sha512").update(String(person)).digest()].map((byte) => byte - 128);
  const edge = (kind: string, fields: object) => ({
    id: `${kind}-${person}`,
    // The project's name keeps one project from using the verdicts of another.
    source: `${project}/${person}`,
    fact: "Works at Acme.",
    provenance: [kind],
    attributes: { content_hash: kind },
    embedding,
    ...fields,
  });
  return [
    edge("stale", { fact: "Works at Initech.", t_invalid: "2020-01-01T00:00:00Z" }),
    edge("exact-first", { t_valid: "2021-01-01T00:00:00Z" }),
    edge("exact-second", { t_valid: "2022-01-01T00:00:00Z" }),
    edge("semantic", { t_valid: "2023-01-01T00:00:00Z", embedding: null }),
    edge("kept-reworded", { t_valid: "2024-01-01T00:00:00Z", fact: "Is employed by Acme." }),
    edge("kept-alike", { relation: "OWNS", fact: "Owns Acme." }),
  ];
}

export const judge = (keep, drop) => (keep.relation === drop.relation ? "duplicate" : "distinct");

export const countsFor = (people: number) => ({ exact_deduped: 2 * people, stale_gc: people, semantic_merged: people });

export function insertMemory(sql, project: string, people: number) {
  const edges = Array.from({ length: people }, (_, person) => edgesAbout(project, person));
  return insertEdges(sql, project, edges.flat());
}

/** Every column of every row, less what must differ between two projects: the name, and the moment of a merge. */
export async function readMemory(sql, project: string) {
  const edges = await dumpEdges(sql, project);
  for (const edge of Object.values(edges)) {
    edge.source = edge.source.replace(project, "");
    edge.deleted_at &&= "some time";
  }
  return edges;
}

/** What is gone from a memory, told from the table alone. */
export function countRemoved(memory, people: number) {
  const live = (kind: string) =>
    Object.values(memory).filter(({ id, deleted_at }) => id.startsWith(kind) && !deleted_at).length;
  return {
    exact_deduped: 2 * people - live("exact"),
    stale_gc: people - live("stale"),
    semantic_merged: people - live("semantic"),
  };
}
