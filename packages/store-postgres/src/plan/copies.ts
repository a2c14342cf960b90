import {
  changes,
  integerArray,
  lastSeq,
  list,
  query,
  records,
  type Tx,
  timestamp,
  toInstant,
  write,
} from "@compactor/ledger/sql";
import type { Copy } from "@compactor/rules";
import type { PlaceCopy } from "@compactor/store";
import { sql } from "drizzle-orm";
import { requireUniqueIds } from "../edges/repeated-ids.ts";
import type { Scope } from "../scope.ts";
import { hashOfContent, Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";

/** One statement plans every copy into the newest, and the rules then go over those for which that may be wrong. */
export async function planCopies(tx: Tx, scope: Scope, place: PlaceCopy): Promise<number> {
  await requireUniqueIds(tx, scope);
  const last = await lastSeq(tx, changes, scope.run);
  let planned = await planCopiesIntoNewest(tx, scope, last);
  for await (const contested of readContestedCopies(tx, scope, last)) {
    const moved: (Copy & { seq: number })[] = [];
    const kept: number[] = [];
    for (const { seq, copy, newest } of contested) {
      const into = place(newest, copy);
      if (!into) kept.push(seq);
      else if (into.id !== newest.id) moved.push({ ...into, seq });
    }
    await redirectCopies(tx, scope.run, moved);
    if (kept.length > 0) await tx.delete(changes).where(sql`run = ${scope.run} and seq = any(${integerArray(kept)})`);
    planned -= kept.length;
  }
  return planned;
}

/** Groups go in the order of their survivors' ids, so that a batch finds its survivors on few pages. */
async function planCopiesIntoNewest(tx: Tx, { table, project, run, policy }: Scope, last: number): Promise<number> {
  const e = Row.of(table, "e");
  const [source, relation, target, fact] = e.contentFields;
  // Sorting by a number first spares most comparisons of text; the fields themselves still decide.
  const bucket = sql`hashtextextended(${fact}, hashtextextended(${source}, hashtextextended(${target}, 0)))`;
  return write(
    tx,
    sql`insert into ${changes} (run, seq, stage, state, edge_id, hash, content, t_valid, t_invalid, created_at,
        survivor_id, survivor_hash, survivor_t_valid, survivor_t_invalid, survivor_created_at)
      select ${run}, ${last} + row_number() over (order by survivor_id, place), 'exact', 'planned', id, hash, content, t_valid,
        t_invalid, created_at, survivor_id, hash, survivor_t_valid, survivor_t_invalid, survivor_created_at
      from (
        select *, array[source, relation, target, fact] as content,
          ${hashOfContent(sql`array[source, relation, target, fact]`)} as hash
        from (
          select ${e.id} as id, ${source} as source, ${relation} as relation, ${target} as target, ${fact} as fact,
            ${e.start} as t_valid, ${e.end} as t_invalid, ${e.time("created_at")} as created_at,
            row_number() over copies as place,
            first_value(${e.id}) over copies as survivor_id,
            first_value(${e.start}) over copies as survivor_t_valid,
            first_value(${e.end}) over copies as survivor_t_invalid,
            first_value(${e.time("created_at")}) over copies as survivor_created_at
          from ${table.sql} e
          where ${e.inProject(project)} and ${e.isLive} and ${e.isWhole} and not ${e.isStale(policy.staleBefore)}
            and ${last === 0 ? sql`true` : sql`${e.id} not in (select edge_id from ${changes} where run = ${run})`}
          window copies as (
            partition by ${list([bucket, ...e.contentFields, e.match])} order by ${e.newestFirst} rows unbounded preceding)
        ) ranked where place > 1 offset 0
      ) copies`,
  );
}

const COPIES_AT_ONCE = 20_000;

type ContestedRow = typeof changes.$inferSelect & { traits: string; survivor_traits: string };

/**
 * The copies planned after `last` that the newest might not be allowed to take, or whose other fields differ from its own in any
 * way, in plan order. All others pass the rules for certain.
 */
async function* readContestedCopies(
  tx: Tx,
  { table, project, run, policy }: Scope,
  last: number,
): AsyncGenerator<{ seq: number; copy: Copy; newest: Copy }[]> {
  const d = Row.of(table, "d");
  const s = Row.of(table, "s");
  const readTraits = traitsReader(table);
  const endsAllow = policy.keepHistory
    ? sql`c.survivor_t_invalid is not distinct from c.t_invalid`
    : sql`coalesce(c.survivor_t_invalid, 'infinity') >= coalesce(c.t_invalid, 'infinity')`;
  const hasOnlyAttributes = table.isBuiltIn && table.others.length + table.matchAlso.length === 0;
  const fieldsDiffer = hasOnlyAttributes ? sql`d.attributes <> s.attributes` : sql`${d.traits} <> ${s.traits}`;
  await tx.execute(sql`declare contested no scroll cursor for
    select c.seq, c.hash, c.edge_id, c.t_valid, c.t_invalid, c.created_at, ${d.traits} as traits, c.survivor_id,
      c.survivor_t_valid, c.survivor_t_invalid, c.survivor_created_at, ${s.traits} as survivor_traits
    from ${changes} c join ${table.sql} d on ${d.id} = c.edge_id join ${table.sql} s on ${s.id} = c.survivor_id
    where c.run = ${run} and c.seq > ${last} and ${d.inProject(project)} and ${s.inProject(project)} and (
      not ${endsAllow} or c.survivor_t_valid > ${timestamp(policy.asOf)} or ${fieldsDiffer}
      or c.hash in (select keep_hash from compactor.decisions where project = ${project}))
    order by c.seq`);
  const copyIn = (row: ContestedRow, side: "" | "survivor_"): Copy => ({
    id: side ? String(row.survivor_id) : row.edge_id,
    hash: row.hash,
    t_valid: toInstant(row[`${side}t_valid`]),
    t_invalid: toInstant(row[`${side}t_invalid`]),
    created_at: toInstant(row[`${side}created_at`]),
    traits: readTraits(row[`${side}traits`]),
  });
  for (let count = COPIES_AT_ONCE; count === COPIES_AT_ONCE; ) {
    const rows = await query<ContestedRow>(tx, sql.raw(`fetch ${COPIES_AT_ONCE} from contested`));
    count = rows.length;
    yield rows.map((row) => ({ seq: row.seq, copy: copyIn(row, ""), newest: copyIn(row, "survivor_") }));
  }
}

async function redirectCopies(tx: Tx, run: number, moves: (Copy & { seq: number })[]): Promise<void> {
  if (moves.length === 0) return;
  await tx.execute(sql`update ${changes} c
    set survivor_id = v.id, survivor_t_valid = v.t_valid, survivor_t_invalid = v.t_invalid, survivor_created_at = v.created_at
    from ${records(moves, "seq integer, id text, t_valid timestamptz, t_invalid timestamptz, created_at timestamptz")}
    where c.run = ${run} and c.seq = v.seq and c.seq = any(${integerArray(moves.map(({ seq }) => seq))})`);
}
