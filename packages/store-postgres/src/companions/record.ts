import { type Companions, changes, isAmong, query, records, runsOn, type Tx, textArray } from "@compactor/ledger/sql";
import type { ChangeRef } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";

/** What a change did beyond its edge's own row. Null if 0.1.0 made it, or if a soft delete did nothing more. */
export interface Recorded extends ChangeRef {
  survivor_id: string | null;
  companions: Companions | null;
}

export async function recordCompanions(tx: Tx, recorded: Recorded[]): Promise<void> {
  if (recorded.length === 0) return;
  await tx.execute(sql`update ${changes} c set companions = v.companions
    from ${records(recorded, "run bigint, seq integer, companions jsonb")}
    where ${isAmong(recorded)} and c.run = v.run and c.seq = v.seq`);
}

/** Takes changes of one run. Newest first. */
export const readCompanions = (tx: Tx, of: ChangeRef[]): Promise<Recorded[]> => read(tx, isAmong(of));

/** The merges into these survivors, still applied, that moved a reference, in the run `since` or a later one. */
export const readMovesTo = (tx: Tx, { table, project }: Scope, since: number, ids: string[]): Promise<Recorded[]> =>
  read(
    tx,
    sql`run = any(${runsOn(table.fingerprint, project, since)}) and state = 'applied'
      and (companions ? 'items' or companions ? 'cells') and survivor_id = any(${textArray(ids)})`,
  );

/** The merges into these survivors, still applied, that offered a lease, from the change `first` on. */
export const readLeasesOffered = (
  tx: Tx,
  { table, project }: Scope,
  first: ChangeRef,
  ids: string[],
): Promise<Recorded[]> =>
  read(
    tx,
    sql`(run = ${first.run} and seq >= ${first.seq} or run = any(${runsOn(table.fingerprint, project, first.run + 1)}))
      and state = 'applied' and companions ? 'lease' and survivor_id = any(${textArray(ids)})`,
  );

const read = (tx: Tx, condition: SQL): Promise<Recorded[]> =>
  query(
    tx,
    sql`select run::float8, seq, edge_id, survivor_id, companions from ${changes} c
      where ${condition} order by c.run desc, seq desc`,
  );
