// The copies that only `fold_text` finds.
import { noteOnRun, type Run, readDropped, readPinned, recordFoldings, type Tx } from "@compactor/ledger";
import { CopyPlacer, type Decisions, type Edge, foldedGroups, type Pair, Timeline } from "@compactor/rules";
import { mergesAmong, type PlaceCopy, type RunEdges } from "@compactor/store";
import { readDecided } from "./decided.ts";

const EDGES_AT_ONCE = 20_000;

/** The groups of mergeable edges that fold alike and hold several spellings, some at a time, and each newest first. */
export async function* readFoldedGroups(
  tx: Tx,
  store: RunEdges,
  { project }: Run,
  decisions: Decisions,
): AsyncGenerator<Edge[][]> {
  const lookalikes = await store.readLookalikes(tx);
  for (let next = 0; next < lookalikes.length; ) {
    const setOf = new Map<string, Edge[]>();
    const sets: Edge[][] = [];
    while (next < lookalikes.length && setOf.size < EDGES_AT_ONCE) {
      const set: Edge[] = [];
      for (const id of lookalikes[next++] ?? []) setOf.set(id, set);
      sets.push(set);
    }
    for (const edge of await store.readEdges(tx, [...setOf.keys()])) if (edge.live) setOf.get(edge.id)?.push(edge);
    const groups = sets.flatMap(foldedGroups);
    await recordFoldings(tx, project, decisions.learn(groups.flat()));
    yield groups;
  }
}

/** Reading the timeline costs a pass over the project, so it is left out where no rule would ask it. */
export async function mergesIn(tx: Tx, store: RunEdges, run: Run, groups: Edge[][], place: PlaceCopy): Promise<Pair[]> {
  const dated = groups.filter((group) => run.policy.keepHistory || group.some(({ t_valid }) => t_valid !== null));
  return mergesAmong(groups, place, dated.length === 0 ? new Timeline() : await store.readTimeline(tx, dated.flat()));
}

/** Counts the edges that a finished plan leaves, and that `fold_text` would merge. */
export async function noteFoldedCopies(tx: Tx, store: RunEdges, run: Run): Promise<void> {
  const decisions = await readDecided(tx, store, run);
  const placer = new CopyPlacer(run.policy, decisions, await readPinned(tx, run.number));
  const place: PlaceCopy = (...copies) => {
    const placement = placer.place(...copies);
    return "into" in placement ? placement : undefined;
  };
  const reworded = await readDropped(tx, run.number, "semantic");
  let folded_copies = 0;
  for await (const groups of readFoldedGroups(tx, store, run, decisions)) {
    const left = groups.map((group) => group.filter(({ id }) => !reworded.has(id)));
    folded_copies += (await mergesIn(tx, store, run, left, place)).length;
  }
  if (folded_copies === 0) return;
  const message = `Copies that stay, as they differ in case, spacing or a final full stop: ${folded_copies}. Set fold_text to merge them.`;
  await noteOnRun(tx, run.id, { folded_copies }, [{ code: "folded_copies", message }]);
}
