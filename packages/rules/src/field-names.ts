/** What a field's name says that it holds. A `mark` is a state that counts only as set or not. */
export type FieldKind = "owner" | "state" | "mark" | "meaning" | "sentence" | "rowKeeping" | "other";

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const owners =
  anyOf(`user agent tenant owner org organi[sz]ation account customer workspace namespace group bank archive
  app scope audience visibilit(?:y|ie) actor peer observer observed dataset`);
const holding = anyOf("valid active current");
const withdrawn = anyOf("invalidated expired deleted archived retracted superseded");
const denying = anyOf(`invalid negated ${withdrawn}`);
const rowIds = `${anyOf("edge row record fact relation relationship element humanreadable")}?(?:uu|gu)?id`;
const rowTimes = `${anyOf("created? creation updated? modified inserted recorded ingested accessed seen")}(?:at|on|time|date)?`;

const kinds = Object.entries({
  owner: `${owners}s?(?:(?:id|uuid|name)s?)?`,
  state: anyOf(`${holding} ${denying} status state`),
  mark: `${withdrawn}(?:at|by)`,
  meaning: anyOf("type kind label predicate value"),
  sentence: anyOf("sentence text content description statement memory summary note body claim"),
  rowKeeping: anyOf(`${rowIds} (?:last|first)?${rowTimes} timestamp`),
}).map(([kind, names]) => [kind as FieldKind, whole(names)] as const);

function whole(names: string): RegExp {
  return new RegExp(`^(?:is)?${names}$`);
}

/** Case, spaces, `_` and `-` do not count in a name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** For one part of a dotted name. */
export function kindOfName(name: string): FieldKind {
  const plain = plainName(name);
  return kinds.find(([, pattern]) => pattern.test(plain))?.[0] ?? "other";
}

const holds = whole(holding);
const denies = whole(`${denying}(?:at|by)?`);
const no = /^"?(?:false|0|no|f|n)"?$/i;
const over = new RegExp(`^"(?:${denying}|inactive|removed|obsolete)"$`, "i");

const blank = /^(?:\[\]$|"(?:0001|1970)-01-01)/;

/** Programs also leave a mark unset with 0, false, an empty list or their zero time. */
export const isMarked = (json: string): boolean => !no.test(json) && !blank.test(json);

/** Whether a state with this JSON value says that the fact no longer holds. */
export function saysRetired(name: string, json: string): boolean {
  const plain = plainName(name);
  if (holds.test(plain)) return no.test(json);
  return denies.test(plain) ? isMarked(json) : over.test(json);
}
