// What a field's name says about it. Every other field must agree for a merge, so these list only the exceptions.
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
const whole = (names: string): RegExp => new RegExp(`^${names}$`);

/** Case, spaces, `_` and `-` do not count in a name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/**
 * When a field is bookkeeping: always; if its value is a time (`modified: true` may be a fact); beside a sentence in
 * `fact` (without one, a `weight` may be the fact); or beside GraphRAG's degrees.
 */
export type Bookkeeping = "always" | "ifTime" | "besideSentence" | "besideDegree";

const rowEvents = `(?:last)?${anyOf("created updated modified ingested extracted indexed accessed lastseen")}`;
const rowTimes = `${anyOf(`${rowEvents} create creation update lastaccess`)}${anyOf("at on time date timestamp ts")}(?:ms|utc)?`;
const degrees = anyOf("sourcedegree targetdegree combineddegree");

/** A name belongs here only if no tool uses it for a part of a fact. */
const bookkeeping: Record<Bookkeeping, RegExp> = {
  always: whole(
    anyOf(`id uuid hash contenthash accesscount ${rowTimes} textlemmatized referencetime humanreadableid ${degrees}`),
  ),
  ifTime: whole(rowEvents),
  besideSentence: whole(anyOf("weight confidence chunk chunkid")),
  besideDegree: whole("rank"),
};

/** The objects in which tools put a row's own fields. Inside any other, as in `commit.hash`, every name is a fact. */
const containers = /^(?:payload\.metadata|metadata|payload|properties)\./;
const ownName = (name: string): string => plainName(name).replace(containers, "");

export function bookkeepingOf(name: string): Bookkeeping | undefined {
  const own = ownName(name);
  return (Object.keys(bookkeeping) as Bookkeeping[]).find((when) => bookkeeping[when].test(own));
}

export const isReferenceTimeName = (name: string): boolean => ownName(name) === "referencetime";

const degreeName = whole(degrees);
export const isDegreeName = (name: string): boolean => degreeName.test(ownName(name));

const owners =
  anyOf(`user agent tenant owner org organi[sz]ation account customer workspace namespace group bank archive
  app scope audience visibilit(?:y|ie) actor peer observer observed dataset`);
const ownerName = whole(`(?:is)?${owners}s?(?:(?:id|uuid|name)s?)?`);
const origins = whole(anyOf("session run message document note source chunk episode"));

export const isKnownOwnerName = (name: string): boolean =>
  name.split(".").some((part) => ownerName.test(plainName(part)));

const holderName = whole(`${anyOf("user agent tenant")}(?:id|uuid|name)?`);

/** Whether the field surely says whose memory it is. An `organization` or a `bank` could describe the fact's target. */
export const isHolderName = (name: string): boolean => holderName.test(ownName(name));

/** Whether the field is the id of anything but the place that the fact came from, and so may be an owner's. */
function isIdName(name: string): boolean {
  const words = name.split(/[\s_.-]+|(?<=[a-z\d])(?=[A-Z])/).map((word) => word.toLowerCase());
  return /^(?:uu)?id$/.test(words.at(-1) ?? "") && !origins.test(words.at(-2) ?? "");
}

/** Whether the field could say whose memory it is, as `user_id` or `patient_id` does. */
export const mayNameOwner = (name: string): boolean => isKnownOwnerName(name) || isIdName(name);

const withdrawn = anyOf("invalidated expired deleted archived retracted superseded");
const denying = anyOf(`invalid negated ${withdrawn}`);
const markName = whole(`(?:is)?${withdrawn}(?:at|by)`);
const holdsName = whole(`(?:is)?${anyOf("valid active current")}`);
const deniesName = whole(`(?:is)?${denying}(?:at|by)?`);
const statusName = whole(anyOf("status state"));

const no = /^"?(?:false|0|no|f|n)"?$/i;
const over = new RegExp(`^"(?:${denying}|inactive|removed|obsolete)"$`, "i");
const zeroTime = /^"(?:0001|1970)-01-01/;

/** A mark, such as `expired_at`, counts only as set or not. */
export const isMarkName = (name: string): boolean => markName.test(ownName(name));

/** Programs also leave a mark unset with 0, false, their zero time, or a time that is still to come. */
export const isMarked = (json: string): boolean => !no.test(json) && !zeroTime.test(json) && !isToCome(json);

/** The seconds since 1970 stay below this for thousands of years, and the milliseconds passed it in 2001. */
const MOST_SECONDS = 1e12;

function isToCome(json: string): boolean {
  if (/^"(?:infinity|never)"$/i.test(json)) return true;
  const number = Number(json);
  if (!Number.isNaN(number)) return (number < MOST_SECONDS ? 1000 * number : number) > Date.now();
  return /^"\d{4}-/.test(json) && Date.parse(json.slice(1, -1)) > Date.now();
}

/** Whether a field with this JSON value says that the fact no longer holds. */
export function saysRetired(name: string, json: string): boolean {
  const plain = plainName(name.slice(name.lastIndexOf(".") + 1));
  if (holdsName.test(plain)) return no.test(json);
  return deniesName.test(plain) ? isMarked(json) : statusName.test(plain) && over.test(json);
}
