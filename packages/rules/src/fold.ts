import { hash } from "node:crypto";
import type { Edge } from "./edge.ts";

export type Words = Pick<Edge, "source" | "relation" | "target" | "fact">;

/** A word with a number in it, a path, a file's name, or a mixed spelling such as `mW` or `MHz`. */
const caseCounts = /\p{N}|[/\\]|(?:^|[\p{L}_]{2})\.\p{L}|\p{Ll}\p{M}*\p{Lu}|\p{Lu}\p{M}*\p{Lu}\p{M}*\p{Ll}/u;
const endsInNumber = /\p{N}$/u;

/** Unicode's lower case of `İ` is two characters, and no language's own. */
const inOneCase = (word: string): string => word.replace(/[^İ]+/g, (letters) => letters.toLowerCase());

/** The same for texts that differ only in composition, spacing, a final full stop, and case where that is no value. */
export function foldText(text: string): string {
  const words = text.normalize("NFC").trim().replace(/\.$/, "").split(/\s+/);
  const folded = words.map((word, place) =>
    caseCounts.test(word) || endsInNumber.test(words[place - 1] ?? "") ? word : inOneCase(word),
  );
  // Where a text is empty, other fields must agree in its place. So nothing but spaces folds to that.
  return folded.join(" ") || text.replaceAll(" ", "");
}

/** Between two words of a label. One between two digits, or at an end, as in `A-`, may be a sign or a range. */
const separator = /(?<=[\p{L}\p{M}])[_-](?=[\p{L}\p{N}])|(?<=\p{N})[_-](?=\p{L})/gu;

/** The same for labels that differ only as texts may, or in `_`, `-` and a space between their words. */
const foldRelation = (relation: string, joint: string): string =>
  foldText(relation.replace(separator, " ")).replace(
    /(?<=[\p{L}\p{M}]) (?=[\p{L}\p{N}])|(?<=\p{N}) (?=\p{L})/gu,
    joint,
  );

const hashOf = ({ source, target, fact }: Words, relation: string): string =>
  hash("sha256", JSON.stringify([source, relation, target, foldText(fact)]), "base64").slice(0, 22);

/** Equal for edges that are copies under `fold_text`. */
export const copyKeyOf = (edge: Words): string => hashOf(edge, foldRelation(edge.relation, "_"));

/** What a decision keeps of an edge's words. It is a stored format, in which the separators of a relation count. */
export const foldedHash = (edge: Words): string => hashOf(edge, foldText(edge.relation));

/** The folded hashes under which a copy of this edge may have been stored: its own, and one for each separator. */
export const foldedHashesOfCopies = (edge: Words): string[] => [
  foldedHash(edge),
  ...["_", "-", " "].map((joint) => hashOf(edge, foldRelation(edge.relation, joint))),
];

/** Ties a content hash to the hash of its folded words. */
export interface Folding {
  hash: string;
  folded: string;
}

export const foldingOf = (edge: Words & { hash: string }): Folding => ({ hash: edge.hash, folded: foldedHash(edge) });

/** The groups of copies that only folding unites, each in the given order. */
export function foldedGroups(edges: Edge[]): Edge[][] {
  const folded = new Map<string, string>();
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) {
    const key = folded.get(edge.hash) ?? copyKeyOf(edge);
    folded.set(edge.hash, key);
    if (!groups.get(key)?.push(edge)) groups.set(key, [edge]);
  }
  return [...groups.values()].filter((group) => group.some((edge) => edge.hash !== group[0]?.hash));
}
