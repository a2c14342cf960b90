import type { FieldChoice } from "@compactor/contract";
import {
  type Bookkeeping,
  bookkeepingOf,
  isDegreeName,
  isHolderName,
  isMarked,
  isMarkName,
  mayNameOwner,
  plainName,
  saysRetired,
} from "./field-names.ts";
import { type Fields, inOrder, type Traits } from "./traits.ts";

/** How a run treats the field of one name. */
interface Role {
  /** The same for every spelling of the name. */
  key: string;
  /** What the run or the store's description says of it, if either does. A run cannot lift what is `described`. */
  choice?: "described" | "matched" | "ignored";
  bookkeeping?: Bookkeeping;
  isMark: boolean;
  mayBeOwner: boolean;
  isHolder: boolean;
}

const ROLES_REMEMBERED = 10_000;

/** A number of at least nine digits, or text that begins with a date. */
const timeValue = /^(?:\d{9}|"\d{4}-\d\d-\d\d)/;

/** Two edges merge only if all their other fields agree, but for bookkeeping and those that are ignored. */
export class FieldRules {
  private readonly roles = new Map<string, Role>();
  private readonly keys = new WeakMap<Traits, string>();
  private readonly owners = new WeakMap<Traits, string>();
  private readonly holders = new WeakMap<Traits, string>();

  constructor(
    private readonly run: FieldChoice = {},
    private readonly store: FieldChoice = {},
  ) {}

  agree(one: Traits, other: Traits): boolean {
    return one === other || this.keyOf(one) === this.keyOf(other);
  }

  /** Equal for edges that agree. */
  keyOf(traits: Traits): string {
    const key = this.keys.get(traits) ?? JSON.stringify([traits.match, inOrder([...this.mustAgree(traits)])]);
    this.keys.set(traits, key);
    return key;
  }

  /** Equal for edges that tier 2 may compare. */
  groupOf(traits: Traits): string {
    return `${this.keyOf(traits)} ${traits.owners ?? ""}`;
  }

  /** Equal for edges whose nodes may merge. Every field that may name an owner counts, and all in `match_also`. */
  ownerOf(traits: Traits): string {
    const isOwner = ({ choice, mayBeOwner }: Role): boolean => choice !== undefined || mayBeOwner;
    const owner =
      this.owners.get(traits) ??
      JSON.stringify([traits.match, inOrder([...this.mustAgree(traits, isOwner)]), traits.owners]);
    this.owners.set(traits, owner);
    return owner;
  }

  /** Equal for edges that are surely of one user, agent and tenant. */
  holderOf(traits: Traits): string {
    const owner =
      this.holders.get(traits) ?? JSON.stringify(inOrder([...this.mustAgree(traits, (role) => role.isHolder)]));
    this.holders.set(traits, owner);
    return owner;
  }

  /** The values that must agree, by the plain spelling of their names. */
  mustAgree(traits: Traits, isWanted?: (role: Role) => boolean): Fields {
    const values: Fields = new Map();
    for (const [name, json] of traits.fields) {
      const role = this.roleOf(name);
      if (role.choice === "ignored" || (!role.choice && isBookkeeping(role, json, traits))) continue;
      if (isWanted && !isWanted(role)) continue;
      const isSet = role.isMark && !role.choice && isMarked(json);
      values.set(role.key, `${values.get(role.key) ?? ""} ${isSet ? "set" : json}`);
    }
    return values;
  }

  /** The names of the fields that keep these two from merging. */
  keepingApart(one: Traits, other: Traits): string[] {
    const ofOne = this.mustAgree(one);
    const ofOther = this.mustAgree(other);
    const names = new Map(namesIn(other, one).map((name) => [this.roleOf(name).key, name]));
    return [...names].flatMap(([key, name]) => (ofOne.get(key) === ofOther.get(key) ? [] : [name]));
  }

  /** The names of the fields that differ, and need not agree. */
  differing(one: Traits, other: Traits): string[] {
    if (one === other) return [];
    const agreeing = this.mustAgree(one);
    return namesIn(one, other).filter(
      (name) => one.fields.get(name) !== other.fields.get(name) && !agreeing.has(this.roleOf(name).key),
    );
  }

  /** Whether a run's `ignore_fields` would have any effect on this field. */
  canIgnore(name: string): boolean {
    return this.roleOf(name).choice !== "described";
  }

  /** Whether a field says that the fact no longer holds. */
  isRetired({ fields }: Traits): boolean {
    for (const [name, json] of fields) {
      if (this.roleOf(name).choice !== "ignored" && saysRetired(name, json)) return true;
    }
    return false;
  }

  private roleOf(name: string): Role {
    if (this.roles.size > ROLES_REMEMBERED) this.roles.clear();
    const role = this.roles.get(name) ?? {
      key: plainName(name),
      choice: this.choiceFor(name),
      bookkeeping: bookkeepingOf(name),
      isMark: isMarkName(name),
      mayBeOwner: mayNameOwner(name),
      isHolder: isHolderName(name),
    };
    this.roles.set(name, role);
    return role;
  }

  private choiceFor(name: string): Role["choice"] {
    const isIn = (names: string[] | "all" = []): boolean =>
      names !== "all" && names.some((listed) => `${plainName(name)}.`.startsWith(`${plainName(listed)}.`));
    if (isIn(this.store.match_also) && !isIn(this.store.ignore_fields)) return "described";
    // A run outranks the description, and within each a name outranks "all".
    for (const { match_also, ignore_fields } of [this.run, this.store]) {
      if (isIn(ignore_fields)) return "ignored";
      if (isIn(match_also) || match_also === "all") return "matched";
      if (ignore_fields === "all") return "ignored";
    }
    return undefined;
  }
}

function isBookkeeping(
  { bookkeeping }: Role,
  json: string,
  { fields, hasSentence, hasNoBookkeeping }: Traits,
): boolean {
  if (!bookkeeping || hasNoBookkeeping) return false;
  if (bookkeeping === "ifTime") return timeValue.test(json);
  if (bookkeeping === "besideDegree") return [...fields.keys()].some(isDegreeName);
  return bookkeeping === "always" || hasSentence;
}

const namesIn = (one: Traits, other: Traits): string[] => [...new Set([...one.fields.keys(), ...other.fields.keys()])];
