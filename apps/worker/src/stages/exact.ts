import type { KeptReason } from "@compactor/contract";
import {
  discardPlan,
  noteFieldCounts,
  planMerges,
  type Run,
  recordFoldings,
  recordKeptPairs,
  type Tx,
} from "@compactor/ledger";
import {
  byId,
  CopyPlacer,
  type Decisions,
  decidedEnds,
  decidedMerges,
  type Edge,
  foldedHash,
  foldingOf,
} from "@compactor/rules";
import type { PlaceCopy, RunEdges } from "@compactor/store";
import { readDecided } from "./decided.ts";
import { mergesIn, readFoldedGroups } from "./folded.ts";
import { listingQuota } from "./listing-quota.ts";
import type { Ports } from "./ports.ts";

interface KeptCopy {
  newest: string;
  copy: string;
  reason: KeptReason;
}

/** Equal for the edges that this run takes for copies. */
const wordsIn = ({ input }: Run): ((edge: Edge) => string) => (input.fold_text ? foldedHash : ({ hash }) => hash);

/** Plans the ends that people decided on, then the merges of exact copies. Returns how many merges. */
export function planExact({ store, ledger }: Ports<"store" | "ledger">, run: Run): Promise<number> {
  return ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["end", "exact"]);
    const decisions = await readDecided(tx, store, run);
    const pinned = await planEnds(tx, store, run, decisions);
    const placer = new CopyPlacer(run.policy, decisions, pinned);
    const kept: KeptCopy[] = [];
    const copies = await planCopies(tx, store, run, decisions, listingKept(placer, kept));
    const decided = await settleKeptCopies(tx, store, run, decisions, pinned, kept);
    await noteFieldCounts(tx, run.id, "exact", placer.counts);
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
  const ends = decidedEnds(decisions, named, copies, run.policy, wordsIn(run));
  await recordFoldings(
    tx,
    run.project,
    ends.map(({ drop }) => foldingOf(drop)),
  );
  await planMerges(tx, run.number, "end", ends);
  return new Set(ends.map(({ keep }) => keep.id));
}

/** The store plans the groups of one spelling, which is far quicker. It also meets the copies that folding kept. */
async function planCopies(tx: Tx, store: RunEdges, run: Run, decisions: Decisions, place: PlaceCopy): Promise<number> {
  const placed = new Set<string>();
  let planned = 0;
  for await (const groups of run.input.fold_text ? readFoldedGroups(tx, store, run, decisions) : []) {
    const merges = mergesIn(groups, place);
    await planMerges(tx, run.number, "exact", merges);
    for (const { hash } of groups.flat()) placed.add(hash);
    planned += merges.length;
  }
  return (
    planned + (await store.planCopies(tx, (newest, copy) => (placed.has(copy.hash) ? undefined : place(newest, copy))))
  );
}

function listingKept(placer: CopyPlacer, kept: KeptCopy[]): PlaceCopy {
  const mayList = listingQuota();
  return (newest, copy) => {
    const place = placer.place(newest, copy);
    if ("into" in place) return place.into;
    const { beside, keptBecause: reason } = place;
    if (beside && reason && mayList(reason)) kept.push({ newest: beside.id, copy: copy.id, reason });
    return undefined;
  };
}

/** Plans the merges that a person chose among the kept copies, and returns how many. Lists the other pairs. */
async function settleKeptCopies(
  tx: Tx,
  store: RunEdges,
  run: Run,
  decisions: Decisions,
  pinned: Set<string>,
  kept: KeptCopy[],
): Promise<number> {
  const decided = decisions.duplicates.filter(({ keep, drop }) => keep.hash === drop.hash || run.input.fold_text);
  const mergeable = await store.readMergeable(tx, [
    ...kept.flatMap(({ newest, copy }) => [newest, copy]),
    ...decided.flatMap(({ keep, drop }) => [keep.id, drop.id]),
  ]);
  const edges = byId(mergeable);
  const words = new Map(mergeable.map((edge) => [edge.id, wordsIn(run)(edge)]));
  const onCopies = decided.filter(({ keep, drop }) => words.get(keep.id) === words.get(drop.id));
  const merges = decidedMerges(onCopies, edges, run.policy, pinned);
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
