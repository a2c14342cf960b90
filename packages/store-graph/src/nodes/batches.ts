import { type Range, readNodeMergesToUndo, readPlannedNodeMerges, type Tx } from "@compactor/ledger";
import { commitBatch, type RunContext } from "../batches/intent.ts";
import type { NodeDraft } from "./draft.ts";
import { merge } from "./merge.ts";
import { purge, recreate } from "./purge.ts";
import { split } from "./split.ts";

export function applyBatch(context: RunContext, range: Range): Promise<number> {
  return commitNodeBatch("merge", context, range, async (tx) => {
    const planned = await readPlannedNodeMerges(tx, context.run.number, range);
    return planned[0]?.stage === "purge" ? purge(context.group, planned) : merge(tx, context, planned);
  });
}

export function undoBatch(context: RunContext, range: Range): Promise<number> {
  return commitNodeBatch("split", context, range, async (tx) => {
    const made = await readNodeMergesToUndo(tx, context.run, range);
    return made[0]?.stage === "purge" ? recreate(context.group, made) : split(tx, context, made);
  });
}

/** Returns how many changes wait for a lock, which in a graph none does. */
function commitNodeBatch(
  kind: "merge" | "split",
  context: RunContext,
  range: Range,
  work: (tx: Tx) => Promise<NodeDraft>,
): Promise<0> {
  return commitBatch(context, async (tx) => {
    const { batch, transaction, restated } = await work(tx);
    const intent = { kind, range, ancestors: context.run.ancestors, batch, restated };
    return { intent, transaction: batch.merges.length > 0 ? transaction : undefined, result: 0 };
  });
}
