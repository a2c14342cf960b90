import type { Notice } from "@compactor/contract";
import { type Census, discardPlan, noteOnRun, planPurge, planStale, takeCensus } from "@compactor/database";
import type { Attempt } from "../activities/attempt.ts";

/** Plans the hard deletes, and returns how many edges are stale. */
export function planErasures({ run, scope, writeLong }: Attempt): Promise<number> {
  return writeLong(async (tx) => {
    await discardPlan(tx, scope.run, ["stale", "purge"]);
    const census = await takeCensus(tx, scope);
    const stale = await planStale(tx, scope);
    await planPurge(tx, scope);
    await noteOnRun(tx, run.id, { edges_scanned: census.edges, live_edges: census.live }, warningsOn(census));
    return stale;
  });
}

function warningsOn({ edges, unsetEnds }: Census): Notice[] {
  if (edges === 0) return [{ code: "empty_project", message: "The project has no edges. Check its name." }];
  if (unsetEnds === 0) return [];
  const message = `Edges whose t_invalid is epoch 0 or in the year 1, and was read as "still true": ${unsetEnds}.`;
  return [{ code: "unset_t_invalid", message }];
}
