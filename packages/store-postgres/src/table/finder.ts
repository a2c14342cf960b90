import type { Problem } from "@compactor/store";
import type { Column } from "./catalog.ts";
import type { Elsewhere, Field, TableDescription } from "./description.ts";
import { allowedTypes, type FieldType, keyType, markFields } from "./field-types.ts";
import { jsonForms } from "./json-path.ts";
import type { Neighbour } from "./neighbours.ts";
import { atPath, findSlot, firstOf, lookedUp, type Slot, tupleOf } from "./slot.ts";

/** What a run may write into JSON. */
const writtenInJson = [
  "t_valid",
  "t_invalid",
  "created_at",
  "provenance",
  "inherit",
  "inherit_owners",
  "references",
  ...markFields,
];

const allFound = <Item>(items: (Item | undefined)[]): items is Item[] => items.every((item) => item !== undefined);

/** Turns a description's names into slots, and collects what is wrong with them. */
export class Finder {
  readonly problems: Problem[] = [];

  constructor(
    private readonly columns: Column[],
    /** The other tables that exist, by the names that the description gives them. */
    private readonly named: Map<string, Neighbour>,
  ) {}

  /** Without a `type`, any serves. */
  slot(role: string, name: string, type?: FieldType, columns = this.columns): Slot | undefined {
    const slot = findSlot(columns, name, type?.form ?? jsonForms.text, writtenInJson.includes(role));
    if (!slot) return this.refuse(missing(role, name, columns));
    if (!type || type.types.includes(slot.baseType)) return slot;
    return this.refuse({ what: `"${name}" is ${slot.type}, which cannot serve as ${role}`, fix: `map ${type.words}` });
  }

  field(field: Field, given: NonNullable<TableDescription["columns"][Field]>): Slot | undefined {
    const type = allowedTypes[field];
    if (typeof given === "string") return this.slot(field, given, type);
    if (Array.isArray(given)) {
      const choices = given.map((part) => (typeof part === "string" ? { column: part } : part));
      const parts = choices.map(({ column }) => this.slot(field, column, keyType));
      if (!allFound(parts)) return undefined;
      return field === "id" ? tupleOf(parts) : firstOf(parts.map((slot, n) => ({ ...choices[n], slot })));
    }
    if ("table" in given) return this.elsewhere(field, given);
    if ("or_key" in given) {
      const slot = this.slot(field, given.column, type);
      if (!slot || slot.path) return slot?.path && atPath({ ...slot.path, otherKey: given.or_key }, true);
      return this.refuse({ what: `"${slot.name}" is not inside JSON, as or_key needs`, fix: "leave or_key out" });
    }
    const end = this.slot(field, given.column, given.last_day ? { ...type, form: jsonForms.lastDay } : type);
    if (end && given.last_day && !end.path) {
      return this.refuse({ what: `"${end.name}" is not inside JSON, as last_day needs`, fix: "leave last_day out" });
    }
    return end && { ...end, writable: end.writable && !given.read_only };
  }

  lease(name: string): Slot | undefined {
    const slot = this.slot("a lease", name, allowedTypes.deleted_at);
    if (!slot || slot.writable) return slot;
    return this.refuse({ what: `a merge could not extend the lease in "${name}"`, fix: "map a plain column" });
  }

  table(role: string, { table, optional }: { table: string; optional?: boolean }): Neighbour | undefined {
    const found = this.named.get(table);
    if (found || optional) return found;
    return this.refuse({ what: `there is no table ${table} for ${role}`, fix: "write its name as schema.table" });
  }

  refuse(problem: Problem): undefined {
    this.problems.push(problem);
    return undefined;
  }

  private elsewhere(field: Field, given: Elsewhere): Slot | undefined {
    const other = this.table(field, given);
    if (!other) return undefined;
    const there = (name: string, type?: FieldType): Slot | undefined => this.slot(field, name, type, other.columns);
    const column = there(given.column, allowedTypes[field]);
    const per = given.per ? there(given.per) : undefined;
    const on = Object.entries(given.on).map(([theirs, ours]): [Slot, Slot] | undefined => {
      const one = there(theirs);
      const two = this.slot(field, ours);
      return one && two && [one, two];
    });
    return column && allFound(on) ? lookedUp({ table: other.name, column, per, on }) : undefined;
  }
}

function missing(role: string, name: string, columns: Column[]): Problem {
  const alike = columns.find((column) => column.name.toLowerCase() === name.replaceAll('"', "").toLowerCase());
  const choices = `name one of ${columns.map((column) => column.name).join(", ")}`;
  return { what: `there is no column "${name}" for ${role}`, fix: alike ? `write "${alike.name}"` : choices };
}
