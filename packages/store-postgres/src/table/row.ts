import type { Instant } from "@compactor/contract";
import { digest, list, timestamp } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Field } from "./description.ts";
import type { EdgeTable } from "./edge-table.ts";
import { keysOf, literal, unreadableAt } from "./json-path.ts";
import { canHold, equals, isIn, isText, namespacePattern, partsOfId, UUID } from "./keys.ts";
import { isTooDeep } from "./nesting.ts";
import { castTo, heldIn, type Reader, readerOf, readerOfAlias, type Slot } from "./slot.ts";
import { sourcesOf } from "./sources.ts";

/** The project of a table that has no column for one. */
export const DEFAULT_PROJECT = "default";

/** The fields of an edge as SQL expressions of plain types, whatever the shape of the table. */
export class Row {
  private constructor(
    private readonly table: EdgeTable,
    readonly column: Reader,
  ) {}

  /** A row of the table under an alias. */
  static of(table: EdgeTable, alias: string): Row {
    return new Row(table, readerOfAlias(alias));
  }

  /** A row that left the table, from its image in the ledger. */
  static ofImage(table: EdgeTable, image: SQL): Row {
    return new Row(
      table,
      readerOf((column) => castTo(column, sql`${image} ->> ${column.name}::text`)),
    );
  }

  /** The column in its own type; null if the field is not mapped. */
  raw(field: Field): SQL {
    const column = this.table.mapped[field];
    return column ? this.column(column) : sql`null`;
  }

  text(field: Field): SQL {
    return sql`(${this.raw(field)}::text collate "C")`;
  }

  time(field: "t_valid" | "t_invalid" | "created_at" | "deleted_at"): SQL {
    return sql`${this.raw(field)}::timestamptz`;
  }

  get id(): SQL {
    return this.text("id");
  }

  get project(): SQL {
    return this.table.mapped.project ? this.text("project") : sql`${DEFAULT_PROJECT}::text`;
  }

  /** Source, relation, target and fact, compared byte for byte. */
  get contentFields(): [SQL, SQL, SQL, SQL] {
    const orEmpty = (field: Field): SQL => sql`coalesce(${this.text(field)}, '')`;
    const node = (field: Field): SQL => (this.table.mapped[field] ? this.text(field) : orEmpty(field));
    return [node("source"), orEmpty("relation"), node("target"), orEmpty("fact")];
  }

  get content(): SQL {
    return sql`array[${list(this.contentFields)}]`;
  }

  get hash(): SQL {
    return hashOfContent(this.content);
  }

  /** The `match_also` columns as one text, in which null differs from empty. What cannot be read must be equal too. */
  get match(): SQL {
    const { matchAlso, inherited, mapped } = this.table;
    const unreadable = [mapped.t_valid, mapped.t_invalid, mapped.deleted_at, mapped.provenance, ...inherited].flatMap(
      (slot) => (slot?.path ? [unreadableAt(this.column(slot.path.base), slot.path)] : []),
    );
    const parts = [...matchAlso.map(this.column), ...unreadable];
    return parts.length > 0 ? sql`(row(${list(parts)})::text collate "C")` : sql`''::text`;
  }

  /** As JSON text, for `traitsReader`. */
  get traits(): SQL {
    const { mapped, others, owners } = this.table;
    const [, , , fact] = this.contentFields;
    const none = sql`null::json`;
    const asSet = (slot: Slot): SQL =>
      sql`array(select distinct unnest(${this.column(slot)})::text collate "C" order by 1)`;
    const parts = [
      this.match,
      sql`btrim(${fact}) <> ''`,
      mapped.embedding?.lookup ? heldIn(mapped.embedding.lookup, this.column) : none,
      owners.length > 0 ? sql`row(${list(owners.map(asSet))})::text` : none,
      mapped.attributes ? this.unclaimed(mapped.attributes) : none,
      ...others.map((column) => this.unclaimed(column)),
    ];
    return sql`(to_json(array[${list(parts.map((part) => sql`to_json(${part})`))}])::text collate "C")`;
  }

  /** Less the keys inside it that are mapped, or mere bookkeeping. */
  unclaimed(slot: Slot): SQL {
    const { base, keys: outer } = slot.path ?? { base: slot, keys: [] };
    const inside = this.table.claimedPaths
      .filter((path) => path.base.name === base.name && outer.every((key, depth) => path.keys[depth] === key))
      .map((path) => ({ ...path, keys: path.keys.slice(outer.length) }));
    const own = inside.filter(({ keys }) => keys.length === 1);
    const deeper = inside.filter(({ keys }) => keys.length > 1);
    if (own.length + deeper.length === 0) return this.column(slot);
    const json = sql`${this.column(slot)}::jsonb`;
    const less = deeper.reduce(
      (
        rest,
        path,
      ) => sql`(case when jsonb_typeof(${json} #> ${keysOf({ ...path, keys: path.keys.slice(0, -1) })}) = 'object'
        then ${rest} #- ${keysOf(path)} else ${rest} end)`,
      sql`(${json} - array[${list(own.flatMap(({ keys }) => keys.map(literal)))}]::text[])`,
    );
    return sql`(case when jsonb_typeof(${json}) = 'object' then ${less} else ${json} end)`;
  }

