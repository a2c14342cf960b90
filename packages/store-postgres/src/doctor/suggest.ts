import type { Tx } from "@compactor/ledger/sql";
import { isKnownOwnerName } from "@compactor/rules";
import type { Column } from "../table/catalog.ts";
import { type Field, fields } from "../table/description.ts";
import { allowedTypes, listType } from "../table/field-types.ts";
import { inWords } from "../table/problems.ts";
import { readShape, type Shape } from "../table/shape.ts";
import { erasesSoftDeletes, harmsTo, presetFor } from "./tools.ts";

type Columns = Partial<Record<Field, string | string[] | null>>;

export interface Suggestion {
  /** A required field that no column seems to hold is an empty string, which no start accepts. */
  description: { table: string; [key: string]: unknown };
  /** What a person must check or fill in. */
  notes: string[];
}

/** A node's id comes before its name, which two nodes may share. */
const nodeEndings = ["", "id", "uuid", "nodeid", "nodeuuid", "entityid", "node", "entity", "name"];
const nodeNames = (...stems: string[]): string[] => stems.flatMap((stem) => nodeEndings.map((ending) => stem + ending));

/** Best first. `expired_at` and `expires_at` are no guess for an end: a wrong `t_invalid` erases true facts. */
const usualNames: Record<Field, string[]> = {
  id: "id edgeid uuid factid relationid relationshipid tripleid".split(" "),
  project: ["project", "tenant", "group", "workspace", "namespace", "org", "organization", "account", "user", "agent"]
    .concat("owner", "bank", "graph", "scope")
    .flatMap((stem) => [stem, `${stem}id`, `${stem}name`]),
  source: nodeNames("subject", "src", "from", "head", "source", "start"),
  target: nodeNames("object", "dst", "to", "tail", "target", "tgt", "destination", "end"),
  relation:
    "relation predicate relationtype relationship relationshiptype relationshipname edgetype reltype label name type".split(
      " ",
    ),
  fact: "fact facttext sentence statement body content text description".split(" "),
  embedding: "embedding factembedding vector vec".split(" "),
  t_valid: "tvalid validat validfrom validsince".split(" "),
  t_invalid: "tinvalid invalidat validto validuntil invalidatedat".split(" "),
  created_at: "createdat insertedat recordedat created createtime tcreated".split(" "),
  provenance: "provenance episodes episodeids sources sourceids".split(" "),
  attributes: "attributes properties metadata props".split(" "),
  deleted_at: "deletedat removedat".split(" "),
  merged_into: "mergedinto mergedintoid".split(" "),
};

const required: Field[] = ["id", "source", "target", "created_at"];

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** Guesses from the columns' names and types. Reads no row. */
export async function suggestDescription(tx: Tx, name: string): Promise<Suggestion> {
  const shape = await readShape(tx, name);
  const preset = presetFor(shape);
  if (preset) return { description: preset, notes: [...notesOnPreset(preset)] };
  const left = new Set(shape.columns);
  const candidatesFor = (field: Field): Column[] =>
    usualNames[field]
      .flatMap((usual) => [...left].filter((column) => plain(column.name) === usual))
      .filter((column) => fits(column, field));

  const columns: Columns = {};
  for (const field of fields) {
    const isRisky = field === "deleted_at" && erasesSoftDeletes(shape);
    const column = isRisky ? undefined : guess(field, candidatesFor(field), shape, [...left]);
    if (column) left.delete(column);
    if (column || required.includes(field)) columns[field] = column?.name ?? "";
    else if (field === "deleted_at") columns[field] = null;
  }
  if (!columns.source && !columns.target && columns.fact)
    for (const node of ["source", "target"] as const) delete columns[node];
  if (!columns.relation && !columns.fact) columns.fact = "";
  columns.id ||= keyOfSeveral(shape) ?? "";

  const take = (chosen: Column[]): string[] | undefined => {
    const names = chosen.filter((column) => left.delete(column)).map(({ name }) => name);
    return names.length > 0 ? names : undefined;
  };
  // In doubt, a second key that looks like an owner's keeps rows apart, and so does a flag such as `is_deleted`.
  const match_also = take([...candidatesFor("project"), ...[...left].filter(tellsApart)]);
  const inherit = take(
    [...left].filter(({ name, baseType }) => listType.types.includes(baseType) && /^source.+s$/i.test(name)),
  );
  const harms = [...harmsTo(shape)].map((harm) => `Warning: ${inWords([harm])}.`);
  return {
    description: { table: shape.name, columns, match_also, inherit },
    notes: [...harms, ...notesOn(columns, [...left])],
  };
}

const tellsApart = ({ name }: Column): boolean => isKnownOwnerName(name);

function keyOfSeveral({ storage, columns }: Shape): string[] | undefined {
  return storage.indexes
    .filter((index) => index.unique && index.columns.length > 1)
    .map((index) =>
      index.columns.map((name) => columns.find((column) => name && column.stored === name && fits(column, "id"))?.name),
    )
    .find((names): names is string[] => !names.includes(undefined));
}

function* notesOnPreset({ preset, namespaces }: { preset: string; namespaces?: string[] }): Generator<string> {
  yield `This table has the columns of the preset ${preset}. Run \`compactor doctor\` with this as EDGE_TABLE.`;
  if (namespaces) yield 'Fill in: namespaces, with those that hold memories, such as ["memories.*"].';
}

const fits = ({ baseType }: Column, field: Field): boolean =>
  allowedTypes[field].types.includes(baseType) && (field === "attributes" || !baseType.startsWith("json"));

function guess(field: Field, [named]: Column[], { storage }: Shape, left: Column[]): Column | undefined {
  if (named || (field !== "id" && field !== "embedding")) return named;
  const isKey = ({ stored }: Column): boolean =>
    storage.indexes.some(({ unique, columns }) => unique && columns.length === 1 && stored && columns[0] === stored);
  return left.find((column) => fits(column, field) && (field === "id" ? isKey(column) : column.baseType[0] !== "_"));
}

function* notesOn(columns: Columns, unmapped: Column[]): Generator<string> {
  yield "This is a guess from names and types. Check each line, then run `compactor doctor` with it as EDGE_TABLE.";
  const blank = fields.filter((field) => columns[field] === "");
  if (blank.length > 0) yield `Fill in: ${blank.join(", ")}.`;
  if (columns.t_invalid) yield `Rows in which "${columns.t_invalid}" is over 30 days past will be erased.`;
  if (columns.deleted_at === null) yield 'With "deleted_at": null, a merged row leaves the table.';
  const names = unmapped.map(({ name }) => name).join(", ");
  if (names) yield `Not mapped: ${names}. Rows merge only if they agree in these, bookkeeping aside.`;
}
