// What every store does before and after it reverts a batch of changes.
import {
  noteOnRun,
  type Range,
  type Run,
  readChangesToUndo,
  readMergesInto,
  readMergesOf,
  recordDecisions,
  recordOutcomes,
  reportToAncestors,
  restateInheritance,
  type Tx,
  withdrawSupersessions,
} from "@compactor/ledger";
import {
  type AppliedChange,
  type BatchToUndo,
  disinherit,
  edgeIdsOf,
  isAsMergeLeftIt,
  type LockedEdge,
  type PairDecision,
  recheckUndo,
  type SurvivorChains,
  type SurvivorUpdate,
} from "@compactor/rules";
import { asSkipped, type LockEdges } from "./apply.ts";

export interface UndoReader {
  lock: LockEdges;
  /** The edges that these merges took out of the store. */
  readRemoved(merges: AppliedChange[]): Promise<LockedEdge[]>;
  /** Those of the merges whose survivor still has the vector that they gave it. */
  findVectorsAsGiven(merges: AppliedChange[], onward: SurvivorChains["onward"]): Promise<AppliedChange[]>;
  /**
   * Those of the changes whose edge had sources, and has lost them all since. Only a store that holds the sources
   * themselves, as Graphiti holds episodes, can tell.
   */
  findSourceless?(changes: AppliedChange[]): Promise<AppliedChange[]>;
}

/**
 * What an undo may revert. `updates` are for the survivors; one that a merge in `onward` has taken out of the store is
 * changed in the ledger.
 */
export interface CheckedUndo extends BatchToUndo, Pick<SurvivorChains, "onward"> {
  updates: SurvivorUpdate[];
  restated: AppliedChange[];
  /** With `keep_apart`, the decisions that keep each edge from the later survivors in its chain. */
  apartFromChain?: PairDecision[];
  /** The `seq` of each cleared change of which the store could not bring back all that left. */
  partial?: number[];
}

export async function checkUndo(
  tx: Tx,
  run: Run,
  range: Range,
  lastTry: boolean,
  reader: UndoReader,
): Promise<CheckedUndo> {
  const changes = await readChangesToUndo(tx, run, range);
  const chains = await lockSurvivorChains(tx, run, reader, changes);
  const sourceless = new Set(await reader.findSourceless?.(changes.filter(({ ending }) => !ending)));
  const force = run.input.force ?? false;
  const batch = recheckUndo(changes, chains, { policy: run.policy, lastTry, force, sourceless });
  const { onward } = chains;
  const apartFromChain = run.input.keep_apart
    ? batch.cleared.flatMap((change) => distinctFromChain(change, onward))
    : [];
  return { ...batch, onward, apartFromChain, ...(await takeBackInherited(tx, run, reader, batch.cleared, chains)) };
}

export async function recordUndone(
  tx: Tx,
  run: Omit<Run, "policy">,
  range: Range,
  batch: Pick<CheckedUndo, "cleared" | "skips" | "restated" | "apartFromChain" | "partial">,
): Promise<void> {
  const { cleared, skips, restated, apartFromChain = [], partial = [] } = batch;
  const ends = cleared.filter(({ ending }) => ending);
  await restateInheritance(tx, restated);
  await withdrawSupersessions(tx, run.project, ends);
  // Claude's verdicts are cached, so without a decision the next run would end the same facts again.
  const overruled = ends.filter(({ decided_by }) => decided_by === "claude").flatMap(distinctFromSurvivor);
  if (overruled.length > 0) await recordDecisions(tx, run.project, overruled, run.requested_by);
  if (run.input.keep_apart) {
    await recordDecisions(tx, run.project, [...cleared.flatMap(asDistinct), ...apartFromChain], run.requested_by);
  }
  const inPart = new Set(partial);
  const partly = { skip_reason: "partly_restored" as const };
  await recordOutcomes(tx, run.number, range, [
    ...cleared.map(({ seq }) => ({ seq, state: "undone" as const, ...(inPart.has(seq) && partly) })),
    ...skips.map(asSkipped),
  ]);
  await reportToAncestors(tx, run.number, run.ancestors, ["undone"], range);
  if (inPart.size === 0) return;
  // The edge is back, so nothing is left to undo. Yet this run does not count it as restored.
  const uncounted = [...inPart].map((seq) => ({ seq, state: "skipped" as const, ...partly }));
  await recordOutcomes(tx, run.number, range, uncounted);
  const message = "Some edges are back without all that left with them. Their changes have the reason partly_restored.";
  await noteOnRun(tx, run.id, {}, [{ code: "partly_restored", message }]);
}

