// What every store does before and after it writes a batch of changes.
import type { Instant } from "@compactor/contract";
import {
  type Outcome,
  type Range,
  type Run,
  readDecisions,
  readDecisionsVersion,
  readPlannedChanges,
  readPlannedWords,
  recordOutcomes,
  reportToAncestors,
  type Tx,
} from "@compactor/ledger";
import {
  type BatchToApply,
  Decisions,
  type Ending,
  edgeIdsOf,
  type Fields,
  type Locks,
  recheckBatch,
  type Skip,
} from "@compactor/rules";

/** Reads and locks edges, so that the write which follows finds them unchanged, or fails. */
export type LockEdges = (ids: Set<string>) => Promise<Locks>;

/** By id, the fields that a store's description lists as bookkeeping, and that are therefore not among an edge's traits. */
export type ReadBookkeeping = (tx: Tx, ids: string[]) => Promise<Map<string, Fields>>;

export type Recheck = (tx: Tx, range: Range, lastTry: boolean, lock: LockEdges) => Promise<BatchToApply & Locks>;

export function recheckerOf({ number, project, policy }: Run, readBookkeeping?: ReadBookkeeping): Recheck {
  let known: { version: string; decisions: Decisions } | undefined;
  return async (tx, range, lastTry, lock) => {
    // A person may decide, or withdraw a decision, while a plan is being carried out.
    const version = await readDecisionsVersion(tx, project);
    if (known?.version !== version) known = { version, decisions: new Decisions(await readDecisions(tx, project)) };
    const { decisions } = known;
    const changes = await readPlannedChanges(tx, number, range);
    if (decisions.separatesAny) decisions.learn(await readPlannedWords(tx, number, range));
    const locks = await lock(edgeIdsOf(changes, decisions));
    const ending = changes.flatMap(({ stage, edge_id }) => (stage === "end" ? edge_id : []));
    const bookkeeping = ending.length > 0 ? await readBookkeeping?.(tx, ending) : undefined;
    return { ...locks, ...recheckBatch(changes, locks, { policy, decisions, lastTry, bookkeeping }) };
  };
}

/** The times as the store kept them, which may be rounded. */
export interface Written {
  deletedAt?: Instant;
  endings?: Map<string, Ending>;
}

export const asSkipped = ({ seq, reason }: Skip): Outcome => ({ seq, state: "skipped", skip_reason: reason });

export async function recordApplied(
  tx: Tx,
  run: Omit<Run, "policy">,
  range: Range,
  { cleared, skips }: Pick<BatchToApply, "cleared" | "skips">,
  { deletedAt, endings }: Written,
): Promise<void> {
  const applied = cleared.map(({ change, edge, offered, inherited, survivor_retired }) => ({
    seq: change.seq,
    state: "applied" as const,
    was_merged_into: edge.merged_into ?? undefined,
    offered: offered ?? undefined,
    inherited: inherited ?? undefined,
    survivor_retired,
    ending: endings?.get(edge.id),
  }));
  await recordOutcomes(tx, run.number, range, [...applied, ...skips.map(asSkipped)], deletedAt);
  await reportToAncestors(tx, run.number, run.ancestors, ["applied", "skipped"], range);
}
