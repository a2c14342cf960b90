import { type Run, readDecisions, recordFoldings, type Tx } from "@compactor/ledger";
import { Decisions } from "@compactor/rules";
import type { RunEdges } from "@compactor/store";

/** Reads a project's decisions. For those that lack it, it also stores the hash of each edge's folded words. */
export async function readDecided(tx: Tx, store: RunEdges, { project }: Run): Promise<Decisions> {
  const decisions = new Decisions(await readDecisions(tx, project));
  await recordFoldings(tx, project, decisions.learn(await store.readEdges(tx, decisions.unfolded)));
  return decisions;
}
