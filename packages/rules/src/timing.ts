import type { Words } from "./fold.ts";
import { hasRelativeTime } from "./relative-time.ts";

/**
 * What an edge's words say about time. A `lasting` fact is plainly a state, such as "Ada works at Acme". A `relative`
 * one depends on when it was said, such as "Had a migraine today". Any `other` may be an event.
 */
export type Timing = "lasting" | "relative" | "other";

/** States of which a person has several at once. */
const manyValued = "like|love|enjoy|dislike|hate|own|use|know";
const states = `${manyValued}|reside|prefer|believe|belong`;
const complements = "an?|allergic to|married to|named";
/** "Works a night shift" and "Works council met" are no states, so these two verbs count only before a place. */
const place = "at|for|in|as|on|with|from|near|here|there|alone|abroad|remotely";
const wordEnds = "(?![\\p{L}\\p{N}'’-])";

const stateOfOther = `(?:(?:${states})s|(?:work|live)s (?:${place})|is (?:${complements}))${wordEnds}`;
const opensWithState = new RegExp(`^(?:(?:the )?user )?${stateOfOther}`, "iu");
const opensWithOwnState = new RegExp(
  `^I(?: (?:${states})| (?:work|live) (?:${place})|(?: am|['’]m) (?:${complements}))${wordEnds}`,
  "iu",
);
const nameThenState = new RegExp(
  `^(\\p{Lu}[\\p{L}\\p{M}.'’-]*)(?: \\p{Lu}[\\p{L}\\p{M}.'’-]*){0,3} ${stateOfOther}`,
  "u",
);
const stateAlone = new RegExp(`^ ${stateOfOther}`, "u");
const hasManyValues = new RegExp(`^(?:${manyValued})s?\\b`);

/** Several of the verbs are nouns too, so "Saved lives" and "Saw works by Klee" must not pass for a name and a state. */
const pastTense = /ed$|^(?:Bought|Brought|Found|Got|Had|Heard|Lost|Made|Met|Read|Said|Saw|Sold|Told|Took|Won|Wrote)$/;

/** `WORKS_AT` and `worksAt` are both "works at". */
export const wordsOfLabel = (label: string): string =>
  label
    .replace(/(?<=[a-z])(?=[A-Z])|[\s_-]+/g, " ")
    .trim()
    .toLowerCase();

const sentenceOf = ({ relation, target, fact }: Words): string =>
  fact.trim() || `${wordsOfLabel(relation)} ${wordsOfLabel(target)}`;

export const isRelative = (words: Words): boolean => hasRelativeTime(sentenceOf(words));

export function timingOf(words: Words): Timing {
  if (isRelative(words)) return "relative";
  return isLasting(sentenceOf(words), words.source) ? "lasting" : "other";
}

function isLasting(sentence: string, source: string): boolean {
  if (opensWithState.test(sentence) || opensWithOwnState.test(sentence)) return true;
  const [, firstWord] = nameThenState.exec(sentence) ?? [];
  if (firstWord && !pastTense.test(firstWord)) return true;
  const opensWithSource = sentence.slice(0, source.length).toLowerCase() === source.toLowerCase();
  return opensWithSource && stateAlone.test(sentence.slice(source.length));
}

/** Whether a new value of this label plainly adds to the old ones, as with LIKES, and does not follow them. */
export const isManyValued = (relation: string): boolean => hasManyValues.test(wordsOfLabel(relation));
