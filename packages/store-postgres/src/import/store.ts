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
import type { IncomingRow, Stored } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { copyIncoming, dropOverriddenRows } from "./incoming.ts";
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
  isDryRun = false,
): Promise<Stored> {
  const { rows, withId, mayRepeat } = await copyIncoming(tx, batches);
  await joinByHash(tx);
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
  return { ...updates, inserted, unchanged, overridden, mergedNames: await findMergedNames(tx, table, project) };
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
  const offset = rows > withId ? await offsetPastTakenIds(tx, project) : "0";
  const inserted = await insertNewEdges(tx, project, isStored, offset);
  if (withId > 0 || offset !== "0") await advancePastImportedIds(tx, offset);
  // Until the table is analyzed, the planner believes that another project fills it, and would scan this one too.
  if (inserted >= ROWS_WORTH_ANALYZING) await tx.execute(sql`analyze (skip_locked) ${edges} (project)`);
  return inserted;
}

/** Spells an id as the default of `edges.id` does. */
const generatedId = (number: SQL): SQL => sql`'e' || lpad((${number})::text, 15, '0')`;

const looksGenerated = sql`id < 'e9' and id ~ '^e[0-9]{15}$'`;

/**
 * How far to shift new ids: an export of another installation brings generated ids that this one's sequence has yet to
 * reach.
 */
async function offsetPastTakenIds(tx: Tx, project: string): Promise<string> {
  const isAhead = sql`id >= (select ${generatedId(sql`number`)} from first) and ${looksGenerated}`;
  const { offset } = await queryOne<{ offset: string | null }>(
    tx,
    sql`with first as materialized (select min(number) as number from incoming)
      select substr(greatest(
        (select max(id) from ${edges} where project = ${project} and ${isAhead}),
        (select max(id) from incoming where ${isAhead})), 2)::bigint + 1 - number as "offset" from first`,
  );
  return offset ?? "0";
}

/**
 * Without this, an id that the table generates later would sort before the imported ones, and in the end collide with
 * one.
 */
async function advancePastImportedIds(tx: Tx, offset: string): Promise<void> {
  await tx.execute(sql`select setval('compactor.edge_numbers', highest)
    from (select greatest(
        substr(max(id) filter (where id >= 'e0' and ${looksGenerated}), 2)::bigint,
        max(number) filter (where id is null) + ${offset}::bigint) as highest from incoming) imported
    where highest > (select last_value from compactor.edge_numbers)`);
}

async function insertNewEdges(tx: Tx, project: string, isStored: SQL, offset: string): Promise<number> {
  try {
    // ON CONFLICT would double the time, for a race that only another program's own insert can cause.
    return await write(
      tx,
      sql`insert into ${edges} (project, id, source, target, relation, fact, embedding, t_valid, t_invalid, created_at,
          provenance, attributes, deleted_at, merged_into)
        select ${project}, coalesce(id, ${generatedId(sql`number + ${offset}::bigint`)}), source, target,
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
