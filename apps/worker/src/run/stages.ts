import type { Run } from "@compactor/ledger";
import { leavingBaseline, noteStart } from "../stages/baseline/index.ts";
import { copyPlan } from "../stages/copy-plan.ts";
import { planExact } from "../stages/exact.ts";
import { planNodes } from "../stages/nodes/index.ts";
import { persistChanges } from "../stages/persist.ts";
import type { AllPorts } from "../stages/ports.ts";
import { planReplacements } from "../stages/replacements/index.ts";
import { planSemantic } from "../stages/semantic/index.ts";
import { scanAndStore } from "../stages/semantic/pieces.ts";
import { planErasures } from "../stages/stale.ts";
import { undoChanges } from "../stages/undo.ts";

/** The stages, under the names that a run shows as its `stage`. Activities and runs in process both call these. */
export const stages = {
  endReplaced: (ports: AllPorts, run: Run) => noteStart(ports, run).then(() => planReplacements(ports, run)),
  async exactDedup(ports: AllPorts, run: Run) {
    if (!run.input.end_replaced) await noteStart(ports, run);
    return planExact(ports, run);
  },
  staleGC: planErasures,
  semanticDedup: planSemantic,
  scanPiece: scanAndStore,
  planNodes: (ports: AllPorts, run: Run) => noteStart(ports, run).then(() => planNodes(ports, run)),
  copyPlan,
  persistCompaction: (ports: AllPorts, run: Run, dryRun: boolean) =>
    leavingBaseline(ports, run, () => persistChanges(ports, run, dryRun)),
  undoChanges,
};
