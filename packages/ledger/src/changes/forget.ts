import { eq, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import { changes, embeddings, keptPairs, runs, scanCache, verdicts } from "../schema.ts";
import type { Range } from "./outcomes.ts";
import { lastSeq } from "./pair.ts";

type RunKey = Pick<typeof runs.$inferSelect, "id" | "number">;

export function listExpiredRuns(tx: Tx, limit: number): Promise<RunKey[]> {
  return tx
    .select({ id: runs.id, number: runs.number })
    .from(runs)
    .where(sql`holds_content and undoable_until <= now()`)
    .orderBy(runs.undoable_until)
    .limit(limit);
}

/** Keeps the run's content from expiring until this transaction ends. Returns false if its undo window has closed. */
export async function holdIfUndoable(tx: Tx, id: string): Promise<boolean> {
  await tx.execute(sql`select from ${runs} where id = ${id} for share`);
  const open = await query(tx, sql`select from ${runs} where id = ${id} and undoable_until > clock_timestamp()`);
  return open.length > 0;
}

/** Keeps an apply or undo of the run from starting until this transaction ends. Returns false if one is under way. */
export async function holdIfUnused(tx: Tx, id: string): Promise<boolean> {
  await tx.execute(sql`select from ${runs} where id = ${id} for no key update`);
  return (await query(tx, sql`select from ${runs} where parent_id = ${id} and finished_at is null`)).length === 0;
}

export async function ledgerLength(tx: Tx, run: number): Promise<number> {
  return Math.max(await lastSeq(tx, changes, run), await lastSeq(tx, keptPairs, run));
}

const noContent = sql.raw(
  ["content", "t_valid", "t_invalid", "created_at"]
    .map((name) => `${name} = null, survivor_${name} = null`)
    .concat("explanation = null")
    .join(", "),
);

/** Removes every copy of the edges' content. Ids, hashes and states stay. */
export async function forgetContent(tx: Tx, run: number, { from, to }: Range): Promise<void> {
  const holdsContent = sql`run = ${run} and seq between ${from} and ${to} and content is not null`;
  await tx.execute(
    sql`update ${changes} set ${noContent}, differences = null, offered = null, inherited = null, ending = null, move = null, image = null, companions = null where ${holdsContent}`,
  );
  await tx.execute(sql`update ${keptPairs} set ${noContent} where ${holdsContent}`);
}

/**
 * The last step of forgetting a run's content. Claude's reasons quote the facts. A vector that no later run has used may
 * be that of an edge which has left the store, and so may a part of any scan that this run or an earlier one stored.
 */
export async function forgetCachedContent(tx: Tx, { id, number }: RunKey): Promise<void> {
  await tx.update(verdicts).set({ reason: null }).where(sql`run = ${number} and reason is not null`);
  const project = sql`(select project from ${runs} where id = ${id})`;
  const finished = sql`(select finished_at from ${runs} where id = ${id})`;
  await tx.execute(sql`delete from ${embeddings} where used_at <= ${finished}
    and run = any(array(select number from ${runs} where project = ${project}))`);
  // SKIP LOCKED: a run that holds a row is replacing or removing it, and waiting for it could deadlock that run.
  await tx.execute(sql`delete from ${scanCache} where project = ${project} and key in (
    select key from ${scanCache} where project = ${project} and written_at <= ${finished} for update skip locked)`);
  await tx.update(runs).set({ holds_content: false }).where(eq(runs.id, id));
}
