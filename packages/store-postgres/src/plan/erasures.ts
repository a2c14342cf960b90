import type { ChangeStage } from "@compactor/contract";
import { changes, lastSeq, queryOne, runsOn, type Tx, timestamp, write } from "@compactor/ledger/sql";
import type { Census } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import { explainPassedOver } from "./passed-over.ts";

export async function planErasures(tx: Tx, scope: Scope): Promise<Census> {
  const e = Row.of(scope.table, "e");
  const { notWhole, ...census } = await queryOne<Omit<Census, "stale"> & { notWhole: number }>(
    tx,
    sql`select count(*)::float8 as edges, count(*) filter (where ${e.isLive})::float8 as live,
        count(*) filter (where ${e.isUnset("t_invalid")})::float8 as "unsetEnds",
        count(*) filter (where ${e.isLive} and ${e.isWhole} is not true)::float8 as "notWhole"
      from ${scope.table.sql} e where ${e.inProject(scope.project)}`,
  );
  const stale = await planErasure(tx, scope, "stale", (e) => e.isStale(scope.policy.staleBefore));
  await planPurge(tx, scope);
  return { ...census, stale, passedOver: notWhole > 0 ? await explainPassedOver(tx, scope) : [] };
}

/** Purges only edges that this service soft-deleted, by its ledger, and that nobody has deleted again since. */
async function planPurge(tx: Tx, scope: Scope): Promise<void> {
  const { table, project, policy } = scope;
  const { purgeBefore, staleBefore } = policy;
  if (purgeBefore === null) return;
  await planErasure(
    tx,
    scope,
    "purge",
    (e) => sql`${e.time("deleted_at")} < ${timestamp(purgeBefore)} and not ${e.isStale(staleBefore)} and exists (
      select from ${changes} c where c.run = any(${runsOn(table.fingerprint, project)}) and c.state = 'applied'
        and c.edge_id = ${e.id} and c.applied_at = ${e.time("deleted_at")})`,
  );
}

async function planErasure(
  tx: Tx,
  { table, project, run }: Scope,
  stage: ChangeStage,
  due: (e: Row) => SQL,
): Promise<number> {
  const e = Row.of(table, "e");
  const last = await lastSeq(tx, changes, run);
  return write(
    tx,
    sql`insert into ${changes} (run, seq, stage, state, edge_id, hash, content, t_valid, t_invalid, created_at)
      select ${run}, ${last} + row_number() over (order by ${e.newestFirst}), ${stage}, 'planned', ${e.id}, ${e.hash},
        ${e.content}, ${e.start}, ${e.end}, ${e.time("created_at")}
      from ${table.sql} e where ${e.inProject(project)} and ${e.raw("id")} is not null and ${due(e)}
        and ${e.id} not in (select survivor_id from ${changes} where run = ${run} and stage = 'end')`,
  );
}
