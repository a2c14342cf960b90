import type { ListedDecision } from "@compactor/contract";
import type { AppliedChange, Folding, PairDecision, StoredDecision } from "@compactor/rules";
import { and, desc, eq, ne, sql } from "drizzle-orm";
import { keyOfPair, NODE } from "./changes/pair.ts";
import { query, queryOne, type Tx } from "./connection.ts";
import { type Paging, type Slice, sliceOf } from "./read/slices.ts";
import { decisions, foldings } from "./schema.ts";
import { records, toInstant } from "./values.ts";

type Receipt = Pick<ListedDecision, "id" | "decided_by" | "decided_at">;

const { id, keep_id, keep_hash, drop_id, drop_hash, verdict, decided_by, decided_at } = decisions;
const stored = { keep: { id: keep_id, hash: keep_hash }, drop: { id: drop_id, hash: drop_hash }, verdict, decided_at };

const foldedOf = (project: string, column: string) =>
  sql<string | null>`(select folded from ${foldings} f where f.project = ${project} and f.hash = ${sql.raw(column)})`;

/** Reads a project's decisions on edges, oldest first. */
export function readDecisions(tx: Tx, project: string): Promise<StoredDecision[]> {
  return tx
    .select({ ...stored, keep_folded: foldedOf(project, "keep_hash"), drop_folded: foldedOf(project, "drop_hash") })
    .from(decisions)
    .where(and(eq(decisions.project, project), ne(keep_hash, NODE)))
    .orderBy(decided_at, decisions.pair);
}

export async function recordFoldings(tx: Tx, project: string, learnt: Folding[]): Promise<void> {
  if (learnt.length === 0) return;
  await tx.execute(sql`insert into ${foldings} (project, hash, folded)
    select ${project}, v.* from ${records(learnt, "hash text, folded text")} on conflict do nothing`);
}

/** Returns a text that changes whenever a decision is made, replaced or withdrawn. */
export async function readDecisionsVersion(tx: Tx, project: string): Promise<string> {
  const { version } = await queryOne<{ version: string }>(
    tx,
    sql`select concat(count(*), ' ', sum(extract(epoch from decided_at))) as version from ${decisions} where project = ${project}`,
  );
  return version;
}

/** Newest first. */
export async function listDecisions(tx: Tx, project: string, paging: Paging): Promise<Slice<PairDecision & Receipt>> {
  const [time, after] = paging.after?.split(" ") ?? [];
  const isPast = time === undefined ? undefined : sql`(decided_at, id) < (${time}::timestamptz, ${after ?? ""}::uuid)`;
  const rows = await tx
    .select({ ...stored, id, decided_by })
    .from(decisions)
    .where(and(eq(decisions.project, project), isPast))
    .orderBy(desc(decided_at), desc(id))
    .limit(paging.limit + 1);
  return sliceOf(rows, paging, positionOfDecision);
}

export const positionOfDecision = ({ decided_at, id }: Receipt): string => `${decided_at} ${id}`;

/** False if there is no such decision. */
export async function withdrawDecision(tx: Tx, project: string, decision: string): Promise<boolean> {
  const [withdrawn] = await tx
    .delete(decisions)
    .where(and(eq(decisions.project, project), eq(id, decision)))
    .returning();
  return withdrawn !== undefined;
}

/** Withdraws the decisions that these ends carried out. */
export async function withdrawSupersessions(tx: Tx, project: string, ends: AppliedChange[]): Promise<void> {
  if (ends.length === 0) return;
  await tx.execute(sql`delete from ${decisions} d using ${records(ends, "survivor_id text, hash text")}
    where d.project = ${project} and d.verdict = 'supersedes' and d.keep_id = v.survivor_id
      and (d.drop_hash = v.hash or ${foldedOf(project, "d.drop_hash")} = ${foldedOf(project, "v.hash")})`);
}

/** A decision replaces any earlier one on the same two edges. */
export async function recordDecisions(
  tx: Tx,
  project: string,
  made: PairDecision[],
  by: string | null,
): Promise<Receipt[]> {
  const rows = made.map(({ keep, drop, verdict }) => ({
    keep_id: keep.id,
    keep_hash: keep.hash,
    drop_id: drop.id,
    drop_hash: drop.hash,
    verdict,
  }));
  const receipts = await query<Receipt>(
    tx,
    sql`insert into ${decisions} (project, pair, keep_id, keep_hash, drop_id, drop_hash, verdict, decided_by)
      select ${project}, ${keyOfPair(sql`keep_id`, sql`drop_id`, sql`keep_hash`)}, v.*, ${by}
      from ${records(rows, "keep_id text, keep_hash text, drop_id text, drop_hash text, verdict text")}
      on conflict (project, pair) do update set id = excluded.id, keep_id = excluded.keep_id, keep_hash = excluded.keep_hash,
        drop_id = excluded.drop_id, drop_hash = excluded.drop_hash, verdict = excluded.verdict,
        decided_by = excluded.decided_by, decided_at = now()
      returning id, decided_by, decided_at`,
  );
  return receipts.map((receipt) => ({ ...receipt, decided_at: toInstant(receipt.decided_at) }));
}
