import { FieldChoice, OrNull, Text } from "@compactor/contract";
import Type, { type Static, type TProperties, type TSchema } from "typebox";

const Closed = <Properties extends TProperties>(properties: Properties) =>
  Type.Object(properties, { additionalProperties: false });
const Maybe = <Schema extends TSchema>(schema: Schema) => Type.Optional(OrNull(schema));
const Flag = Type.Optional(Type.Boolean());

/** A column, or `column.key.key` inside a JSON one. */
const Name = Text({ minLength: 1 });
const Names = Type.Array(Name);

/** `on` pairs that table's columns with the edge's. */
const elsewhere = { table: Name, column: Name, on: Type.Record(Type.String(), Name, { minProperties: 1 }) };
/** An edge has one vector for each value of `per`. An `optional` table may be missing. */
const Vectors = Closed({ ...elsewhere, per: Type.Optional(Name), optional: Flag });
const Node = Type.Union([Name, Closed(elsewhere)]);
/** The first of these that is set. `prefix_if_ambiguous` goes before a value that begins as a prefixed one does. */
const Alternatives = Type.Array(
  Type.Union([Name, Closed({ column: Name, prefix: Name }), Closed({ column: Name, prefix_if_ambiguous: Name })]),
  { minItems: 1 },
);
/** With `last_day`, a date through which the fact still holds. A `lease` ends the row's stay, and not the fact. */
const End = Closed({ column: Name, last_day: Flag, read_only: Flag, lease: Flag });
/** A key inside JSON that some rows spell as `or_key`. */
const EitherKey = Closed({ column: Name, or_key: Name });
/** With `only_if`, the place names only edges that have a value under one of these names. */
const Reference = Closed({
  table: Name,
  column: Name,
  project: Type.Optional(Name),
  delete_empty: Flag,
  optional: Flag,
  only_if: Type.Optional(Names),
});

export const TableDescription = Closed({
  table: Name,
  columns: Closed({
    id: Type.Union([Name, Type.Array(Name, { minItems: 2, uniqueItems: true })]),
    project: Maybe(Type.Union([Name, Alternatives])),
    source: Maybe(Node),
    target: Maybe(Node),
    relation: Maybe(Name),
    fact: Maybe(Name),
    embedding: Maybe(Type.Union([Name, Vectors])),
    t_valid: Maybe(Name),
    t_invalid: Maybe(Type.Union([Name, End])),
    created_at: Type.Union([Name, EitherKey]),
    provenance: Maybe(Name),
    attributes: Maybe(Name),
    // Required even when null, so that nobody has rows removed by leaving it out.
    deleted_at: OrNull(Name),
    merged_into: Maybe(Name),
  }),
  ...FieldChoice.properties,
  bookkeeping: Type.Optional(Names),
  inherit: Type.Optional(Names),
  inherit_owners: Type.Optional(Names),
  references: Type.Optional(Type.Array(Reference)),
  namespaces: Type.Optional(Type.Array(Name, { minItems: 1 })),
  uuid_ids_only: Flag,
  expendable: Type.Optional(Names),
  allow_cascade: Flag,
});
export type TableDescription = Static<typeof TableDescription>;
export type Field = keyof TableDescription["columns"];
export type Elsewhere = Static<typeof Vectors>;

export const fields = Object.keys(TableDescription.properties.columns.properties) as Field[];

export const builtInTable: TableDescription = {
  table: "compactor.edges",
  columns: Object.fromEntries(fields.map((field) => [field, field])) as Record<Field, string>,
};

/** The other tables that a description names. */
export function tablesNamedIn({ columns, references = [], expendable = [] }: TableDescription): string[] {
  const named = [columns.source, columns.target, columns.embedding, ...references];
  const tables = named.flatMap((part) => (part && typeof part === "object" ? part.table : []));
  return [...new Set([...tables, ...expendable])];
}

/** The column that says until when a row is leased, if there is one. */
export function leaseIn({ columns: { t_invalid } }: TableDescription): string | undefined {
  return t_invalid && typeof t_invalid === "object" && t_invalid.lease ? t_invalid.column : undefined;
}

/** The description as the rules see it. To them, a lease and the second spelling of a key are mere bookkeeping. */
export function asRulesSeeIt(description: TableDescription): TableDescription {
  const { columns, bookkeeping = [] } = description;
  const lease = leaseIn(description);
  const { created_at } = columns;
  const spelling = typeof created_at === "object" ? created_at.column.replace(/[^.]*$/, () => created_at.or_key) : [];
  return {
    ...description,
    columns: lease ? { ...columns, t_invalid: null } : columns,
    bookkeeping: [...new Set(bookkeeping.concat(lease ?? [], spelling))],
  };
}
