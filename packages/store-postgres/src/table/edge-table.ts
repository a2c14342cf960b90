import { isDeepStrictEqual } from "node:util";
import type { Tx } from "@compactor/ledger/sql";
import type { Traits } from "@compactor/rules";
import type { Problem } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import { asRulesSeeIt, builtInTable, leaseIn, type TableDescription, tablesNamedIn } from "./description.ts";
import { Finder } from "./finder.ts";
import { readFingerprint } from "./fingerprint.ts";
import { type Mapping, mapColumns } from "./mapping.ts";
import { keysSetOff, type Neighbours, readNeighbours, whyNotKept } from "./neighbours.ts";
import { chooseLayout, type GivenTable } from "./parse.ts";
import { Unfit } from "./problems.ts";
import { findReferences, type Reference } from "./references.ts";
import { readShape, type Shape } from "./shape.ts";
import type { Slot } from "./slot.ts";
import type { ForeignKey } from "./storage.ts";
import { requireRowsVisible } from "./visibility.ts";

/** A description that has been checked against the catalog. Every query on edges is built from one. */
export interface EdgeTable extends Shape, Mapping {
  description: TableDescription;
  /** The name of the preset that the description came from. */
  preset?: string;
  /** When the table's owner will erase a row, unless a read renews it first. */
  lease?: Slot;
  sql: SQL;
  fingerprint: string;
  isBuiltIn: boolean;
  /** Whether an index keeps ids unique within a project. */
  hasUniqueIds: boolean;
  neighbours: Neighbours;
  references: Reference[];
  /** Ties the edges' own vectors to them, where they lie in another table and no foreign key does. */
  impliedKeys: ForeignKey[];
  allowsCascade: boolean;
  /** What foreign keys do on a delete that undo cannot take back. */
  lossyCascades: Problem[];
  /** Why rows must not be deleted; empty if they may. */
  deleteHazards: Problem[];
  /** What a run has read so far. Only its own copy of the table has this: the API keeps a table open for good. */
  knownTraits?: Map<string, Traits>;
}

/** Throws `Unfit`, which lists what is wrong with the description. */
export async function openEdgeTable(tx: Tx, given: GivenTable): Promise<EdgeTable> {
  const { description, preset, firstColumns } = await chooseLayout(tx, given);
  const shape = await readShape(tx, description.table);
  const neighbours = await readNeighbours(tx, shape.storage, tablesNamedIn(description));
  const find = new Finder(shape.columns, neighbours.named);
  const mapping = mapColumns(shape, asRulesSeeIt(description), find);
  const leaseName = leaseIn(description);
  const lease = leaseName === undefined ? undefined : find.lease(leaseName);
  const references = findReferences(shape.storage, mapping, description, find);
  if (find.problems.length > 0) throw new Unfit(shape.name, find.problems);

  const isBuiltIn = description === builtInTable;
  const allowsCascade = description.allow_cascade === true;
  if (!isBuiltIn) await requireRowsVisible(tx, shape, mapping);
  // JSON may hold one id in place of a list.
  const losingRows = references.filter(
    ({ slot, isList, deletesEmpty }) => deletesEmpty || !isList || (slot.baseType === "jsonb" && slot.notNull),
  );
  const impliedKeys = impliedKeysOf(shape, mapping, neighbours);
  const edges = { ...shape.storage, foreignKeys: [...shape.storage.foreignKeys, ...impliedKeys] };
  const lossyCascades = [...keysSetOff([edges, ...losingRows.map(({ table }) => table.storage)], neighbours)]
    .map(([key, parent]) => whyNotKept(key, parent, shape.storage, neighbours))
    .filter((problem) => problem !== null);
  return {
    ...shape,
    ...mapping,
    description,
    preset,
    lease,
    sql: sql.raw(shape.name),
    fingerprint: await readFingerprint(tx, shape, mapping, description, firstColumns),
    isBuiltIn,
    hasUniqueIds: hasUniqueIds(shape, mapping),
    neighbours,
    references,
    impliedKeys,
    allowsCascade,
    lossyCascades,
    deleteHazards: [...lossesOnRestore(shape), ...(allowsCascade ? [] : lossyCascades)],
  };
}

export async function isAsOpened(tx: Tx, table: EdgeTable): Promise<boolean> {
  const shape = await readShape(tx, table.name);
  const now = { ...shape, neighbours: await readNeighbours(tx, shape.storage, tablesNamedIn(table.description)) };
  return Object.entries(now).every(([part, value]) => isDeepStrictEqual(value, table[part as keyof typeof now]));
}

function hasUniqueIds({ storage }: Shape, { mapped: { id, project } }: Mapping): boolean {
  const keys = [...(id.parts ?? [id]), project].flatMap((slot) => slot?.stored ?? []);
  const isKey = (column: string | null): boolean => column !== null && keys.includes(column);
  // An index does not cover the tables that inherit from its own.
  return storage.children.length === 0 && storage.indexes.some(({ unique, columns }) => unique && columns.every(isKey));
}

function impliedKeysOf({ storage }: Shape, { mapped }: Mapping, { named }: Neighbours): ForeignKey[] {
  const { table, on = [] } = mapped.embedding?.lookup ?? {};
  const vectors = [...named.values()].find(({ name }) => name === table);
  const columns = on.map(([theirs]) => theirs.name);
  const parentColumns = on.flatMap(([, ours]) => ours.stored ?? []);
  // Vectors that are found by anything but a key of the edge may be shared.
  const isOwn =
    on.every(([theirs, ours]) => theirs.stored && ours.stored) &&
    storage.indexes.some(
      (index) => index.unique && index.columns.every((name) => parentColumns.includes(String(name))),
    );
  if (!vectors || !isOwn || storage.foreignKeys.some((key) => key.tableOid === vectors.oid && key.onDelete)) return [];
  const ends = { table: vectors.name, tableOid: vectors.oid, columns, parentOid: storage.oid, parentColumns };
  return [{ name: "for the vectors", ...ends, cleared: [], onDelete: "CASCADE", indexed: true }];
}

function* lossesOnRestore({ storage, hiddenColumns }: Shape): Generator<Problem> {
  if (hiddenColumns.length > 0) {
    yield {
      what: `the view leaves out ${hiddenColumns.map((name) => `"${name}"`).join(", ")} of ${storage.name}`,
      fix: "let the view show every column as it is",
    };
  }
  if (storage.children.length > 0) {
    yield {
      what: `a row of ${storage.children.join(", ")} would come back into ${storage.name}, which it inherits from`,
      fix: "use declarative partitions, or describe one of those tables",
    };
  }
}
