// A row that a foreign key ties to an edge may say something that no copy of the edge does: a tag, a citation, a
// patient. Deleting the edge would take that along, so a merge goes ahead only if the survivor has an equal row.
import { changes, isAmong, list, query, refusal, type Tx, write } from "@compactor/ledger/sql";
import { bookkeepingOf, type PlannedChange } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { Column } from "../table/catalog.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import type { Neighbour } from "../table/neighbours.ts";
import { Row } from "../table/row.ts";
import { readerOfAlias } from "../table/slot.ts";
import type { ForeignKey } from "../table/storage.ts";
import { byIndex } from "./locked-table.ts";

/** The foreign keys whose rows a merge would delete or cut loose, and that the description says nothing about. */
export function keysToOwnRows(table: EdgeTable): [ForeignKey, Neighbour][] {
  const { description, mapped, neighbours, references } = table;
  if (mapped.deleted_at || table.allowsCascade) return [];
  const expendable = (description.expendable ?? []).map((name) => neighbours.named.get(name)?.oid);
  return table.storage.foreignKeys.flatMap((key): [ForeignKey, Neighbour][] => {
    const child = neighbours.byOid.get(key.tableOid);
    if (!child || child.flaw || key.onDelete === null || expendable.includes(child.oid)) return [];
    const isMoved = references.some(({ table, slot }) => table.oid === child.oid && key.columns.includes(slot.name));
    return isMoved || mapped.embedding?.lookup?.table === child.name ? [] : [[key, child]];
  });
}

/** Skips the planned merges that would lose such a row. Returns what to tell the user, if there were any. */
export async function skipMergesLosingRows(tx: Tx, scope: Scope): Promise<string | undefined> {
  const counts = await forEachKey(tx, scope, (losesRow) =>
    write(
      tx,
      sql`update ${changes} c set state = 'skipped', skip_reason = 'would_cascade'
        where run = ${scope.run} and state = 'planned' and stage in ('exact', 'semantic') and ${losesRow}`,
    ),
  );
  if (counts.length === 0) return undefined;
  const tables = counts.map(([table, count]) => `${table} (${count})`).join(", ");
  return (
    `Merges skipped, as the dropped edge has rows that its survivor lacks in: ${tables}. In EDGE_TABLE, name that ` +
    'column in "references" to move such rows to the survivor, or the table in "expendable" to let them go.'
  );
}

/** For a row that was added after the plan was checked. The edges must be locked. */
export async function requireNoRowLost(tx: Tx, scope: Scope, drops: PlannedChange[]): Promise<void> {
  const counts = await forEachKey(tx, scope, async (losesRow) => {
    return (await query(tx, sql`select from ${changes} c where ${isAmong(drops)} and ${losesRow} limit 1`)).length;
  });
  if (counts.length > 0) throw refusal("A merge would lose a row beside its edge.");
}

/** Returns each table for which `count` found a change `c` that would lose one of its rows. */
async function forEachKey(
  tx: Tx,
  scope: Scope,
  count: (losesRow: SQL) => Promise<number>,
): Promise<[string, number][]> {
  const counts: [string, number][] = [];
  for (const [key, child] of keysToOwnRows(scope.table)) {
    const condition = losesRow(scope, key, child);
    const found = await (key.indexed ? byIndex(tx, () => count(condition)) : count(condition));
    if (found > 0) counts.push([child.name, found]);
  }
  return counts;
}

function losesRow({ table, project }: Scope, key: ForeignKey, child: Neighbour): SQL {
  const dropped = Row.of(table, "d");
  const survivor = Row.of(table, "s");
  const belongsTo = (alias: string, edge: Row): SQL => {
    const own = key.columns.map((name) => sql`${sql.identifier(alias)}.${sql.identifier(name)}`);
    const parents = key.parentColumns.flatMap((name) => table.columns.find(({ stored }) => stored === name) ?? []);
    return parents.length === own.length ? sql`(${list(own)}) = (${list(parents.map(edge.column))})` : sql`false`;
  };
  const says = (alias: string): SQL => sql`row(${list(columnsThatSpeak(key, child).map(readerOfAlias(alias)))})::text`;
  // What hangs on the row in turn is not compared, so such a row has no equal.
  const hasOwnChildren = child.storage.foreignKeys.some(({ onDelete }) => onDelete !== null);
  const hasEqual = sql`exists (select from ${sql.raw(child.name)} m where ${belongsTo("m", survivor)} and ${says("m")} = ${says("n")})`;
  return sql`exists (select from ${table.sql} d, ${table.sql} s, ${sql.raw(child.name)} n
    where ${dropped.inProject(project)} and ${dropped.hasId(sql`c.edge_id`)} and ${belongsTo("n", dropped)}
      and ${survivor.inProject(project)} and ${survivor.hasId(sql`c.survivor_id`)}
      and ${key.onDelete === "CASCADE" && !hasOwnChildren ? sql`not ${hasEqual}` : sql`true`})`;
}

const columnsThatSpeak = (key: ForeignKey, { columns }: Neighbour): Column[] =>
  columns.filter(({ name }) => !key.columns.includes(name) && bookkeepingOf(name) !== "always");
