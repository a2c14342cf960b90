import {
  DatabaseError,
  edges,
  holdAgainstImports,
  joinByHash,
  query,
  queryOne,
  standingNodeMerges,
  type Tx,
  withoutData,
  write,
} from "@compactor/ledger/sql";
import { Failure } from "@compactor/runtime";
import type { ImportChoices, IncomingRow, Stored } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { copyIncoming, dropOverriddenRows, readUnlikeRepeats } from "./incoming.ts";
import { updateStoredEdges } from "./update.ts";

/** Up to this many ids are looked up one by one, which spares reading a large project. */
const FEW_IDS = 20_000;
const ROWS_WORTH_ANALYZING = 100_000;

/** Stores edges in the built-in table. It touches and locks none until `batches` has ended without an error. */
export async function importEdges(
  tx: Tx,
  table: EdgeTable,
  project: string,
  batches: AsyncIterable<IncomingRow[]>,
  { isDryRun, checkRepeats }: ImportChoices = {},
): Promise<Stored> {
  const { rows, withId, mayRepeat } = await copyIncoming(tx, batches);
  await joinByHash(tx);
  if (mayRepeat) await checkRepeats?.(readUnlikeRepeats(tx));
  const overridden = mayRepeat ? await dropOverriddenRows(tx) : { count: 0, lines: [] };
  await holdAgainstImports(tx, project);

  const named = withId <= FEW_IDS ? sql`and e.id = any(array(select id from incoming where id is not null))` : sql``;
  const isStored = sql`e.project = ${project} ${named}`;
  if (isDryRun) await tx.execute(sql`savepoint dry_run`);
  const updates = await updateStoredEdges(tx, table, project, isStored);
  if (isDryRun) await tx.execute(sql`rollback to savepoint dry_run`);
  const inserted = isDryRun
    ? await countNewEdges(tx, isStored)
    : await addNewEdges(tx, project, isStored, rows, withId);
  const unchanged = rows - overridden.count - inserted - updates.updated;
  const mergedNames = await findMergedNames(tx, table, project);
  // This reads the whole project, which a small import must not.
  const probablyStored = isDryRun && rows > withId ? await countStoredWords(tx, project) : 0;
  return { ...updates, inserted, unchanged, overridden, mergedNames, probablyStored };
}

async function countStoredWords(tx: Tx, project: string): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    tx,
    sql`select count(*)::float8 as count from incoming i where i.id is null and exists (
      select from ${edges} e where e.project = ${project} and e.source = i.source and e.target = i.target
        and e.relation = coalesce(i.relation, '') and e.fact = coalesce(i.fact, ''))`,
  );
  return count;
}

async function findMergedNames(tx: Tx, { fingerprint }: EdgeTable, project: string): Promise<string[]> {
  const rows = await query<{ name: string }>(
    tx,
    sql`with merged as materialized (select edge_id from ${standingNodeMerges(fingerprint, project)})
      select distinct name from incoming i, unnest(array[i.source, i.target]) name
      where exists (select from merged) and i.deleted_at is null and name collate "C" in (select edge_id from merged)
      order by name`,
  );
  return rows.map(({ name }) => name);
}

const newRows = (isStored: SQL): SQL =>
  sql`incoming i where not exists (select from ${edges} e where ${isStored} and e.id = i.id)`;

async function countNewEdges(tx: Tx, isStored: SQL): Promise<number> {
  return (await queryOne<{ count: number }>(tx, sql`select count(*)::float8 as count from ${newRows(isStored)}`)).count;
}

async function addNewEdges(tx: Tx, project: string, isStored: SQL, rows: number, withId: number): Promise<number> {
  const newId = rows > withId && (await hasIdsAhead(tx, project)) ? timedId : shortId(sql`number`);
  const inserted = await insertNewEdges(tx, project, isStored, newId);
  // Until then the planner takes another project for the whole table, and scans this one too.
  if (inserted >= ROWS_WORTH_ANALYZING) await tx.execute(sql`analyze (skip_locked) ${edges} (project)`);
  return inserted;
}

const shortId = (number: SQL): SQL => sql`'e' || lpad((${number})::text, 15, '0')`;

/** As the default of `edges.id`. It sorts after every short id, whichever installation generated that. */
const timedId = sql`'f' || floor(extract(epoch from now()))::bigint || '-' || lpad(number::text, 15, '0')`;

/**
 * Whether a short id would sort before a generated id of this project, or meet one. An export of another installation
 * brings such ids. The sequence is never moved past them, since all projects share it.
 */
async function hasIdsAhead(tx: Tx, project: string): Promise<boolean> {
  const isAhead = sql`id >= (select ${shortId(sql`number`)} from first) and id < 'g' and id ~ '^(e|f[0-9]+-)[0-9]{15}$'`;
  const { found } = await queryOne<{ found: boolean }>(
    tx,
    sql`with first as materialized (select min(number) as number from incoming)
      select exists (select from ${edges} where project = ${project} and ${isAhead})
        or exists (select from incoming where ${isAhead}) as found`,
  );
  return found;
}

async function insertNewEdges(tx: Tx, project: string, isStored: SQL, newId: SQL): Promise<number> {
  try {
    // ON CONFLICT would double the time, for a race that only another program's own insert can cause.
    return await write(
      tx,
      sql`insert into ${edges} (project, id, source, target, relation, fact, embedding, t_valid, t_invalid, created_at,
          provenance, attributes, deleted_at, merged_into)
        select ${project}, coalesce(id, ${newId}), source, target,
          coalesce(relation, ''), coalesce(fact, ''), embedding, t_valid, t_invalid, coalesce(created_at, now()),
          coalesce(provenance, '{}'), coalesce(attributes, '{}'), deleted_at, merged_into
        from ${newRows(isStored)}`,
    );
  } catch (error) {
    const cause = withoutData(error);
    if (!(cause instanceof DatabaseError) || cause.code !== "23505") throw cause;
    throw new Failure(
      "import_conflict",
      "Another writer added one of these ids meanwhile. Nothing was stored; try again.",
    );
  }
}