/** Locks the changes' edges, then those that their survivors have since merged into, and so on. */
async function lockSurvivorChains(
  tx: Tx,
  run: Run,
  reader: UndoReader,
  changes: AppliedChange[],
): Promise<SurvivorChains> {
  const { edges, busy } = await reader.lock(edgeIdsOf(changes));
  const onward = new Map<string, AppliedChange>();
  const isGone = (id: string): boolean => !busy.has(id) && !onward.has(id) && edges.get(id)?.deleted_at !== null;
  for (let merges = changes; ; ) {
    const gone = [...new Set(survivorsOf(merges))].filter(isGone);
    if (gone.length === 0) return { edges, busy, onward };
    for (const merge of await readMergesOf(tx, run, Number(run.ancestors[0]), gone)) {
      if (isAsMergeLeftIt(merge, edges.get(merge.edge_id))) onward.set(merge.edge_id, merge);
    }
    merges = gone.flatMap((id) => onward.get(id) ?? []);
    const removed = merges.filter((merge) => merge.removed);
    const next = await reader.lock(new Set(survivorsOf(merges)));
    for (const edge of [...(await reader.readRemoved(removed)), ...next.edges.values()]) edges.set(edge.id, edge);
    for (const id of next.busy) busy.add(id);
  }
}

const survivorsOf = (changes: AppliedChange[]): string[] => changes.flatMap(({ survivor_id }) => survivor_id ?? []);

/** `undone` is newest first. */
async function takeBackInherited(
  tx: Tx,
  run: Run,
  reader: UndoReader,
  undone: AppliedChange[],
  { edges, onward }: SurvivorChains,
): Promise<ReturnType<typeof disinherit>> {
  const givers = undone.filter(({ inherited }) => inherited);
  const first = givers.at(-1);
  if (!first) return { updates: [], restated: [] };
  const survivors = new Set(survivorsOf(givers));
  for (const id of survivors) survivors.add(onward.get(id)?.survivor_id ?? id);

  const merges = await readMergesInto(tx, run, first, [...survivors]);
  const vectorGivers = merges.filter(({ inherited }) => inherited?.embedding);
  for (const merge of await reader.findVectorsAsGiven(vectorGivers, onward)) {
    const survivor = edges.get(String(merge.survivor_id));
    if (survivor) survivor.embedding = merge;
  }
  const seqs = new Set(undone.map(({ seq }) => seq));
  return disinherit(merges, (merge) => merge.run === first.run && seqs.has(merge.seq), edges);
}

const asDistinct = (change: AppliedChange): PairDecision[] => (change.ending ? [] : distinctFromSurvivor(change));

function distinctFromSurvivor({ edge_id, hash, survivor_id, survivor_hash }: AppliedChange): PairDecision[] {
  if (survivor_id === null || survivor_hash === null) return [];
  return [{ keep: { id: survivor_id, hash: survivor_hash }, drop: { id: edge_id, hash }, verdict: "distinct" }];
}

/** The survivor has merged too, so the next run would plan the restored edge into the edge that took it in. */
function distinctFromChain(change: AppliedChange, onward: SurvivorChains["onward"]): PairDecision[] {
  const later = new Set<AppliedChange>();
  let next = change.ending ? undefined : onward.get(change.survivor_id ?? "");
  while (next && !later.has(next) && next.survivor_id !== change.edge_id && next.survivor_id !== change.survivor_id) {
    later.add(next);
    next = onward.get(next.survivor_id ?? "");
  }
  return [...later].flatMap(({ survivor_id, survivor_hash }) => asDistinct({ ...change, survivor_id, survivor_hash }));
}
