// Which changes a person should read first. Nothing here decides whether a change is made.
import type { ChangeFlag } from "@compactor/contract";
import type { Words } from "@compactor/rules";

export interface Risk {
  /** A rank without a unit: higher is likelier to be wrong. */
  risk: number;
  flags: ChangeFlag[];
}

/** What each sign adds to the rank. */
const RISK = { loses_words: 1, nodes_differ: 0.5, relation: 0.25, negation: 1, swapped: 1 };

const setOf = (words: string): Set<string> => new Set(words.split(" "));

const NEGATIONS = setOf(
  "not no never none nobody nothing neither nor without cannot nunca sin nao sem pas jamais sans " +
    "nicht kein keine keinen nie ohne не нет без नहीं لا ليس لم 不 没 沒 无 無 未",
);

/** English words that carry no part of a fact by themselves. */
const FILLERS = setOf(
  "a an the of in on at to for by from with as and or is are was were be been has have had s it its this that there " +
    "which who i he she they we you his her their my our user one when if since after before",
);

/** A number, a Chinese or Japanese character, or a run of other letters. */
const WORD =
  /\d+(?:[.,]\d+)*|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+/gu;

const wordsIn = (text: string): string[] => text.replace(/n['’]t\b/gi, " not").match(WORD) ?? [];

const isNumber = (word: string): boolean => /^\d/.test(word);

/** Equal for spellings that differ in case, accents, thousands separators or trailing zeros. */
function plain(word: string): string {
  if (isNumber(word)) return word.replace(/,(?=\d{3}(?!\d))/g, "").replace(/\.0+$/, "");
  return word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

const plainWordsIn = (text: string): string[] => wordsIn(text).map(plain);

const isSame = (one: string, other: string): boolean =>
  one === other || plainWordsIn(one).join() === plainWordsIn(other).join();

const sentenceOf = ({ source, relation, target, fact }: Words): string => fact || `${source} ${relation} ${target}`;

const LONG_FACT = 2000;

/** A long fact has thousands of words, most of them repeats. Reading each once shows as well which are lost. */
function withoutRepeats(edge: Words): Words {
  return edge.fact.length <= LONG_FACT ? edge : { ...edge, fact: [...new Set(edge.fact.split(/\s+/))].join(" ") };
}

/** The capital of a first word shows nothing, so there it is a name only if the sentence goes on with its verb. */
function namesIn(edge: Words): string[] {
  const words = wordsIn(sentenceOf(edge));
  const nodes = new Set(plainWordsIn(`${edge.source} ${edge.target}`));
  const [first = "", second = ""] = words;
  const looksLikeVerb = (word: string): boolean => /^\p{L}*(s|ed|ing)$|^(are|were|had|can|will)$/iu.test(word);
  const opensWithName = nodes.has(plain(first)) || !looksLikeVerb(first) || looksLikeVerb(second);
  return words
    .filter((word, place) => /^\p{Lu}/u.test(word) && (place > 0 || opensWithName))
    .map(plain)
    .filter((word) => !FILLERS.has(word) && !NEGATIONS.has(word));
}

/** The share of the words that carry meaning and that `others` lacks. Five letters stand in for a word's stem. */
function shareLost(words: string[], others: string[]): number {
  const stemOf = (word: string): string => (isNumber(word) ? word : word.slice(0, 5));
  const stems = new Set(others.map(stemOf));
  const meaningful = words.filter((word) => !FILLERS.has(word));
  return meaningful.filter((word) => !stems.has(stemOf(word))).length / Math.max(meaningful.length, 1);
}

/** The risk of letting the survivor stand for the edge. `similarity` is null where no vectors were compared. */
export function riskOfMerge(survivor: Words, edge: Words, similarity: number | null): Risk {
  const keep = withoutRepeats(survivor);
  const drop = withoutRepeats(edge);
  const dropped = plainWordsIn(sentenceOf(drop));
  const kept = plainWordsIn(sentenceOf(keep));
  const inSurvivor = new Set([...kept, ...plainWordsIn(`${keep.source} ${keep.target}`)]);
  const isNegated = (words: string[]): boolean => words.some((word) => NEGATIONS.has(word));

  const flags: ("nodes_differ" | "loses_words")[] = [];
  if (!isSame(drop.source, keep.source) || !isSame(drop.target, keep.target)) flags.push("nodes_differ");
  const losesNameOrNumber = [...namesIn(drop), ...dropped.filter(isNumber)].some((word) => !inSurvivor.has(word));
  if (losesNameOrNumber || (isNegated(dropped) && !isNegated(kept))) flags.push("loses_words");

  const isSwapped = isSame(drop.source, keep.target) && isSame(drop.target, keep.source);
  const signs = [
    ...flags.map((flag) => RISK[flag]),
    isNegated(dropped) === isNegated(kept) ? 0 : RISK.negation,
    flags.includes("nodes_differ") && isSwapped ? RISK.swapped : 0,
    shareLost(dropped, kept),
    isSame(drop.relation, keep.relation) ? 0 : RISK.relation,
    1 - (similarity ?? 0.5),
  ];
  return { risk: signs.reduce((sum, sign) => sum + sign), flags };
}

/** The risk of merging two nodes, from their names alone. */
export function riskOfNodeMerge(keep: string, drop: string): Risk {
  return { risk: shareLost(plainWordsIn(drop), plainWordsIn(keep)), flags: [] };
}
