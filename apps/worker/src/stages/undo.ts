import type { StageCounts } from "@compactor/contract";
import { noteOnRun, type Run, skipBlocked, skipRange, tallyChanges } from "@compactor/ledger";
import { type BatchPorts, settlePlan } from "./batches.ts";
import { skipIfProjectWasEmptied } from "./emptied-project.ts";
import type { Ports } from "./ports.ts";

/** Reverts the run's plan, newest change first. Returns what was skipped; on the parent, that stays `applied`. */
export async function undoChanges(ports: BatchPorts & Ports<"nodes">, run: Run): Promise<StageCounts> {
  const { ledger } = ports;
  const store = run.input.subject === "nodes" ? ports.nodes() : ports.store;
  await skipIfProjectWasEmptied(ports, run);
  await ledger.writeLong(async (tx) => {
    const later = await skipBlocked(tx, run);
    if (later.length === 0) return;
    const message = `Some changes stay, as later runs changed their edges or merged their nodes. Undo these first: ${later.slice(0, 10).join(", ")}.`;
    await noteOnRun(tx, run.id, {}, [{ code: "later_change", message }]);
  });
  return settlePlan(ports, run, await ledger.readLong((tx) => tallyChanges(tx, run.number)), {
    backward: true,
    mayReorder: () => true,
    settle: (range, lastTry) => store.undoBatch(range, lastTry),
    skip: (range, reason) => ledger.write((tx) => skipRange(tx, run.number, range, reason)),
  });
}
