import type { ChangeFilter, Exclusions, ExclusionsInput } from "@compactor/contract";
import type { PairDecision } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { query, queryOne, type Tx, write } from "../connection.ts";
import type { RunRow } from "../runs.ts";
import { changes, runs } from "../schema.ts";
import { records, textArray } from "../values.ts";
import { restOfChain } from "./chain.ts";
import { isWanted } from "./filter.ts";
import { NODE } from "./pair.ts";

/** A change that an apply has skipped as excluded can still be put back in the plan. */
const isOpenIn = (run: number): SQL =>
  sql`c.run = ${run} and (c.state = 'planned' or c.state = 'skipped' and c.skip_reason = 'excluded')`;

const isChosen = (ids: string[] = [], filter?: ChangeFilter): SQL =>
  sql`(c.edge_id = any(${textArray(ids)}) or ${filter ? isWanted(filter, sql`true`) : sql`false`})`;

/** Removes first, so that a change which both sides match stays out of the plan. */
export async function storeExclusions(tx: Tx, run: number, input: ExclusionsInput): Promise<void> {
  const { add, add_matching, remove, remove_matching } = input;
  if (remove || remove_matching) {
    await tx.execute(sql`update ${changes} c set excluded = false, state = 'planned', skip_reason = null, chosen_at = now()
      where ${isOpenIn(run)} and (excluded or state = 'skipped') and ${isChosen(remove, remove_matching)}`);
  }
  if (add || add_matching) {
    await tx.execute(sql`update ${changes} c set excluded = true, chosen_at = now()
      where ${isOpenIn(run)} and ${isChosen(add, add_matching)}`);
  }
}

export function countExclusions(tx: Tx, run: number): Promise<Pick<Exclusions, "excluded">> {
  return queryOne(
    tx,
    sql`select count(*)::integer as excluded from ${changes} where run = ${run} and excluded and state = 'planned'`,
  );
}

/** How many changes an apply of the plan would try now. */
export async function countToApply(tx: Tx, run: number, leftOut: string[] = []): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    tx,
    sql`select count(*)::integer as count from ${changes}
      where run = ${run} and state = 'planned' and not excluded and edge_id <> all(${textArray(leftOut)})`,
  );
  return count;
}

/**
 * The decisions that would keep the added changes from being planned again, up to `limit`: each edge apart from its
 * survivor, and from every later survivor in its chain. An erasure has no pair to decide.
 */
export function readPairsToSeparate(
  tx: Tx,
  run: number,
  { add, add_matching }: ExclusionsInput,
  limit: number,
): Promise<PairDecision[]> {
  return query(
    tx,
    sql`select json_build_object('id', keep.id, 'hash', keep.hash) as keep, json_build_object('id', c.edge_id, 'hash', c.hash) as drop,
        case c.hash when ${NODE} then 'different' else 'distinct' end as verdict
      from ${changes} c, lateral (
        select c.survivor_id, c.survivor_hash
        union select rest.survivor_id, rest.survivor_hash from ${restOfChain} rest where c.survivor_seq is not null
      ) keep (id, hash)
      where ${isOpenIn(run)} and c.survivor_id is not null and c.stage <> 'purge' and ${isChosen(add, add_matching)}
      limit ${limit}`,
  );
}

/** A decision holds for every copy of its two wordings, so an apply would skip these merges anyway. */
export async function excludeSeparated(tx: Tx, run: number, separated: PairDecision[]): Promise<void> {
  const wordings = separated.map(({ keep, drop }) => ({ keep: keep.hash, drop: drop.hash }));
  await tx.execute(sql`update ${changes} c set excluded = true, chosen_at = now()
    where ${isOpenIn(run)} and not excluded and stage in ('exact', 'semantic') and hash <> survivor_hash
      and (survivor_hash, hash) in (select * from ${records(wordings, 'keep text, "drop" text')})`);
}

/** Excludes the changes of edges that a person last left out of an earlier, still open plan. Returns how many. */
export async function carryExclusionsOver(tx: Tx, { number, project }: RunRow): Promise<number> {
  const earlier = sql`array(select number from ${runs} where project = ${project} and number < ${number} and undoable_until > now())`;
  const chosen = sql`${changes} where run = any(${earlier}) and chosen_at is not null`;
  const [any] = await query(tx, sql`select true from ${chosen} limit 1`);
  if (!any) return 0;
  return write(
    tx,
    sql`update ${changes} c set excluded = true, chosen_at = last.chosen_at
      from (select distinct on (edge_id, hash) edge_id, hash, excluded, chosen_at from ${chosen}
        order by edge_id, hash, chosen_at desc, run desc) last
      where c.run = ${number} and c.state = 'planned' and last.excluded and c.edge_id = last.edge_id and c.hash = last.hash`,
  );
}
