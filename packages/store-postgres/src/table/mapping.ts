import type { FieldChoice } from "@compactor/contract";
import { isKnownOwnerName, mayNameOwner } from "@compactor/rules";
import type { Problem } from "@compactor/store";
import type { Column } from "./catalog.ts";
import { type Field, fields, type TableDescription } from "./description.ts";
import {
  allowedTypes,
  inheritedFields,
  integerTypes,
  jsonTypes,
  listType,
  markFields,
  textTypes,
} from "./field-types.ts";
import type { Finder } from "./finder.ts";
import type { JsonPath } from "./json-path.ts";
import { Unfit } from "./problems.ts";
import type { Shape } from "./shape.ts";
import type { Slot } from "./slot.ts";

type Mapped = Partial<Record<Field, Slot>>;

export interface Mapping {
  mapped: Mapped & { id: Slot };
  /** Compared exactly: the columns that `match_also` names, and the keys of nodes whose names lie elsewhere. */
  matchAlso: Slot[];
  /** The arrays, besides `provenance`, that a survivor inherits. `owners` are some of them. */
  inherited: Slot[];
  owners: Slot[];
  /** The unmapped columns, which are an edge's other fields along with its `attributes`. */
  others: Column[];
  /** What is mapped or mere bookkeeping inside JSON columns, and so none of those fields. */
  claimedPaths: JsonPath[];
  /** What the description lists as bookkeeping. */
  bookkeeping: Slot[];
  fieldChoice: FieldChoice;
  /** Whether a merge may write `created_at`: it is not computed, and no key or compared column rests on it. */
  canRedate: boolean;
}

type Role = Field | "inherit" | "match_also" | "bookkeeping" | "a key";
type Use = [Role, Slot];

const writtenRoles: Role[] = [...markFields, ...inheritedFields, "inherit"];
/** No run writes these, and no rule compares one with another, so one column may serve as several. */
const sharingRoles: Role[] = ["project", "source", "target", "relation", "fact", "attributes"];

/** Throws `Unfit` with everything that is wrong. */
export function mapColumns(
  { name: table, columns, isView }: Shape,
  description: TableDescription,
  find: Finder,
): Mapping {
  const mapped: Mapped = {};
  for (const field of fields) {
    const given = description.columns[field];
    const slot = given && find.field(field, given);
    if (slot) mapped[field] = slot;
  }
  const findAll = (role: string, names: string[] = [], type = role.startsWith("inherit") ? listType : undefined) =>
    names.flatMap((name) => find.slot(role, name, type) ?? []);
  const { match_also = [], ignore_fields, inherit, inherit_owners = [] } = description;
  const isInJson = (name: string): boolean =>
    !columns.some((column) => column.name === name) &&
    columns.some((column) => jsonTypes.includes(column.baseType) && name.startsWith(`${column.name}.`));
  const named = (names: string[] | "all" = []): string[] => (names === "all" ? [] : names);
  const listed = named(match_also);
  // Two nodes can share a name.
  const nodeKeys = [mapped.source, mapped.target]
    .flatMap(keysOf)
    .filter(({ name }) => !named(ignore_fields).includes(name));
  const exactly = listed.filter((name) => !isInJson(name));
  const matchAlso = [...findAll("match_also", exactly), ...nodeKeys];
  const inherited = [...findAll("inherit", inherit), ...findAll("inherit_owners", inherit_owners)];

  const bookkeeping = findAll("bookkeeping", description.bookkeeping);

  const usedAs = (role: Role, slots: Slot[]): Use[] => slots.map((slot) => [role, slot]);
  const uses = [
    ...(Object.entries(mapped) as Use[]),
    ...usedAs("inherit", inherited),
    ...usedAs("bookkeeping", bookkeeping),
    ...usedAs("match_also", matchAlso),
  ];
  const keys = usedAs("a key", Object.values(mapped).flatMap(keysOf));
  const problems = [
    ...find.problems,
    ...wrongMergedInto(mapped),
    ...unusableMarks(mapped),
    ...doubleUses([...uses, ...keys]),
  ];
  if (!mapped.id || problems.length > 0) throw new Unfit(table, problems);

  // The keys of `attributes` go by their own names, but a description may spell out their column.
  const prefix = `${mapped.attributes?.name}.`;
  const spellings = (name: string): string[] => (name.startsWith(prefix) ? [name, name.slice(prefix.length)] : [name]);
  const unmapped = columns.filter((column) => !uses.some(([, used]) => isSame(used, column)));
  return {
    mapped: { ...mapped, id: mapped.id },
    matchAlso,
    inherited,
    owners: inherited.filter(({ name }) => inherit_owners.includes(name) || name.split(/[._]/).some(isKnownOwnerName)),
    others: unmapped.filter((column) => !isAboutRow(column, ownNumberIn(mapped, unmapped), isView)),
    bookkeeping,
    claimedPaths: uses.flatMap(([, { path }]) => path ?? []),
    canRedate: canRedate(mapped, [...uses, ...keys]),
    fieldChoice: {
      match_also: match_also === "all" ? match_also : listed.filter(isInJson).flatMap(spellings),
      ignore_fields: ignore_fields === "all" ? ignore_fields : ignore_fields?.flatMap(spellings),
    },
  };
}

