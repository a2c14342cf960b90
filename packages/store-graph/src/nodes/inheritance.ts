// What an entity gains from one that merges into it.
import { isDeepStrictEqual } from "node:util";
import type { Properties, Value } from "../values.ts";
import type { WholeEntity } from "./read.ts";

/** It is a stored format. */
export interface InheritedByEntity {
  labels: string[];
  attributes: Properties;
  summary?: string;
  /** What the survivor had in their place, and in that of an empty summary: nothing, or empty text. */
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

/** Graphiti rewrites summaries, so they are not compared. */
export const hasAllOf = (keep: WholeEntity, drop: WholeEntity): boolean =>
  attributesLacking(keep, drop).length + labelsLacking(keep, drop).length === 0;

export function give(keep: WholeEntity, drop: WholeEntity): InheritedByEntity {
  const attributes = Object.fromEntries(attributesLacking(keep, drop));
  const blanks = Object.fromEntries(Object.keys(attributes).map((name) => [name, own(keep, name) ?? null]));
  const gift: InheritedByEntity = { labels: labelsLacking(keep, drop), attributes, blanks };
  const properties = { ...keep.properties, ...attributes };
  const has = properties.summary ?? "";
  const offered = drop.properties.summary;
  if (typeof has === "string" && typeof offered === "string" && !has.includes(offered)) {
    gift.summary = offered;
    if (has === "") blanks.summary = properties.summary ?? null;
    properties.summary = has === "" ? offered : `${has}\n${offered}`;
  }
  // In Neo4j, Graphiti lists the labels in a property too.
  if (Array.isArray(properties.labels)) properties.labels = [...properties.labels, ...gift.labels];
  Object.assign(keep, { properties, labels: [...keep.labels, ...gift.labels] });
  return gift;
}

/** The reverse of `give`, but for what others have changed since. */
export function takeBack(keep: WholeEntity, { labels, attributes, summary, blanks }: InheritedByEntity): void {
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

const withoutLast = (list: Value[], item: Value): Value[] =>
  list.filter((_, place) => place !== list.lastIndexOf(item));
