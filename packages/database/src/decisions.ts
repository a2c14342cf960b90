import type { Instant } from "@compactor/contract";
import type { PairDecision } from "@compactor/rules";
import { eq, sql } from "drizzle-orm";
import { queryOne, type Tx } from "./connection.ts";
import { pairKey } from "./ledger/pair.ts";
import { decisions } from "./schema.ts";
import { records, toInstant } from "./values.ts";

/** Oldest first. */
export async function readDecisions(tx: Tx, project: string): Promise<PairDecision[]> {
  const { keep_id, keep_hash, drop_id, drop_hash, verdict } = decisions;
  return tx
    .select({ keep: { id: keep_id, hash: keep_hash }, drop: { id: drop_id, hash: drop_hash }, verdict })
    .from(decisions)
    .where(eq(decisions.project, project))
    .orderBy(decisions.decided_at, decisions.pair);
}

/** A decision replaces any earlier one on the same two edges. Returns when they were made. */
export async function recordDecisions(
  tx: Tx,
  project: string,
  made: PairDecision[],
  by: string | null,
): Promise<Instant> {
  const rows = made.map(({ keep, drop, verdict }) => ({
    keep_id: keep.id,
    keep_hash: keep.hash,
    drop_id: drop.id,
    drop_hash: drop.hash,
    verdict,
  }));
  const { now } = await queryOne<{ now: string }>(
    tx,
    sql`with recorded as (
        insert into ${decisions} (project, pair, keep_id, keep_hash, drop_id, drop_hash, verdict, decided_by)
        select ${project}, ${pairKey(sql`keep_id`, sql`drop_id`)}, v.*, ${by}
        from ${records(rows, "keep_id text, keep_hash text, drop_id text, drop_hash text, verdict text")}
        on conflict (project, pair) do update set keep_id = excluded.keep_id, keep_hash = excluded.keep_hash,
          drop_id = excluded.drop_id, drop_hash = excluded.drop_hash, verdict = excluded.verdict,
          decided_by = excluded.decided_by, decided_at = now()
      ) select now()`,
  );
  return toInstant(now);
}
