// What an entity gains from one that merges into it.
import { isDeepStrictEqual } from "node:util";
import { textOf } from "../edge.ts";
import type { Properties, Value } from "../values.ts";
import type { WholeEntity } from "./read.ts";

/** This is a stored format. */
export interface InheritedByEntity {
  labels: string[];
  attributes: Properties;
  summary?: string;
  /** What the survivor had in place of each attribute, and of an empty summary: null or empty text. */
  blanks: Properties;
}

const OWN = new Set(["uuid", "group_id", "name", "name_embedding", "summary", "labels", "created_at"]);

const isBlank = (value: Value | undefined): boolean => (value ?? "") === "";

const attributesOf = ({ properties }: WholeEntity): [string, Value][] =>
  Object.entries(properties).filter(([name, value]) => !OWN.has(name) && !isBlank(value));

const own = ({ properties }: WholeEntity, name: string): Value | undefined =>
  Object.hasOwn(properties, name) ? properties[name] : undefined;

const attributesLacking = (keep: WholeEntity, drop: WholeEntity): [string, Value][] =>
  attributesOf(drop).filter(([name]) => isBlank(own(keep, name)));

const labelsLacking = (keep: WholeEntity, drop: WholeEntity): string[] =>
  drop.labels.filter((label) => !keep.labels.includes(label));

export function conflictsOf(keep: WholeEntity, drop: WholeEntity): string[] {
  return attributesOf(drop).flatMap(([name, value]) =>
    isBlank(own(keep, name)) || isDeepStrictEqual(own(keep, name), value) ? [] : name,
  );
}

/** Whether `drop` holds no label or value that `keep` lacks. Graphiti rewrites summaries, so they are not compared. */
export const hasAllOf = (keep: WholeEntity, drop: WholeEntity): boolean =>
  [attributesLacking, labelsLacking, conflictsOf].every((find) => find(keep, drop).length === 0);

/** Adds to `keep` the labels, the summary and the attributes of `drop` that it lacks, and returns those. */
export function inherit(keep: WholeEntity, drop: WholeEntity): InheritedByEntity {
  const attributes = Object.fromEntries(attributesLacking(keep, drop));
  const blanks = Object.fromEntries(Object.keys(attributes).map((name) => [name, own(keep, name) ?? null]));
  const inherited: InheritedByEntity = { labels: labelsLacking(keep, drop), attributes, blanks };
  const properties = { ...keep.properties, ...attributes };
  const has = properties.summary ?? "";
  const offered = drop.properties.summary;
  if (typeof has === "string" && typeof offered === "string" && !has.includes(offered)) {
    inherited.summary = offered;
    if (has === "") blanks.summary = properties.summary ?? null;
    properties.summary = has === "" ? offered : `${has}\n${offered}`;
  }
  // In Neo4j, Graphiti lists the labels in a property too.
  if (Array.isArray(properties.labels)) properties.labels = [...properties.labels, ...inherited.labels];
  Object.assign(keep, { properties, labels: [...keep.labels, ...inherited.labels] });
  return inherited;
}

/** Reverses `inherit`, and leaves alone what others have changed since. */
export function disinherit(keep: WholeEntity, { labels, attributes, summary, blanks }: InheritedByEntity): void {
  const given = Object.keys(attributes).filter((name) => isDeepStrictEqual(own(keep, name), attributes[name]));
  const properties = { ...keep.properties, ...Object.fromEntries(given.map((name) => [name, blanks[name] ?? null])) };
  if (summary !== undefined && typeof properties.summary === "string") {
    const rest = `\n${properties.summary}\n`.replace(`\n${summary}\n`, "\n").slice(1, -1);
    properties.summary = rest === "" && blanks.summary === null ? null : rest;
  }
  if (Array.isArray(properties.labels)) {
    properties.labels = labels.reduce(withoutLast, properties.labels);
  }
  Object.assign(keep, { properties, labels: keep.labels.filter((label) => !labels.includes(label)) });
}

/**
 * After `disinherit` has made `was` into `is`, gives back what `drop`, which stays merged, has too. Returns all that the
 * survivor now has from `drop`. What others have taken from the survivor since does not come back.
 */
export function inheritAgain(
  { was, is }: Record<"was" | "is", WholeEntity>,
  drop: WholeEntity,
  earlier: InheritedByEntity,
): InheritedByEntity {
  const properties = Object.fromEntries(attributesOf(drop).filter(([name]) => !isBlank(own(was, name))));
  const { summary } = drop.properties;
  if (typeof summary === "string" && textOf(was.properties.summary).includes(summary)) properties.summary = summary;
  const again = inherit(is, { ...drop, properties, labels: drop.labels.filter((label) => was.labels.includes(label)) });
  return {
    ...earlier,
    ...again,
    labels: [...earlier.labels, ...again.labels],
    attributes: { ...earlier.attributes, ...again.attributes },
    blanks: { ...earlier.blanks, ...again.blanks },
  };
}

const withoutLast = (list: Value[], item: Value): Value[] =>
  list.filter((_, place) => place !== list.lastIndexOf(item));
