import type { FieldChoice } from "@compactor/contract";
import { type FieldKind, isMarked, kindOfName, plainName, saysRetired } from "./field-names.ts";

/** An edge's other fields: canonical JSON by dotted name. One that is null or empty text is left out. */
export type Fields = Map<string, string>;

/** What tells edges apart besides their words and times. */
export interface Traits {
  /** The values that the store compares exactly, whatever a run says. */
  match: string;
  fields: Fields;
  /** Without a fact, and more so without a relation too, the words must be in another field. */
  lacks: "nothing" | "fact" | "both";
  /** The names of its vectors, where they lie apart from it and so cannot be inherited. */
  vectors?: string[];
  /** Stands for its arrays of owners, which only a byte-equal copy may add to. */
  owners?: string;
  /** Whether every field is a fact, as a graph's custom properties are, so that none may be lost. */
  areFacts?: boolean;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const inOrder = <Value>(entries: [string, Value][]): [string, Value][] => entries.sort(([a], [b]) => (a < b ? -1 : 1));

export function canonical(value: unknown): string {
  if (typeof value !== "object") return JSON.stringify(value);
  return JSON.stringify(value, (_, part) =>
    isObject(part) ? Object.fromEntries(inOrder(Object.entries(part))) : part,
  );
}

/** From named JSON values. An object is opened, one level deep. */
export function fieldsOf(values: [string, unknown][]): Fields {
  const opened = values.flatMap(([name, value]): [string, unknown][] =>
    isObject(value) ? Object.entries(value).map(([key, part]) => [`${name}.${key}`, part]) : [[name, value]],
  );
  const fields: Fields = new Map();
  for (const [name, value] of inOrder(opened)) {
    if ((value ?? "") === "") continue;
    fields.set(name, fields.has(name) ? `${fields.get(name)} ${canonical(value)}` : canonical(value));
  }
  return fields;
}

/** How a run treats the field of one name. */
interface Role {
  /** The same for every spelling of the name. */
  key: string;
  kind: FieldKind | "chosen" | "ignored";
}

const PRECEDENCE: FieldKind[] = ["owner", "state", "mark", "meaning", "sentence", "rowKeeping"];
const ROLES_REMEMBERED = 10_000;

/** Which other fields must agree for a merge. A run can add to what the store's description asks, but not lift it. */
export class FieldRules {
  private readonly roles = new Map<string, Role>();
  private readonly keys = new WeakMap<Traits, string>();
  private readonly owners = new WeakMap<Traits, string>();

  constructor(
    private readonly run: FieldChoice = {},
    private readonly store: FieldChoice = {},
  ) {}

  agree(one: Traits, other: Traits): boolean {
    return one === other || this.keyOf(one) === this.keyOf(other);
  }

  /** They agree, and `keep` has each fact that `drop` holds in a field. */
  allowMerge(keep: Traits, drop: Traits): boolean {
    return this.agree(keep, drop) && this.lost(keep, drop).length === 0;
  }

  /** Equal for edges that agree. */
  keyOf(traits: Traits): string {
    const key = this.keys.get(traits) ?? JSON.stringify([traits.match, inOrder([...this.binding(traits)])]);
    this.keys.set(traits, key);
    return key;
  }

  /** Equal for edges of one owner. All that `match_also` names is taken to be part of that. */
  ownerOf(traits: Traits): string {
    const owner =
      this.owners.get(traits) ??
      JSON.stringify([traits.match, inOrder([...this.binding(traits, ["owner", "chosen"])]), traits.owners]);
    this.owners.set(traits, owner);
    return owner;
  }

  /** The names of the fields that keep `other` from merging into `one`. */
  keepingApart(one: Traits, other: Traits): string[] {
    const a = this.binding(one);
    const b = this.binding(other);
    const names = new Map(namesIn(other, one).map((name) => [this.roleOf(name).key, name]));
    const unequal = [...names].flatMap(([key, name]) => (a.get(key) === b.get(key) ? [] : [name]));
    return [...new Set([...unequal, ...this.lost(one, other)])];
  }