  /** All that a survivor inherits as a union, in one array of text. */
  get sources(): SQL {
    return sourcesOf(this.table, this.column);
  }

  /** Epoch 0, the year 1 in any zone and minus infinity are how programs write "unset". */
  isUnset(field: "t_valid" | "t_invalid"): SQL {
    const time = this.time(field);
    return sql`(${time} in ('epoch', '-infinity') or ${time} >= '0001-12-31 BC' and ${time} < '0002-01-01')`;
  }

  /** `t_valid` as the rules read it. */
  get start(): SQL {
    return sql`(case when not ${this.isUnset("t_valid")} then ${this.time("t_valid")} end)`;
  }

  /** `t_invalid` as the rules read it. */
  get end(): SQL {
    const end = this.time("t_invalid");
    return sql`(case when ${end} <> 'infinity' and not ${this.isUnset("t_invalid")} then ${end} end)`;
  }

  get isLive(): SQL {
    return sql`(${this.time("deleted_at")} is null)`;
  }

  /** Restates `isStale` of the rules. */
  isStale(staleBefore: Instant | null): SQL {
    if (staleBefore === null) return sql`false`;
    return sql`((${this.end} < ${timestamp(staleBefore)} and ${this.isOurs}) is true)`;
  }

  /** An edge with a null node or id never merges, nor does a memory without nodes that has no words either. */
  get isWhole(): SQL {
    const says = this.table.mapped.source
      ? sql`${this.raw("source")} is not null and ${this.raw("target")} is not null`
      : sql`${this.contentFields[3]} <> ''`;
    return sql`(${this.raw("id")} is not null and ${says} and ${this.isOurs})`;
  }

  /** False for a row that no run touches: the description puts it out of reach, or its fields cannot be read. */
  private get isOurs(): SQL {
    const hasOurId = this.table.description.uuid_ids_only ? sql`${this.id} ~* ${literal(UUID)}` : sql`true`;
    return sql`(${hasOurId} and not ${this.isTooDeep})`;
  }

  get isTooDeep(): SQL {
    return isTooDeep(this.column, [this.table.mapped.attributes, ...this.table.others]);
  }

  get hasTooDeepAttributes(): SQL {
    return isTooDeep(this.column, [this.table.mapped.attributes]);
  }

  /** An empty array takes under 20 bytes. Asking for the size, unlike the length, does not fetch the vector. */
  get hasVector(): SQL {
    const column = this.table.mapped.embedding;
    if (!column) return sql`false`;
    const smallest = column.baseType.startsWith("_") ? sql`20` : sql`0`;
    return sql`((pg_column_size(${this.column(column)}) > ${smallest}) is true)`;
  }

  /** Sorts ids: text in byte order, others by value. */
  get idOrder(): SQL {
    return isText(this.table.mapped.id) ? this.id : this.raw("id");
  }

  get newestFirst(): SQL {
    return sql`${this.time("created_at")} desc nulls last, ${this.idOrder} desc`;
  }

  /** The columns of the id, in whose order its index lists the edges. */
  get idColumns(): SQL {
    const { id } = this.table.mapped;
    return list((id.parts ?? [id]).map(this.column));
  }

  /** In the order of `idColumns`. */
  isAfter(id: string): SQL {
    const values = this.table.mapped.id.parts ? partsOfId(id) : [id];
    return sql`(${this.idColumns}) > (${list(values.map((value) => sql`${value}`))})`;
  }

  inProject(project: string): SQL {
    const column = this.table.mapped.project;
    if (!new RegExp(namespacePattern(this.table.description), "su").test(project)) return sql`false`;
    if (!column) return project === DEFAULT_PROJECT ? sql`true` : sql`false`;
    if (!canHold(column, project)) return sql`false`;
    const indexed = equals(this.column, column, sql`${project}::text`);
    // A user's collation may take "Acme" for "acme". Text out of JSON has the database's, which never does.
    const isExact = this.table.isBuiltIn || !isText(column) || (column.parts ?? [column]).every(({ path }) => path);
    return isExact ? indexed : sql`(${indexed} and ${this.project} = ${project})`;
  }

  /** For an id that came from this table. */
  hasId(id: SQL): SQL {
    const { parts } = this.table.mapped.id;
    if (!parts) return equals(this.column, this.table.mapped.id, id);
    const each = parts.map((part, place) =>
      equals(this.column, part, sql`(${id})::json ->> ${sql.raw(String(place))}`),
    );
    return sql`(${sql.join(each, sql` and `)})`;
  }

  /** For ids from anywhere. */
  hasIdIn(ids: readonly string[]): SQL {
    const { id, project } = this.table.mapped;
    if (!id.parts) return isIn(this.column, id, ids);
    // Lists for several columns would have the index try all their combinations.
    const place = id.parts.findIndex(({ name }) => name !== project?.name);
    const leading = [...new Set(ids.flatMap((whole) => partsOfId(whole)[place] ?? []))];
    return sql`(${isIn(this.column, id.parts[place] ?? id, leading)} and ${isIn(this.column, id, ids)})`;
  }
}

export const hashOfContent = (content: SQL): SQL => digest(sql`${content}::text`);
