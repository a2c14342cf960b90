import type { Change, CompactorClient, KeptPair, Run } from "@compactor/client";

/** A run, with the first few of each kind of change. For a dry run, those are the riskiest. */
export interface Report {
  run: Run;
  changes: Change[];
  skipped: Change[];
  kept: KeptPair[];
  hasMoreKept: boolean;
}

const LONGEST_PAGE = 1000;

export async function readReport(client: CompactorClient, run: Run, examples: number): Promise<Report> {
  const { id, result, details, kind } = run;
  const limit = Math.min(examples, LONGEST_PAGE);
  if (!result || limit === 0) return { run, changes: [], skipped: [], kept: [], hasMoreKept: false };

  const order = run.input.dry_run ? "risk" : "plan";
  const first = async (known: number, filter: Parameters<CompactorClient["changes"]>[1]): Promise<Change[]> =>
    known === 0 ? [] : (await client.changes(id, { ...filter, order, limit }).page()).items;
  // The changes of a run that was cut short include some that it never reached.
  const state = run.status === "succeeded" ? undefined : kind === "undo" ? "undone" : "applied";
  const [kept, skipped, ...changes] = await Promise.all([
    run.parent_id === null ? client.keptPairs(id, { limit }).page() : undefined,
    first(details.skipped, { state: "skipped" }),
    first(result.exact_deduped, { stage: "exact", state }),
    first(result.stale_gc, { stage: "stale", state }),
    first(result.semantic_merged, { stage: "semantic", state }),
    first(details.ended, { stage: "end", state }),
    first(details.nodes_merged, { stage: "node", state }),
    first(details.purged, { stage: "purge", state }),
  ]);
  return {
    run,
    changes: changes.flat().filter((change) => change.state !== "skipped"),
    skipped,
    kept: kept?.items ?? [],
    hasMoreKept: Boolean(kept?.next_cursor),
  };
}