/** Names that can only mean a row's own number. Another column of an id, such as `locale`, may be part of the fact. */
const numberName = /^(?:n|no|num|number|seq|idx|key|(?:(?:row|edge|fact|memory)_?)?(?:uu)?id)$/i;

/** Of an id of several columns, the one that is left beside the project and the owners. Of two, either may be a fact. */
function ownNumberIn({ id, project }: Mapped, unmapped: Column[]): Column | undefined {
  const isPartOf = (slot: Slot | undefined, column: Column): boolean => keysOf(slot).some((key) => isSame(key, column));
  const left = unmapped.filter(
    (column) => isPartOf(id, column) && !isPartOf(project, column) && !isKnownOwnerName(column.name),
  );
  return left.length === 1 ? left.find(({ name }) => numberName.test(name)) : undefined;
}

/** A table's generated column is made from others, which are compared themselves. A view's may come from anywhere. */
function isAboutRow(column: Column, ownNumber: Column | undefined, isView: boolean): boolean {
  const mayBeOwner = mayNameOwner(column.name);
  return column === ownNumber || derivedTypes.includes(column.baseType) || (!isView && !column.writable && !mayBeOwner);
}

const canRedate = ({ created_at }: Mapped, uses: Use[]): boolean =>
  created_at?.writable === true && uses.every(([role, slot]) => role === "created_at" || !isSame(slot, created_at));

/** The slots of the row itself that a field is made from, or found by. */
export const keysOf = (slot?: Slot): Slot[] => slot?.parts ?? slot?.lookup?.on.map(([, ours]) => ours) ?? [];

/** Large, and made from the words. Only a description's `match_also` compares them. */
const derivedTypes = [...allowedTypes.embedding.types, "sparsevec", "tsvector"];

const isSame = (one: Column, other: Column): boolean =>
  one.name === other.name || (one.stored !== null && one.stored === other.stored);

function* wrongMergedInto({ id, merged_into }: Mapped): Generator<Problem> {
  if (!id || !merged_into || textTypes.includes(merged_into.baseType)) return;
  const familyOf = ({ baseType }: Column): string => (integerTypes.includes(baseType) ? "integer" : baseType);
  if (familyOf(id) === familyOf(merged_into)) return;
  yield {
    what: `"${merged_into.name}" is ${merged_into.type}, which cannot hold an id of type ${id.type}`,
    fix: "map a column of the id's type, or leave merged_into out",
  };
}

function* unusableMarks(mapped: Mapped): Generator<Problem> {
  for (const field of markFields) {
    const column = mapped[field];
    const fix = `map a plain column that allows null, or set "${field}": null`;
    const kind = column?.path ? "not in a plain jsonb column" : "computed";
    if (column && !column.writable) yield { what: `"${column.name}" is ${kind}, but a merge sets ${field}`, fix };
    else if (column?.notNull && field === "deleted_at") {
      yield { what: `"${column.name}" is NOT NULL, so as deleted_at it would leave no edge live`, fix };
    }
  }
}

/** With `deleted_at` or `created_at` also as `t_invalid`, for one, true facts would go stale and be erased. */
function* doubleUses(uses: Use[]): Generator<Problem> {
  const mayShare = (one: Role, other: Role): boolean =>
    other === "match_also" || other === "a key"
      ? !writtenRoles.includes(one)
      : [one, other].every((role) => sharingRoles.includes(role));
  for (const [place, [one, column]] of uses.entries()) {
    for (const [other, second] of uses.slice(place + 1)) {
      if (!isSame(column, second) || mayShare(one, other)) continue;
      yield { what: `"${second.name}" serves as both ${one} and ${other}`, fix: "keep it for one of them" };
    }
  }
}
