// Each batch locks, checks again, changes and records in one transaction.
import type { Instant } from "@compactor/contract";
import type { Range, Run, Tx } from "@compactor/ledger/sql";
import type { AppliedChange, BatchToApply, Locks, SurvivorChains, SurvivorUpdate } from "@compactor/rules";
import { checkUndo, type Recheck, recordApplied, recordUndone } from "@compactor/store";
import { clearPlannedLeases, extendLeases, takeBackLeases } from "./companions/leases.ts";
import { requireNoRowLost } from "./companions/own-rows.ts";
import { readCompanions, recordCompanions } from "./companions/record.ts";
import { CompanionRemoval } from "./companions/removal.ts";
import { CompanionRestoration } from "./companions/restoration.ts";
import { enterTable, findVectorsAsGiven, lockEdgesWithoutWaiting, readRemovedEdges } from "./edges/lock.ts";
import { requireAsApplied, watchTriggers } from "./edges/side-effects.ts";
import { readSpellings, restoreSpellings } from "./edges/spellings.ts";
import {
  endLocked,
  moveLockedToLedger,
  reopenLocked,
  restoreFromLedger,
  reviveLocked,
  softDeleteLocked,
  updateLockedSurvivors,
  updateRemovedSurvivors,
} from "./edges/write.ts";
import type { Scope } from "./scope.ts";

export async function applyBatch(
  tx: Tx,
  scope: Scope,
  run: Run,
  range: Range,
  lastTry: boolean,
  recheck: Recheck,
): Promise<BatchToApply> {
  await enterTable(tx, scope);
  await clearPlannedLeases(tx, scope, range);
  const batch = await recheck(tx, range, lastTry, (ids) => lockEdgesWithoutWaiting(tx, scope, ids));
  const cleared = batch.cleared.map(({ change }) => change);
  const written =
    cleared[0]?.stage === "end"
      ? { endings: await endLocked(tx, scope, cleared) }
      : { deletedAt: await drop(tx, scope, batch) };
  await recordApplied(tx, run, range, batch, written);
  return batch;
}

/** Returns the `deleted_at` that it wrote, if the edges stay in the table. */
async function drop(tx: Tx, scope: Scope, batch: BatchToApply & Locks): Promise<Instant | undefined> {
  if (batch.cleared.length === 0) return undefined;
  const drops = batch.cleared.map(({ change }) => change);
  const isSoft = scope.table.mapped.deleted_at !== undefined && drops[0]?.survivor_id !== null;
  await requireNoRowLost(tx, scope, drops);
  const removal = await CompanionRemoval.plan(tx, scope, drops, !isSoft);
  const spellings = await readSpellings(tx, scope, batch.cleared, isSoft);
  const leases = await extendLeases(tx, scope, drops);
  // Survivors change last, as a unique index on live rows may cover what they inherit. The exceptions: one that is
  // itself dropped here, and one that takes a vector, which a trigger may clear from a dropped row.
  const dropped = new Set(drops.map(({ edge_id }) => edge_id));
  const goesFirst = ({ id, embedding }: SurvivorUpdate): boolean => embedding !== undefined || dropped.has(id);
  const first = batch.updates.filter(goesFirst);
  const last = batch.updates.filter((update) => !goesFirst(update));
  await updateLockedSurvivors(tx, scope, first);
  const { result: deletedAt, overreached } = await watchTriggers(
    tx,
    scope,
    drops.length + removal.overwrites,
    async () => {
      await removal.write(tx);
      return isSoft ? softDeleteLocked(tx, scope, drops) : void (await moveLockedToLedger(tx, scope, drops));
    },
  );
  await updateLockedSurvivors(tx, scope, last);
  await requireAsApplied(tx, scope, batch, deletedAt);

  const recorded = drops.flatMap((change) => {
    const companions = { ...removal.records.get(change), spellings: spellings.get(change), lease: leases.get(change) };
    if (overreached) companions.lossy = true;
    return Object.values(companions).some(Boolean) ? { ...change, companions } : [];
  });
  await recordCompanions(tx, recorded);
  return deletedAt;
}

export async function undoBatch(tx: Tx, scope: Scope, run: Run, range: Range, lastTry: boolean): Promise<number> {
  await enterTable(tx, scope);
  const batch = await checkUndo(tx, run, range, lastTry, {
    lock: (ids) => lockEdgesWithoutWaiting(tx, scope, ids),
    readRemoved: (merges) => readRemovedEdges(tx, scope, merges),
    findVectorsAsGiven: (merges, onward) => findVectorsAsGiven(tx, scope, merges, onward),
  });
  const { cleared, updates, onward } = batch;
  const left = new Map([...onward].filter(([, merge]) => merge.removed));
  const inTable = updates.filter(({ id }) => !left.has(id));
  await updateRemovedSurvivors(tx, scope, updates, left);
  await updateLockedSurvivors(tx, scope, inTable);
  const ends = cleared.filter(({ ending }) => ending);
  const drops = cleared.filter(({ ending }) => !ending);
  const removed = drops.filter((change) => change.removed);
  const softDeleted = drops.filter((change) => !change.removed);
  await reopenLocked(tx, scope, ends);
  const lackingColumns = await restoreFromLedger(tx, scope, removed);
  await reviveLocked(tx, scope, softDeleted);
  const lackingCompanions = await restoreCompanions(tx, scope, drops, onward);
  await recordUndone(tx, run, range, { ...batch, partial: [...lackingColumns, ...lackingCompanions] });
  return batch.waiting;
}

/** Puts back the rows beside the edges. Returns the `seq` of each change that could be undone only in part. */
async function restoreCompanions(
  tx: Tx,
  scope: Scope,
  drops: AppliedChange[],
  onward: SurvivorChains["onward"],
): Promise<number[]> {
  if (drops.length === 0) return [];
  const recorded = await readCompanions(tx, drops);
  const restoration = new CompanionRestoration(tx, scope, recorded);
  await restoreSpellings(tx, scope, recorded);
  await restoration.restore(onward);
  await takeBackLeases(tx, scope, recorded);
  // 0.1.0 kept nothing of what foreign keys took along.
  const cascades = scope.table.storage.foreignKeys.some(({ onDelete }) => onDelete !== null);
  const removed = new Set(drops.flatMap(({ seq, removed }) => (removed ? seq : [])));
  const unrecorded = recorded.filter(({ seq, companions }) => cascades && !companions && removed.has(seq));
  return [...restoration.partial, ...unrecorded.map(({ seq }) => seq)];
}
