// When a newer fact may end an older one on Claude's word.
import type { Dates, Edge } from "./edge.ts";
import { isReferenceTimeName, plainName } from "./field-names.ts";
import type { FieldRules } from "./fields.ts";
import type { Policy } from "./policy.ts";
import { beginningOf, endsBefore, isBefore } from "./time.ts";
import { wordsOfLabel } from "./timing.ts";
import type { Fields, Traits } from "./traits.ts";

export function isCurrent(edge: Pick<Edge, "t_invalid" | "traits">, { asOf, fields }: Policy): boolean {
  return endsBefore(asOf, edge.t_invalid) && !fields.isRetired(edge.traits);
}

/** Equal for edges whose other fields let one replace the other. Their targets may differ. */
export function replacementGroupOf(traits: Traits, fields: FieldRules): string {
  const { matchButTarget } = traits;
  return fields.groupOf(matchButTarget === undefined ? traits : { ...traits, match: matchButTarget });
}

const auxiliaries = /\b(?:is|are|was|were|has|have|had|currently|now)\b/g;
const endings = /(?:ing|ed|es|e|s)\b/g;

/** Equal for like labels, such as `LIVES_IN`, `livedIn` and "is living in". */
export function stemOfLabel(relation: string): string {
  const words = wordsOfLabel(relation);
  return words.replace(auxiliaries, "").replace(endings, "").replaceAll(" ", "") || words;
}

/** Why the dates do not show that a fact came after the one that it would end. */
export type DateDoubt = "not_begun" | "not_later" | "updated_later";

/** An edge's other fields, with those that its store leaves out of them as bookkeeping. */
export const allFieldsOf = ({ fields }: Traits, bookkeeping: Fields = new Map()): Fields =>
  new Map([...fields, ...bookkeeping]);

/**
 * `keep` must have begun, and be strictly later than `drop` by every clock: the start, the time of recording, the time when
 * it was said, and the last update of `drop`, since some tools rewrite a memory in place. `dropFields` are `allFieldsOf` it.
 */
export function doubtOnDates(
  keep: Dates & Partial<Pick<Edge, "traits">>,
  drop: Dates,
  dropFields: Fields,
  { asOf }: Policy,
): DateDoubt | null {
  const began = beginningOf(keep);
  const recorded = keep.created_at;
  const dropBegan = beginningOf(drop);
  if (began === null || recorded === null || dropBegan === null || drop.created_at === null) return "not_later";
  if (isBefore(asOf, began)) return "not_begun";
  if (!isBefore(dropBegan, began) || !isBefore(drop.created_at, recorded)) return "not_later";
  // A time that cannot be read is NaN, and so is not earlier.
  const said = Math.min(Date.parse(recorded), ...timesIn(keep.traits?.fields ?? new Map(), isReferenceTimeName));
  if (!timesIn(dropFields, isReferenceTimeName).every((dropSaid) => dropSaid < said)) return "not_later";
  const earliest = Math.min(Date.parse(began), said);
  return timesIn(dropFields, isUpdateName).every((updated) => updated < earliest) ? null : "updated_later";
}

const updateName = /^(?:last|date)?(?:updated?|modified|edited)(?:at|on|time|date|timestamp|ts)?(?:ms|utc)?$/;
const isUpdateName = (name: string): boolean => updateName.test(plainName(name.slice(name.lastIndexOf(".") + 1)));
const isoTime = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** In milliseconds. A flag, such as `modified: true`, is no time. Neo4j may add a zone's name in brackets. */
function timesIn(fields: Fields, isWanted: (name: string) => boolean): number[] {
  return [...fields]
    .filter(([name, json]) => isWanted(name) && /\d/.test(json))
    .map(([, json]) => timeOf(json.replace(/^"(?:\\u0000)?|(?:\[.*\])?"$/g, "")));
}

function timeOf(text: string): number {
  if (/^[\d.]+$/.test(text)) {
    // Seconds, or thousandths of them any number of times: take the unit that gives a year before 5000.
    let seconds = Number(text);
    while (seconds > 1e11 && seconds < Infinity) seconds /= 1000;
    return seconds * 1000;
  }
  // A bare date may mean any time of that day.
  const [, day, clock = "23:59:59.999", zone = "Z"] = isoTime.exec(text) ?? [];
  return Date.parse(`${day}T${clock}${zone.length === 3 ? `${zone}:00` : zone}`);
}
