import type { KeptReason } from "@compactor/contract";
import {
  type Copy,
  discardPlan,
  planCopiesIntoNewest,
  planMerges,
  readContestedCopies,
  readDecisions,
  readEntrants,
  recordKeptPairs,
  redirectCopies,
  requireUniqueIds,
  type Scope,
  type Tx,
  withdrawChanges,
} from "@compactor/database";
import { CopyGroup, Decisions, decidedMerges } from "@compactor/rules";
import type { Attempt } from "../activities/attempt.ts";
import { listingQuota } from "./kept-pairs.ts";

const COPIES_AT_ONCE = 20_000;

interface KeptCopy {
  newest: string;
  copy: string;
  reason: KeptReason;
}

/** SQL plans every copy into the newest; the rules then go over the few for which that may be wrong. */
export function planExact({ scope, writeLong }: Attempt): Promise<number> {
  return writeLong(async (tx) => {
    await requireUniqueIds(tx, scope);
    await discardPlan(tx, scope.run, ["exact"]);
    const copies = await planCopiesIntoNewest(tx, scope);
    const decisions = new Decisions(await readDecisions(tx, scope.project));
    const { withdrawn, listed } = await placeContestedCopies(tx, scope, decisions, copies);
    return copies - withdrawn + (await settleKeptCopies(tx, scope, decisions, listed));
  });
}

async function placeContestedCopies(
  tx: Tx,
  scope: Scope,
  decisions: Decisions,
  copies: number,
): Promise<{ withdrawn: number; listed: KeptCopy[] }> {
  const [listed, mayList] = [[] as KeptCopy[], listingQuota()];
  let withdrawn = 0;
  let group: CopyGroup<Copy> | undefined;
  for (let from = 1; from <= copies; from += COPIES_AT_ONCE) {
    const contested = await readContestedCopies(tx, scope, { from, to: from + COPIES_AT_ONCE - 1 });
    const [moved, kept]: [(Copy & { seq: number })[], number[]] = [[], []];
    for (const { seq, copy, newest } of contested) {
      if (group?.newest.id !== newest.id) group = new CopyGroup(newest, scope.policy, decisions);
      const place = group.place(copy);
      if ("keptBecause" in place) {
        kept.push(seq);
        if (mayList(place.keptBecause)) listed.push({ newest: newest.id, copy: copy.id, reason: place.keptBecause });
      } else if (place.into !== group.newest) moved.push({ ...place.into, seq });
    }
    await redirectCopies(tx, scope.run, moved);
    await withdrawChanges(tx, scope.run, kept);
    withdrawn += kept.length;
  }
  return { withdrawn, listed };
}

/** Plans the merges that a person chose among the kept copies, and returns how many. Lists the other pairs. */
async function settleKeptCopies(tx: Tx, scope: Scope, decisions: Decisions, kept: KeptCopy[]): Promise<number> {
  const decided = decisions.duplicates.filter(({ keep, drop }) => keep.hash === drop.hash);
  const entrants = await readEntrants(tx, scope, [
    ...kept.flatMap(({ newest, copy }) => [newest, copy]),
    ...decided.flatMap(({ keep, drop }) => [keep.id, drop.id]),
  ]);
  const edges = new Map(entrants.map((edge) => [edge.id, edge]));
  const merges = decidedMerges(decided, edges, scope.policy);
  await planMerges(tx, scope.run, "exact", merges);
  for (const { drop } of merges) edges.delete(drop.id);

  const pairs = kept.flatMap(({ newest, copy, reason }) => {
    const [keep, drop] = [edges.get(newest), edges.get(copy)];
    return keep && drop ? [{ keep, drop, reason }] : [];
  });
  await recordKeptPairs(tx, scope, "exact", pairs);
  return merges.length;
}
