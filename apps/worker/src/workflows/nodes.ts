import type { CompactionResult, NodeRunInput } from "@compactor/contract";
import type { RunRef } from "../activities/attempt.ts";
import { audited } from "./audited.ts";
import { claudeStages, stages } from "./proxies.ts";

const { planNodes } = claudeStages;
const { persistCompaction } = stages;

/** It removes no edge, so its result counts none. The run's `details` have `nodes_merged`. */
export function nodesWorkflow(input: NodeRunInput): Promise<CompactionResult> {
  const work = async (run: RunRef) => {
    await planNodes(run);
    await persistCompaction({ ...run, dry_run: input.dry_run ?? false });
    return { exact_deduped: 0, stale_gc: 0, semantic_merged: 0 };
  };
  return audited(input, work, "nodes");
}
