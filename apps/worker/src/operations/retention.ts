import {
  isSameTable,
  ledgerLength,
  listRunsToPrune,
  markPruned,
  pruneCaches,
  pruneOldestSweep,
  pruneOutdatedMerges,
  pruneRange,
} from "@compactor/ledger";
import type { Services } from "../services.ts";

type RetentionServices = Pick<Services, "database" | "store" | "retentionDays">;

const RUNS_PER_ROUND = 1000;
const ROWS_AT_ONCE = 5000;

/**
 * Prunes the runs that are past retention. It is safe to cut off and to repeat, since a run is marked as pruned last.
 */
export async function pruneOldRuns(
  { database, store, retentionDays }: RetentionServices,
  signal?: AbortSignal,
): Promise<void> {
  if (retentionDays === undefined) return;
  const due = await database.transaction((tx) => listRunsToPrune(tx, retentionDays, RUNS_PER_ROUND));
  if (due.length === 0) return;
  const { fingerprint, softDeletes = false } = await store.open(database);
  for (const run of due) {
    // A run on another table may have soft-deleted, and that table may be used again, so its records stay.
    const softDeleted = softDeletes || !isSameTable(run.edge_table, fingerprint);
    await database.longTransaction((tx) => pruneOutdatedMerges(tx, run), { signal });
    const length = await database.transaction((tx) => ledgerLength(tx, run.number));
    for (let from = 1; from <= length && !signal?.aborted; from += ROWS_AT_ONCE) {
      await database.transaction((tx) =>
        pruneRange(tx, run.number, { from, to: from + ROWS_AT_ONCE - 1 }, softDeleted),
      );
    }
    await database.longTransaction((tx) => markPruned(tx, run), { signal });
  }
}

export async function pruneOldSweeps(
  { database, retentionDays }: RetentionServices,
  signal?: AbortSignal,
): Promise<void> {
  if (retentionDays === undefined) return;
  while (await database.longTransaction((tx) => pruneOldestSweep(tx, retentionDays), { signal }));
}

export async function pruneUnusedCaches(
  { database, retentionDays }: RetentionServices,
  signal?: AbortSignal,
): Promise<void> {
  if (retentionDays !== undefined) await database.longTransaction((tx) => pruneCaches(tx, retentionDays), { signal });
}
