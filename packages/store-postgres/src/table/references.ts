import { list, query, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { TableDescription } from "./description.ts";
import { integerTypes, jsonTypes, keyType, listType } from "./field-types.ts";
import type { Finder } from "./finder.ts";
import { jsonForms } from "./json-path.ts";
import type { Mapping } from "./mapping.ts";
import type { Neighbour } from "./neighbours.ts";
import { readerOfAlias, type Slot } from "./slot.ts";
import type { Storage } from "./storage.ts";

/** A place in another table that names edges: by one id, or by an array or a JSON list of them. */
export interface Reference {
  table: Neighbour;
  slot: Slot;
  isList: boolean;
  project?: Slot;
  /** Whether a row goes when its list has lost its last id. */
  deletesEmpty: boolean;
  /** Whether an index can find the rows that name an edge. */
  indexed: boolean;
  /** If there are any, the place names only edges that have a value in one of these. */
  onlyIf: Slot[];
}

const referenceType = {
  types: [...keyType.types, ...listType.types, "jsonb"],
  words: "an id, an array of ids, or a list in jsonb",
  form: jsonForms.json,
};

/** Leaves what is wrong with them in `find`. */
export function findReferences(edges: Storage, { mapped }: Mapping, description: TableDescription, find: Finder) {
  const { id, project } = mapped;
  const isUnique = edges.indexes.some(({ unique, columns }) => unique && id.stored && columns.join() === id.stored);
  return (description.references ?? []).flatMap((given): Reference[] => {
    const table = find.table("references", given);
    const slot = table && find.slot("references", given.column, referenceType, table.columns);
    if (!table || !slot) return [];
    const place = `"${slot.name}" of ${table.name}`;
    if (id.parts) find.refuse({ what: `${place} cannot hold an id of several columns`, fix: "leave it out" });
    if (!slot.writable) find.refuse({ what: `${place} cannot be written`, fix: "name a plain column, or jsonb" });
    if (table.key.length === 0) {
      find.refuse({ what: `undo could not find a row of ${table.name} again`, fix: "give it a primary key" });
    }
    if (project && !isUnique && !given.project) {
      const what = `no index keeps ids unique across projects, so ${place} could name another project's edge`;
      find.refuse({ what, fix: `give the reference the "project" column of ${table.name}` });
    }
    const isJson = jsonTypes.includes(slot.baseType);
    const isList = isJson || slot.baseType.startsWith("_");
    // An index on JSON finds texts, not numbers.
    const indexed = !(isJson && integerTypes.includes(id.baseType)) && isIndexed(table, slot, isList);
    const owner = given.project ? find.slot("project", given.project, keyType, table.columns) : undefined;
    const onlyIf = (given.only_if ?? []).flatMap((name) => find.slot("only_if", name) ?? []);
    return [{ table, slot, isList, project: owner, deletesEmpty: given.delete_empty === true, indexed, onlyIf }];
  });
}

/** Whether the reference could name one of the rows `e`. A place that no index serves is not worth a scan otherwise. */
export async function mayNameAny(tx: Tx, { onlyIf }: Reference, rows: SQL): Promise<boolean> {
  if (onlyIf.length === 0) return true;
  const values = list(onlyIf.map(readerOfAlias("e")));
  return (await query(tx, sql`select from (${rows}) e where num_nonnulls(${values}) > 0 limit 1`)).length > 0;
}

function isIndexed({ storage }: Neighbour, { name, path }: Slot, isList: boolean): boolean {
  return storage.indexes.some(
    ({ columns: [first], definition }) =>
      definition.includes(" USING gin ") === isList &&
      (path ? definition.includes(`-> '${path.keys.at(-1)}'::text)`) : first === name),
  );
}
