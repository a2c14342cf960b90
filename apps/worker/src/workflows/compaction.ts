import type { CompactionInput, CompactionResult } from "@compactor/contract";
import { CancellationScope } from "@temporalio/workflow";
import type { RunRef } from "../activities/attempt.ts";
import type { Piece } from "../stages/semantic/pieces.ts";
import { audited, less } from "./audited.ts";
import { claudeStages, scanPiece, stages } from "./proxies.ts";

const { exactDedup, staleGC, persistCompaction } = stages;
const { endReplaced, semanticDedup } = claudeStages;

/** More than any fleet of workers takes at once, and well under Temporal's limit on pending activities. */
const PIECES_AT_ONCE = 64;

export function compactionWorkflow(input: CompactionInput): Promise<CompactionResult> {
  return audited(input, async (run) => {
    if (input.end_replaced) await endReplaced(run);
    const exact_deduped = await exactDedup(run);
    const stale_gc = await staleGC(run);
    const semantic_merged = input.tier === 2 ? await planSemanticMerges(run) : 0;
    const { skipped } = await persistCompaction({ ...run, dry_run: input.dry_run ?? false });
    return less({ exact_deduped, stale_gc, semantic_merged }, skipped);
  });
}

/** A scan that is too large for one activity comes back as pieces, for all workers to share. */
async function planSemanticMerges(run: RunRef): Promise<number> {
  let outcome = await semanticDedup(run);
  while (typeof outcome !== "number") {
    await scanAll(run, outcome.pieces);
    outcome = await semanticDedup({ ...run, scanned: true });
  }
  return outcome;
}

async function scanAll(run: RunRef, pieces: Piece[]): Promise<void> {
  const queue = pieces.values();
  const lane = async (): Promise<void> => {
    for (const piece of queue) await scanPiece({ ...run, piece });
  };
  const scope = new CancellationScope();
  await scope.run(() => Promise.all(Array.from({ length: PIECES_AT_ONCE }, lane))).finally(() => scope.cancel());
}
