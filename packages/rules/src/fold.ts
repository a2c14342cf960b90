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

/** Equal for edges that are copies under `fold_text`. It is a stored format. */
export function foldedHash({ source, relation, target, fact }: Words): string {
  return hash("sha256", JSON.stringify([source, foldText(relation), target, foldText(fact)]), "base64").slice(0, 22);
}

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
    const key = folded.get(edge.hash) ?? foldedHash(edge);
    folded.set(edge.hash, key);
    if (!groups.get(key)?.push(edge)) groups.set(key, [edge]);
  }
  return [...groups.values()].filter((group) => group.some((edge) => edge.hash !== group[0]?.hash));
}
