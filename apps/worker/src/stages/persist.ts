import type { StageCounts } from "@compactor/contract";
import {
  noteOnRun,
  type Run,
  reportToAncestors,
  skipCascading,
  skipExcluded,
  skipRange,
  type Tally,
  type Tx,
  tallyChanges,
} from "@compactor/ledger";
import { countOf, stageCountsOf } from "@compactor/runs";
import { Failure } from "@compactor/runtime";
import type { RunEdges } from "@compactor/store";
import { assessPlan } from "./assess/index.ts";
import { type BatchPorts, settlePlan } from "./batches.ts";
import { noteWhetherEdgesAreLeft } from "./emptied-project.ts";
import { noteFoldedCopies } from "./folded.ts";
import type { Ports } from "./ports.ts";

/**
 * Finishes the plan: skips what is forbidden, ranks its changes by risk, and for a dry run counts what `fold_text` would
 * add. Then carries it out, unless it is a dry run. Returns what was skipped.
 */
export async function persistChanges(
  ports: BatchPorts & Ports<"nodes" | "metrics" | "wholeStore">,
  run: Run,
  dryRun: boolean,
): Promise<StageCounts> {
  const { store, ledger, metrics } = ports;
  const tally = await ledger.writeLong(async (tx) => {
    await skipForbidden(tx, store, run);
    if (dryRun && run.kind === "compact" && !run.input.fold_text) await noteFoldedCopies(tx, store, run);
    const tally = await tallyChanges(tx, run.number);
    await assessPlan(tx, ports, run, tally);
    return tally;
  });
  if (dryRun || tally.length === 0) return stageCountsOf(tally, "skipped");
  requireWithinMaxChanges(run, tally);

  const skipped = await settlePlan(ports, run, tally, {
    backward: false,
    // What a survivor inherits depends on the order of its merges.
    mayReorder: (stage) => stage === "stale" || stage === "purge",
    async settle(range, lastTry) {
      if (run.input.subject === "nodes") return ports.nodes().applyBatch(range, lastTry);
      const { cleared, waiting } = await store.applyBatch(range, lastTry);
      const stage = cleared[0]?.change.stage;
      if (stage && stage !== "end") metrics.edgesRemoved.inc({ stage }, cleared.length);
      return waiting;
    },
    skip: (range, reason) =>
      ledger.write(async (tx) => {
        await skipRange(tx, run.number, range, reason);
        await reportToAncestors(tx, run.number, run.ancestors, ["skipped"], range);
      }),
  });
  await noteWhetherEdgesAreLeft(ports, run, tally);
  return skipped;
}

/** Skips what the caller excluded, and what would lose more than a copy or could not be undone. A dry run shows these too. */
async function skipForbidden(tx: Tx, store: RunEdges, run: Run): Promise<void> {
  const { irreversible } = store;
  const excluded = run.kind === "apply" ? await skipExcluded(tx, run.number, run.input.exclude_edge_ids) : 0;
  const cascading = irreversible ? await skipCascading(tx, run.number, irreversible.stages) : 0;
  const lossy = run.input.subject === "nodes" ? undefined : await store.skipLossyMerges?.(tx);
  if (excluded + cascading > 0 || lossy) await reportToAncestors(tx, run.number, run.ancestors, ["skipped"]);
  if (lossy) await noteOnRun(tx, run.id, {}, [{ code: "would_lose_rows", message: lossy }]);
  if (cascading === 0) return;
  const message = `Deletes skipped: ${cascading}. Undo could not take them back, as ${irreversible?.because}.`;
  await noteOnRun(tx, run.id, {}, [{ code: "would_cascade", message }]);
}

/** Fails a run whose plan is over `max_changes`. An apply is exempt, since it is how a person overrules the limit. */
function requireWithinMaxChanges({ kind, input: { max_changes } }: Run, tally: Tally[]): void {
  const planned = countOf(tally, "planned");
  if (kind === "apply" || max_changes === null || planned <= max_changes) return;
  throw new Failure(
    "too_many_changes",
    `The plan has ${planned} changes and max_changes is ${max_changes}, so nothing was changed. Read the plan, and apply it if it is right.`,
  );
}
