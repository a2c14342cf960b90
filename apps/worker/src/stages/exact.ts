import {
  discardDecidedEnds,
  discardPlan,
  noteFieldCounts,
  noteOnRun,
  planPairs,
  type Run,
  recordKeptEvents,
  recordKeptPairs,
  type Tx,
} from "@compactor/ledger";
import { byId, CopyPlacer, copyKeyOf, type Decisions, decidedMerges, type Edge, Timeline } from "@compactor/rules";
import type { PlaceCopy, RunEdges } from "@compactor/store";
import { readDecided } from "./decided.ts";
import { planDecidedEnds } from "./decided-ends.ts";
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
    const pinned = await planDecidedEnds(tx, store, run, decisions);
    const placer = new CopyPlacer(run.policy, decisions, pinned);
    const kept = new KeptCopies(placer, run);
    const copies = await planFoldedThenExact(tx, store, run, decisions, kept.place);
    const decided = await settleKeptCopies(tx, store, run, decisions, pinned, kept.listed);
    if (run.input.tier === 2) await recordKeptEvents(tx, run.number, kept.events);
    await noteFieldCounts(tx, run.id, "exact", placer.counts);
    await noteOnRun(tx, run.id, { kept_as_events: kept.eventCount }, kept.warnings);
    return copies + decided;
  });
}

/** The store plans the groups of one spelling, which is far quicker. Copies that folding has placed are not placed again. */
async function planFoldedThenExact(
  tx: Tx,
  store: RunEdges,
  run: Run,
  decisions: Decisions,
  place: PlaceCopy,
): Promise<number> {
  const placed = new Set<string>();
  let planned = 0;
  for await (const groups of run.input.fold_text ? readFoldedGroups(tx, store, run, decisions) : []) {
    const merges = await mergesIn(tx, store, run, groups, place);
    await planPairs(tx, run.number, "exact", merges);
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
  await planPairs(tx, run.number, "exact", merges);
  for (const { drop } of merges) edges.delete(drop.id);

  const pairs = kept.flatMap(({ newest, copy, reason }) => {
    const keep = edges.get(newest);
    const drop = edges.get(copy);
    return keep && drop ? [{ keep, drop, reason }] : [];
  });
  await recordKeptPairs(tx, run, "exact", pairs);
  return merges.length;
}
