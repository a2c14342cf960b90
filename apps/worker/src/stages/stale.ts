import type { Notice } from "@compactor/contract";
import { discardPlan, noteOnRun, type Run, spareRecentlyEnded } from "@compactor/ledger";
import type { Census } from "@compactor/store";
import type { Ports } from "./ports.ts";

/** Plans the hard deletes, and returns how many edges are stale. */
export function planErasures({ store, ledger }: Ports<"store" | "ledger">, run: Run): Promise<number> {
  return ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["stale", "purge"]);
    const census = await store.planErasures(tx);
    await noteOnRun(tx, run.id, { edges_scanned: census.edges, live_edges: census.live }, warningsOn(census));
    return census.stale > 0 ? census.stale - (await spareRecentlyEnded(tx, run)) : 0;
  });
}

function warningsOn({ edges, unsetEnds, passedOver = [] }: Census): Notice[] {
  if (edges === 0) return [{ code: "empty_project", message: "The project has no edges. Check its name." }];
  if (unsetEnds === 0) return passedOver;
  const message = `Edges whose t_invalid is epoch 0 or in the year 1, and was read as "still true": ${unsetEnds}.`;
  return [{ code: "unset_t_invalid", message }, ...passedOver];
}
