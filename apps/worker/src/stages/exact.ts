import {
  discardDecidedEnds,
  discardPlan,
  noteFieldCounts,
  noteOnRun,
  planMerges,
  type Run,
  readPinned,
  recordFoldings,
  recordKeptEvents,
  recordKeptPairs,
  type Tx,
} from "@compactor/ledger";
import {
  byId,
  CopyPlacer,
  copyKeyOf,
  type Decisions,
  decidedEnds,
  decidedMerges,
  type Edge,
  foldedHash,
  foldingOf,
  Timeline,
} from "@compactor/rules";
import type { PlaceCopy, RunEdges } from "@compactor/store";
import { readDecided } from "./decided.ts";
import { mergesIn, readFoldedGroups } from "./folded.ts";
import { KeptCopies, type ListedCopy } from "./kept-copies.ts";
import type { Ports } from "./ports.ts";

/** Equal for the edges that this run takes for copies. */
const wordsIn = ({ input }: Run): ((edge: Edge) => string) => (input.fold_text ? copyKeyOf : ({ hash }) => hash);

/** Plans the ends that people decided on, then the merges of exact copies. Returns how many merges. */
export function planExact({ store, ledger }: Ports<"store" | "ledger">, run: Run): Promise<number> {
  return ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["exact"]);
    await discardDecidedEnds(tx, run.number);
    const decisions = await readDecided(tx, store, run);
    const pinned = await planEnds(tx, store, run, decisions);
    const placer = new CopyPlacer(run.policy, decisions, pinned);
    const kept = new KeptCopies(placer, run);
    const copies = await planCopies(tx, store, run, decisions, kept.place);
    const decided = await settleKeptCopies(tx, store, run, decisions, pinned, kept.listed);
    if (run.input.tier === 2) await recordKeptEvents(tx, run.number, kept.events);
    await noteFieldCounts(tx, run.id, "exact", placer.counts);
    await noteOnRun(tx, run.id, { kept_as_events: kept.eventCount }, kept.warnings);
    return copies + decided;
  });
}

/** Returns the edges that supersede the ended, which this run must keep. */
async function planEnds(tx: Tx, store: RunEdges, run: Run, decisions: Decisions): Promise<Set<string>> {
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
  await planMerges(tx, run.number, "end", ends);
  return readPinned(tx, run.number);
}

/** The store plans the groups of one spelling, which is far quicker. It also meets the copies that folding kept. */
async function planCopies(tx: Tx, store: RunEdges, run: Run, decisions: Decisions, place: PlaceCopy): Promise<number> {
  const placed = new Set<string>();
  let planned = 0;
  for await (const groups of run.input.fold_text ? readFoldedGroups(tx, store, run, decisions) : []) {
    const merges = await mergesIn(tx, store, run, groups, place);
    await planMerges(tx, run.number, "exact", merges);
    for (const { hash } of groups.flat()) placed.add(hash);
    planned += merges.length;
  }
  const placeOnce: PlaceCopy = (newest, copy, timeline) =>
    placed.has(copy.hash) ? undefined : place(newest, copy, timeline);
  return planned + (await store.planCopies(tx, placeOnce));
}

/** Plans the merges that a person chose among the kept copies, and returns how many. Lists the other pairs. */
async function settleKeptCopies(
  tx: Tx,
  store: RunEdges,
  run: Run,
  decisions: Decisions,
  pinned: Set<string>,
  kept: ListedCopy[],
): Promise<number> {
  const decided = decisions.duplicates.filter(({ keep, drop }) => keep.hash === drop.hash || run.input.fold_text);
  const mergeable = await store.readMergeable(tx, [
    ...kept.flatMap(({ newest, copy }) => [newest, copy]),
    ...decided.flatMap(({ keep, drop }) => [keep.id, drop.id]),
  ]);
  const edges = byId(mergeable);
  const words = new Map(mergeable.map((edge) => [edge.id, wordsIn(run)(edge)]));
  const onCopies = decided.filter(({ keep, drop }) => words.get(keep.id) === words.get(drop.id));
  const named = onCopies.flatMap(({ keep, drop }) => [keep.id, drop.id]).flatMap((id) => edges.get(id) ?? []);
  const timeline = named.length === 0 ? new Timeline() : await store.readTimeline(tx, named);
  const merges = decidedMerges(onCopies, edges, run.policy, pinned, timeline);
  await planMerges(tx, run.number, "exact", merges);
  for (const { drop } of merges) edges.delete(drop.id);

  const pairs = kept.flatMap(({ newest, copy, reason }) => {
    const keep = edges.get(newest);
    const drop = edges.get(copy);
    return keep && drop ? [{ keep, drop, reason }] : [];
  });
  await recordKeptPairs(tx, run, "exact", pairs);
  return merges.length;
}
