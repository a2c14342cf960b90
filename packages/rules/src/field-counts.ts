import { hash } from "node:crypto";
import { mayNameOwner, plainName } from "./field-names.ts";
import type { FieldRules } from "./fields.ts";
import type { Traits } from "./traits.ts";

/** Keys that differ on every edge would make the counts as long as the project. */
const FIELDS_COUNTED = 100;

/** Whoever took the advice to ignore an owner would merge one person's facts into another's. */
const mayAdviseIgnoring = (rules: FieldRules, name: string): boolean => rules.canIgnore(name) && !mayNameOwner(name);

/** What the other fields did in one stage of a run, as numbers of edges by name. */
export class FieldCounts {
  readonly kept = new Map<string, number>();
  readonly differing = new Map<string, number>();
  /** Those of the fields in `kept` for which `ignore_fields` would change the result, and that name no owner. */
  readonly worthIgnoring = new Set<string>();

  constructor(private readonly rules: FieldRules) {}

  /** Counts one edge whose fields keep it from `other`. `onlyByFields` is false if its dates would do so too. */
  keptApart(edge: Traits, other: Traits, onlyByFields: boolean): void {
    const names = this.rules.keepingApart(other, edge);
    const wouldMerge =
      onlyByFields && edge.match === other.match && names.every((name) => mayAdviseIgnoring(this.rules, name));
    for (const name of names) this.keptBy(name, 1, wouldMerge);
  }

  keptBy(name: string, edges: number, isWorthIgnoring: boolean): void {
    if (count(this.kept, name, edges) && isWorthIgnoring) this.worthIgnoring.add(name);
  }

  merged(keep: Traits, drop: Traits): void {
    for (const name of this.rules.differing(keep, drop)) count(this.differing, name, 1);
  }

  toJSON(): { kept_by_field: Record<string, number>; differing_fields: Record<string, number> } {
    return { kept_by_field: Object.fromEntries(this.kept), differing_fields: Object.fromEntries(this.differing) };
  }
}

function count(counts: Map<string, number>, name: string, edges: number): boolean {
  if (!counts.has(name) && counts.size === FIELDS_COUNTED) return false;
  counts.set(name, (counts.get(name) ?? 0) + edges);
  return true;
}

const LONGEST_VALUE = 64;

/** How often each value of each field occurs among edges that nothing else keeps from being compared. */
interface Spread {
  edges: number;
  values: Map<string, Map<string, number>>;
}

/**
 * Tier 2 compares only edges whose fields agree. For each field, this counts the edges that lack its most common value,
 * and so were not compared with those that have it.
 */
export class UncomparedEdges {
  private readonly spreads = new Map<string, Spread>();
  /** One spelling of each name. */
  private readonly names = new Map<string, string>();

  constructor(private readonly rules: FieldRules) {}

  add(traits: Traits, edges: number): void {
    const spread: Spread = this.spreads.get(traits.match) ?? { edges: 0, values: new Map() };
    this.spreads.set(traits.match, spread);
    spread.edges += edges;
    for (const [key, value] of this.rules.mustAgree(traits)) {
      if (!this.names.has(key) && this.names.size === FIELDS_COUNTED) continue;
      if (!this.names.has(key)) this.names.set(key, [...traits.fields.keys()].find((n) => plainName(n) === key) ?? key);
      const counts = spread.values.get(key) ?? new Map<string, number>();
      const short = value.length > LONGEST_VALUE ? hash("sha1", value, "base64") : value;
      spread.values.set(key, counts.set(short, (counts.get(short) ?? 0) + edges));
    }
  }

  countIn(counts: FieldCounts): void {
    for (const { edges, values } of this.spreads.values()) {
      for (const [key, byValue] of values) {
        const sizes = [...byValue.values()];
        const absent = sizes.reduce((rest, size) => rest - size, edges);
        const uncompared = edges - sizes.reduce((most, size) => Math.max(most, size), absent);
        const name = String(this.names.get(key));
        if (uncompared > 0) counts.keptBy(name, uncompared, mayAdviseIgnoring(this.rules, name));
      }
    }
  }
}
