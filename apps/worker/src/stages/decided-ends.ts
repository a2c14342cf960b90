import { planPairs, type Run, readPinned, recordFoldings, type Tx } from "@compactor/ledger";
import { byId, type Decisions, decidedEnds, foldedHash, foldingOf } from "@compactor/rules";
import type { RunEdges } from "@compactor/store";
import { readFoldedGroups } from "./folded.ts";

/** Plans the ends that people decided on. Returns the ids of the replacing edges, which this run must not drop. */
export async function planDecidedEnds(tx: Tx, store: RunEdges, run: Run, decisions: Decisions): Promise<Set<string>> {
  const due = store.cannotEnd ? [] : decisions.supersessions;
  const keeps = due.map(({ keep }) => keep.id);
  const drops = due.map(({ drop }) => drop.id);
  const named = byId(await store.readEdges(tx, [...keeps, ...drops]));
  const copies = await store.readCopiesOf(tx, drops);
  if (run.input.fold_text && due.length > 0) {
    const superseded = new Set(due.map(({ drop }) => drop.hash));
    for await (const groups of readFoldedGroups(tx, store, run, decisions)) {
      for (const copy of groups.filter((group) => group.some(({ hash }) => superseded.has(hash))).flat())
        copies.push(copy);
    }
  }
  // Undo finds the decision behind an end by the stored hash, so an end reaches no further than that.
  const ends = decidedEnds(decisions, named, copies, run.policy, run.input.fold_text ? foldedHash : ({ hash }) => hash);
  await recordFoldings(
    tx,
    run.project,
    ends.map(({ drop }) => foldingOf(drop)),
  );
  await planPairs(tx, run.number, "end", ends);
  return readPinned(tx, run.number);
}
