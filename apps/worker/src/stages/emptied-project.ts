// An owner who deletes all of a project means its erased edges too, so undo must not bring those back.
import { noteOnRun, type Run, skipErasures, type Tally, type Tx, tallyChanges } from "@compactor/ledger";
import { countOf, requireRun } from "@compactor/runs";
import type { Ports } from "./ports.ts";

/** Lets a later undo tell a project that this run emptied from one that its owner did. */
export async function noteWhetherEdgesAreLeft(
  { store, ledger }: Ports<"store" | "ledger">,
  run: Run,
  plan: Tally[],
): Promise<void> {
  if (run.input.subject === "nodes" || !plan.some(({ stage }) => stage === "stale" || stage === "purge")) return;
  const left_live_edges = await store.hasLiveEdges();
  await ledger.write((tx) => noteOnRun(tx, run.id, { left_live_edges }));
}

export async function skipIfProjectWasEmptied({ store, ledger }: Ports<"store" | "ledger">, undo: Run): Promise<void> {
  if (undo.input.force || undo.input.subject === "nodes" || (await store.hasLiveEdges())) return;
  await ledger.writeLong(async (tx) => {
    if (await leftLiveEdges(tx, String(undo.parent_id))) await skipErasures(tx, undo.number, "project_emptied");
  });
}

/** A run that was cut short, or was made by 0.1.0, did not note it. Then the counts of its plan tell. */
async function leftLiveEdges(tx: Tx, id: string): Promise<boolean> {
  const run = await requireRun(tx, id);
  if (run.details.left_live_edges !== undefined) return run.details.left_live_edges;
  const planner = run.parent_id === null ? run : await requireRun(tx, run.parent_id);
  const tally = await tallyChanges(tx, planner.number);
  const dropped = (["exact", "semantic", "stale"] as const).map((stage) => countOf(tally, "applied", stage));
  return (planner.details.live_edges ?? 0) > dropped.reduce((sum, count) => sum + count);
}
