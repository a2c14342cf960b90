import type { Notice, StageCounts } from "@compactor/contract";
import { copyApplied, copyUnapplied, noteOnRun, type Run, tallyChanges } from "@compactor/ledger";
import { stageCountsOf } from "@compactor/runs";
import type { Ports } from "./ports.ts";

const nothingToApply: Notice = { code: "nothing_to_apply", message: "None of the run's changes is still planned." };
const nothingToUndo: Notice = { code: "nothing_to_undo", message: "None of these changes is applied." };

/** The plan of an apply or an undo is a part of its parent's. */
export function copyPlan({ ledger }: Ports<"ledger">, run: Run): Promise<StageCounts> {
  const parent = Number(run.ancestors[0]);
  const isUndo = run.kind === "undo";
  return ledger.writeLong(async (tx) => {
    await (isUndo ? copyApplied(tx, run.number, parent, run.input.edge_ids) : copyUnapplied(tx, run.number, parent));
    const tally = await tallyChanges(tx, run.number);
    if (tally.length === 0) await noteOnRun(tx, run.id, {}, [isUndo ? nothingToUndo : nothingToApply]);
    return stageCountsOf(tally, "planned");
  });
}
