import type { StageCounts } from "@compactor/contract";
import { skipRange, tallyChanges } from "@compactor/database";
import { stageCountsOf } from "@compactor/runs";
import type { Attempt } from "../activities/attempt.ts";
import { settlePlan } from "./batches.ts";
import { undoBatch } from "./undo-batch.ts";

/** Reverts the run's plan, newest change first. Returns what was skipped; on the parent, that stays `applied`. */
export async function undoChanges(attempt: Attempt): Promise<StageCounts> {
  const { run, write, readLong } = attempt;
  await settlePlan(attempt, await readLong((tx) => tallyChanges(tx, run.number)), {
    backward: true,
    mayReorder: () => true,
    settle: (range, lastTry) => write((tx) => undoBatch(tx, attempt, range, lastTry)),
    skip: (range, reason) => write((tx) => skipRange(tx, run.number, range, reason)),
  });
  return stageCountsOf(await readLong((tx) => tallyChanges(tx, run.number)), "skipped");
}