  /** The names of the fields that differ, and need not agree. */
  differing(one: Traits, other: Traits): string[] {
    if (one === other) return [];
    const binding = this.binding(one);
    return namesIn(one, other).filter(
      (name) => one.fields.get(name) !== other.fields.get(name) && !binding.has(this.roleOf(name).key),
    );
  }

  /** Whether a state says that the fact no longer holds. */
  isRetired({ fields }: Traits): boolean {
    return [...fields].some(([name, json]) => {
      const last = name.slice(name.lastIndexOf(".") + 1);
      const { kind } = this.roleOf(name);
      const own = kind === "chosen" ? kindOfName(last) : kind;
      return (own === "state" || own === "mark") && saysRetired(last, json);
    });
  }

  private lost(keep: Traits, drop: Traits): string[] {
    if (!drop.areFacts) return [];
    const counts = (name: string): boolean => !["ignored", "mark"].includes(this.roleOf(name).kind);
    return [...drop.fields].flatMap(([name, json]) => (keep.fields.get(name) !== json && counts(name) ? name : []));
  }

  private binding({ fields, lacks }: Traits, only?: Role["kind"][]): Fields {
    const binding: Fields = new Map();
    for (const [name, json] of fields) {
      const { key, kind } = this.roleOf(name);
      if (only ? !only.includes(kind) : !binds(kind, lacks, json)) continue;
      binding.set(key, kind === "mark" && isMarked(json) ? "set" : `${binding.get(key) ?? ""} ${json}`);
    }
    return binding;
  }

  private roleOf(name: string): Role {
    if (this.roles.size > ROLES_REMEMBERED) this.roles.clear();
    const role = this.roles.get(name) ?? { key: keyOfName(name), kind: this.kindOf(name) };
    this.roles.set(name, role);
    return role;
  }

  private kindOf(name: string): Role["kind"] {
    const isIn = (names: string[] | "all" = []): boolean =>
      names === "all" || names.some((listed) => `${keyOfName(name)}.`.startsWith(`${keyOfName(listed)}.`));
    for (const { match_also, ignore_fields } of [this.store, this.run]) {
      if (isIn(match_also) && !isIn(ignore_fields)) return "chosen";
    }
    if (isIn(this.store.ignore_fields) || isIn(this.run.ignore_fields)) return "ignored";
    const kinds = name.split(".").map(kindOfName);
    // A nested id, such as `object.id`, is not the row's own.
    const isOwn = (kind: FieldKind): boolean => kind !== "rowKeeping" || kinds.length === 1 || !/id$/i.test(name);
    return PRECEDENCE.find((kind) => kinds.includes(kind) && isOwn(kind)) ?? "other";
  }
}

const keyOfName = (name: string): string =>
  name
    .split(".")
    .map((part) => (kindOfName(part) === "other" ? plainName(part) : plainName(part).replace(/^is/, "")))
    .join(".");

const namesIn = (one: Traits, other: Traits): string[] => [...new Set([...one.fields.keys(), ...other.fields.keys()])];

function binds(kind: Role["kind"], lacks: Traits["lacks"], json: string): boolean {
  if (kind === "sentence") return lacks !== "nothing";
  if (kind === "other") return lacks === "both" && json.includes('"');
  return kind !== "ignored" && kind !== "rowKeeping";
}

/** Keys that differ on every edge would make the counts as long as the project. */
const FIELDS_COUNTED = 100;

/** What the other fields did in one stage of a run. */
export class FieldCounts {
  private readonly kept = new Map<string, number>();
  private readonly differing = new Map<string, number>();

  constructor(private readonly rules: FieldRules) {}

  /** Counts one edge, which these others did not take in. */
  keptApart(edge: Traits, others: Traits[]): void {
    count(this.kept, new Set(others.flatMap((other) => this.rules.keepingApart(other, edge))));
  }

  merged(keep: Traits, drop: Traits): void {
    count(this.differing, this.rules.differing(keep, drop));
  }

  toJSON(): { kept_by_field: Record<string, number>; differing_fields: Record<string, number> } {
    return { kept_by_field: Object.fromEntries(this.kept), differing_fields: Object.fromEntries(this.differing) };
  }
}

function count(counts: Map<string, number>, names: Iterable<string>): void {
  for (const name of names) {
    if (counts.has(name) || counts.size < FIELDS_COUNTED) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}
