// The API stores these runs before it starts their workflows, so they take no input.
import type { CompactionResult } from "@compactor/contract";
import { audited, less } from "./audited.ts";
import { stages } from "./proxies.ts";

const { copyPlan, persistCompaction, undoChanges } = stages;

export function applyWorkflow(): Promise<CompactionResult> {
  return audited(undefined, async (run) => {
    const planned = await copyPlan(run);
    const { skipped } = await persistCompaction({ ...run, dry_run: false });
    return less(planned, skipped);
  });
}

export function undoWorkflow(): Promise<CompactionResult> {
  return audited(undefined, async (run) => {
    const planned = await copyPlan(run);
    const { skipped } = await undoChanges(run);
    return less(planned, skipped);
  });
}
