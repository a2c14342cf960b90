import type { Policy } from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import { joinByHash, type Tx, type Work } from "./connection.ts";
import type { Database } from "./database.ts";
import { holdIfClaimed, type RunRow } from "./runs.ts";

/** A run as one attempt of one stage found it. */
export interface Run extends RunRow {
  /** The numbers of the runs that this one's plan was copied from, its parent first. */
  ancestors: number[];
  policy: Policy;
}

/** One attempt's way to the ledger. Its writes commit only while the run is unfinished and no later attempt has begun. */
export interface Ledger {
  /** A short transaction. The run cannot end while it is open. */
  write<Result>(work: Work<Result>): Promise<Result>;
  /** A transaction that grows with the project. It keeps nobody from ending the run, and then rolls back. */
  writeLong<Result>(work: Work<Result>): Promise<Result>;
  read<Result>(work: Work<Result>): Promise<Result>;
  readLong<Result>(work: Work<Result>): Promise<Result>;
}

export const runEnded = (id: string): Failure => new Failure("run_ended", `Run ${id} has ended or moved on.`);

export function fencedLedger(database: Database, run: RunRow, signal: AbortSignal): Ledger {
  const hold = async (tx: Tx): Promise<void> => {
    if (!(await holdIfClaimed(tx, run))) throw runEnded(run.id);
  };
  const readLong: Ledger["readLong"] = (work) =>
    database.longTransaction((tx) => joinByHash(tx).then(() => work(tx)), { signal });
  return {
    read: (work) => database.transaction(work),
    readLong,
    writeLong: (work) =>
      readLong(async (tx) => {
        const result = await work(tx);
        await hold(tx);
        return result;
      }),
    write: (work) =>
      database.transaction(async (tx) => {
        await hold(tx);
        await joinByHash(tx);
        return work(tx);
      }),
  };
}
