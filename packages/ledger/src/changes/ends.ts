import { sql } from "drizzle-orm";
import { type Tx, write } from "../connection.ts";
import type { Run } from "../fence.ts";
import { changes, runs } from "../schema.ts";
import { timestamp } from "../values.ts";

/** A retried stage replaces what it planned before. The ends that Claude found are another stage's, and stay. */
export async function discardDecidedEnds(tx: Tx, run: number): Promise<void> {
  await tx.delete(changes).where(sql`run = ${run} and stage = 'end' and decided_by = 'person'`);
}

/**
 * Takes out of the plan the erasures of edges that a run ended less than `stale_after_days` ago, and returns how many.
 * Such an end may lie years back, and the next night would otherwise erase the fact before anyone had seen it end.
 */
export async function spareRecentlyEnded(tx: Tx, { number, project, policy }: Run): Promise<number> {
  if (policy.staleBefore === null) return 0;
  const recentRuns = sql`select number from ${runs} where project = ${project} and kind <> 'undo'
    and finished_at >= ${timestamp(policy.staleBefore)} and details -> 'ended' > '0'`;
  return write(
    tx,
    sql`delete from ${changes} where run = ${number} and stage = 'stale' and edge_id in (
      select edge_id from ${changes}
      where run = any(array(${recentRuns})) and stage = 'end' and state = 'applied' and applied_at is not null)`,
  );
}
