// A member is one project of one sweep. A lane, which is one of the sweep's activities, claims members one at a time.
import type { Notice, Outcome } from "@compactor/contract";
import { and, asc, eq, inArray, type SQL, sql } from "drizzle-orm";
import { query, queryOne, type Tx } from "../connection.ts";
import type { StoredRun } from "../runs.ts";
import { audits, changes, runs, sweepMembers, sweeps } from "../schema.ts";
import { records, textArray } from "../values.ts";
import type { SweepRow } from "./sweeps.ts";

export type Member = typeof sweepMembers.$inferSelect;
type MemberKey = Pick<Member, "sweep_id" | "project">;

const isMember = ({ sweep_id, project }: MemberKey): SQL | undefined =>
  and(eq(sweepMembers.sweep_id, sweep_id), eq(sweepMembers.project, project));

export async function insertMembers(
  tx: Tx,
  sweepId: string,
  members: Pick<Member, "project" | "place" | "is_large">[],
): Promise<void> {
  await tx.execute(sql`insert into ${sweepMembers} (sweep_id, project, place, is_large)
    select ${sweepId}, v.* from ${records(members, "project text, place integer, is_large boolean")}
    on conflict do nothing`);
}

/**
 * The members of an apply or undo are those of its parent that have something to apply or undo. An apply takes the
 * plan of edges first, as moving an edge to another node would outdate it. An undo takes the newest run first.
 */
export async function insertFollowUpMembers(tx: Tx, { id, kind, parent_id, definition }: SweepRow): Promise<void> {
  const isDue = kind === "apply" ? sql`state = 'planned'` : sql`state = 'applied' and applied_at is not null`;
  const isChosen = definition.projects === "all" ? sql`true` : sql`m.project = any(${textArray(definition.projects)})`;
  await tx.execute(sql`insert into ${sweepMembers} (sweep_id, project, place, is_large, parent_runs)
    select ${id}, project, place, is_large, due.runs from ${sweepMembers} m, lateral (
      select array_agg(r.id order by r.number desc) as runs from ${runs} r
      where r.sweep_id = m.sweep_id and r.project = m.project
        and (select true from ${changes} where run = r.number and ${isDue} limit 1)) due
    where m.sweep_id = ${parent_id} and ${isChosen} and due.runs is not null
    on conflict do nothing`);
}

/** Puts first the projects that the schedule's last firing left work in, in the order that they had there. */
export async function putUnfinishedFirst(tx: Tx, { id, number, schedule }: SweepRow): Promise<void> {
  await tx.execute(sql`update ${sweepMembers} m set place = earlier.place
    from (select project, row_number() over (order by place) - count(*) over () - 1 as place from ${sweepMembers}
      where outcome in ('cut_short', 'canceled') and sweep_id = (
        select id from ${sweeps} where schedule = ${schedule} and number < ${number} order by number desc limit 1)) earlier
    where m.sweep_id = ${id} and m.project = earlier.project`);
}

export async function findNonMembers(tx: Tx, sweepId: string, projects: string[]): Promise<string[]> {
  const rows = await query<{ name: string }>(
    tx,
    sql`select name from unnest(${textArray(projects)}) as wanted (name)
      where not exists (select from ${sweepMembers} where project = name and sweep_id = ${sweepId})`,
  );
  return rows.map(({ name }) => name);
}

/**
 * Gives the lane the member that it was working on, or one that has lost its lane; else the next that waits, unless
 * the sweep has been stopped.
 */
export async function claimMember(tx: Tx, sweepId: string, lane: string, large: boolean): Promise<Member | undefined> {
  const ofSize = sql`select project from ${sweepMembers} where sweep_id = ${sweepId} and is_large = ${large}`;
  // SKIP LOCKED: lanes claim side by side, and none should wait for another.
  const next = sql`coalesce(
    (${ofSize} and outcome = 'running' and (lane = ${lane} or lane is null) order by lane limit 1 for update skip locked),
    (${ofSize} and outcome = 'waiting' and (select ending is null from ${sweeps} where id = ${sweepId})
      order by place limit 1 for update skip locked))`;
  const [member] = await tx
    .update(sweepMembers)
    .set({ outcome: "running", lane, claims: sql`claims + 1` })
    .where(and(eq(sweepMembers.sweep_id, sweepId), eq(sweepMembers.project, next)))
    .returning();
  return member;
}

/** Keeps the member from being settled until this transaction ends. False if it already is. */
export async function holdIfRunning(tx: Tx, member: MemberKey): Promise<boolean> {
  const held = await tx
    .select({ outcome: sweepMembers.outcome })
    .from(sweepMembers)
    .where(isMember(member))
    .for("update");
  return held[0]?.outcome === "running";
}

export interface Settlement {
  outcome: Outcome;
  removed: number;
  /** Why a run could not start, if so. */
  refusal?: Notice;
}

export async function settleMember(tx: Tx, member: MemberKey, settlement: Settlement): Promise<void> {
  await tx
    .update(sweepMembers)
    .set({ ...settlement, lane: null })
    .where(and(isMember(member), eq(sweepMembers.outcome, "running")));
}

/** For when no lane is at work: any lane may take over what is under way. Returns how many members need a lane. */
export async function releaseMembers(tx: Tx, sweep: SweepRow): Promise<{ small: number; large: number }> {
  const ofSweep = eq(sweepMembers.sweep_id, sweep.id);
  await tx
    .update(sweepMembers)
    .set({ lane: null })
    .where(and(ofSweep, eq(sweepMembers.outcome, "running")));
  const open = inArray(sweepMembers.outcome, sweep.ending ? ["running"] : ["running", "waiting"]);
  return queryOne(
    tx,
    sql`select count(*) filter (where not is_large)::integer as small, count(*) filter (where is_large)::integer as large
      from ${sweepMembers} where ${and(ofSweep, open)}`,
  );
}

/** Cancels the members that wait, and returns those that are under way. */
export async function cancelWaitingMembers(tx: Tx, sweepId: string): Promise<Member[]> {
  const having = (outcome: Outcome): SQL | undefined =>
    and(eq(sweepMembers.sweep_id, sweepId), eq(sweepMembers.outcome, outcome));
  await tx.update(sweepMembers).set({ outcome: "canceled" }).where(having("waiting"));
  return tx.select().from(sweepMembers).where(having("running"));
}

/** The runs of these members, oldest first. */
export async function readMemberRuns(tx: Tx, sweepId: string, projects: string[]): Promise<StoredRun[]> {
  const rows = await tx
    .select()
    .from(runs)
    .leftJoin(audits, eq(audits.run_id, runs.id))
    .where(and(eq(runs.sweep_id, sweepId), sql`${runs.project} = any(${textArray(projects)})`))
    .orderBy(asc(runs.number));
  return rows.map((row) => ({ ...row.runs, audit: row.audits }));
}

export function countRunsFailedWith(tx: Tx, sweepId: string, code: string): Promise<number> {
  return tx.$count(runs, and(eq(runs.sweep_id, sweepId), sql`error ->> 'code' = ${code}`));
}
