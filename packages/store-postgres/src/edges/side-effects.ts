// A user's table may do more than it is told, or less: through triggers, cascades and computed columns.
// These checks run inside the transaction that writes, and refuse the write, so that none of it commits.
import type { Instant } from "@compactor/contract";
import { queryOne, refusal, type Tx } from "@compactor/ledger/sql";
import type { BatchToApply, LockedEdge, Locks, SurvivorUpdate } from "@compactor/rules";
import { sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import type { Trigger } from "../table/storage.ts";
import { lockEdgesWithoutWaiting } from "./lock.ts";

/**
 * Runs a statement that counts the rows that it wrote. A trigger may record the change anywhere, but it may not
 * swallow a row, nor, unless cascades are allowed, change another edge or delete from any table.
 */
export async function writeExactly<Result extends { count: number }>(
  tx: Tx,
  scope: Scope,
  event: Trigger["events"][number],
  { length: rows }: unknown[],
  statement: () => Promise<Result>,
): Promise<Result> {
  // A delete is not watched here: `watchTriggers` watches it together with the rows that leave with the edge.
  const isWatched = event !== "DELETE" && scope.table.storage.triggers.some(({ events }) => events.includes(event));
  const { result } = await watch(tx, scope, isWatched, event === "INSERT" ? 0 : rows, statement);
  if (result.count !== rows) throw refusal(`${result.count} rows were written for ${rows} edges.`);
  return result;
}

/**
 * Runs work that should overwrite this many rows of the edges and their neighbours, and checks that triggers add none.
 */
export function watchTriggers<Result>(tx: Tx, scope: Scope, overwrites: number, work: () => Promise<Result>) {
  const tables = [scope.table, ...scope.table.neighbours.byOid.values()];
  return watch(
    tx,
    scope,
    tables.some(({ storage }) => storage.triggers.length > 0),
    overwrites,
    work,
  );
}

async function watch<Result>(
  tx: Tx,
  { table }: Scope,
  isWatched: boolean,
  overwrites: number,
  work: () => Promise<Result>,
): Promise<{ result: Result; overreached: boolean }> {
  const before = isWatched ? await countOverwrites(tx, table) : 0;
  const result = await work();
  const overreached = isWatched && (await countOverwrites(tx, table)) - before > overwrites;
  if (overreached && !table.allowsCascade) throw refusal("A trigger changed or deleted further rows.");
  return { result, overreached };
}

/** Counts the rows that this transaction has deleted in any table, or updated in the edge table. */
async function countOverwrites(tx: Tx, { storage }: EdgeTable): Promise<number> {
  await runDeferredTriggers(tx);
  const { rows } = await queryOne<{ rows: number }>(
    tx,
    sql`select sum(pg_stat_get_xact_tuples_deleted(oid) + case when oid = any(${`{${storage.family.join()}}`}::oid[])
        then pg_stat_get_xact_tuples_updated(oid) else 0 end)::float8 as rows
      from pg_class where relkind = 'r'`,
  );
  return rows;
}

export async function runDeferredTriggers(tx: Tx): Promise<void> {
  await tx.execute(sql`set constraints all immediate`);
}

/**
 * Reads an applied batch back. Each survivor must be there with what it inherited, and each soft-deleted edge as
 * undo will look for it. `deletedAt` is absent if the dropped edges left the table.
 */
export async function requireAsApplied(
  tx: Tx,
  scope: Scope,
  { cleared, updates, edges: before }: BatchToApply & Locks,
  deletedAt: Instant | undefined,
): Promise<void> {
  const isPlainDelete = deletedAt === undefined && updates.length === 0 && !mayReact(scope.table);
  if (scope.table.isBuiltIn || isPlainDelete) return;
  if (scope.table.storage.triggers.length > 0) await runDeferredTriggers(tx);
  const dropped = new Set(cleared.map(({ change }) => change.edge_id));
  const touched = new Set([...dropped, ...cleared.flatMap(({ change }) => change.survivor_id ?? [])]);
  const inherited = new Map(updates.map((update) => [update.id, update]));
  const { edges } = await lockEdgesWithoutWaiting(tx, scope, touched);
  for (const id of touched) {
    const was = before.get(id);
    const is = edges.get(id);
    const isRight =
      dropped.has(id) && deletedAt === undefined
        ? is === undefined
        : was &&
          is &&
          (dropped.has(id) || scope.policy.fields.agree(was.traits, is.traits)) &&
          (inherited.get(id)?.created_at ?? is.created_at) === is.created_at &&
          isIntact(is, { ...was, ...inherited.get(id) }, dropped.has(id) ? deletedAt : null);
    if (!isRight) throw refusal("The table did not store a change as it was written.");
  }
}

/** Whether deleting edges, with the rows beside them, could change how another edge reads. */
function mayReact({ isView, storage, neighbours, mapped, lossyCascades }: EdgeTable): boolean {
  const others = [...neighbours.byOid.values()].map((table) => table.storage);
  return (
    isView ||
    lossyCascades.length > 0 ||
    Object.values(mapped).some(({ lookup }) => lookup) ||
    others.some(({ oid }) => storage.family.includes(oid)) ||
    [storage, ...others].some(({ triggers }) => triggers.length > 0)
  );
}

/** A trigger may reorder the sources, and clear the vector of a dropped edge. */
function isIntact(edge: LockedEdge, expected: LockedEdge & SurvivorUpdate, deletedAt?: Instant | null): boolean {
  const sources = new Set(edge.provenance);
  const keepsVector = edge.embedding === "own" || expected.embedding === "none" || expected.embedding === "empty";
  return (
    (["hash", "t_valid", "t_invalid"] as const).every((field) => edge[field] === expected[field]) &&
    edge.traits.match === expected.traits.match &&
    edge.deleted_at === deletedAt &&
    (expected.provenance ?? []).every((source) => sources.has(source)) &&
    (keepsVector || deletedAt !== null)
  );
}
