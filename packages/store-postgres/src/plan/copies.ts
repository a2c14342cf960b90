import { changes, integerArray, lastSeq, list, records, type Tx, write } from "@compactor/ledger/sql";
import type { Dates } from "@compactor/rules";
import type { PlaceCopy } from "@compactor/store";
import { sql } from "drizzle-orm";
import { requireUniqueIds } from "../edges/repeated-ids.ts";
import type { Scope } from "../scope.ts";
import { hashOfContent, Row } from "../table/row.ts";
import { readContestedCopies } from "./contested.ts";

/** One statement plans every copy into the newest, and the rules then go over those for which that may be wrong. */
export async function planCopies(tx: Tx, scope: Scope, place: PlaceCopy): Promise<number> {
  await requireUniqueIds(tx, scope);
  const last = await lastSeq(tx, changes, scope.run);
  const planned = await planCopiesIntoNewest(tx, scope, last);
  if (planned === 0) return 0;
  const corrections: Correction[] = [];
  const kept: number[] = [];
  await readContestedCopies(tx, scope, last, ({ seq, copy, newest }, timeline) => {
    const merge = place(newest, copy, timeline);
    if (!merge) kept.push(seq);
    else if (merge.into.id !== newest.id || merge.interrupted) {
      const { id, t_valid, t_invalid, created_at } = merge.into;
      corrections.push({ seq, id, t_valid, t_invalid, created_at, interrupted: merge.interrupted });
    }
  });
  await correctPlan(tx, scope.run, corrections);
  if (kept.length > 0) {
    await tx.delete(changes).where(sql`run = ${scope.run} and seq in (select unnest(${integerArray(kept)}))`);
  }
  return planned - kept.length;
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

/** The edge that a planned change merges into after all. */
type Correction = Dates & { seq: number; id: string; interrupted: boolean };

const CORRECTIONS_AT_ONCE = 50_000;

async function correctPlan(tx: Tx, run: number, corrections: Correction[]): Promise<void> {
  const columns =
    "seq integer, id text, t_valid timestamptz, t_invalid timestamptz, created_at timestamptz, interrupted boolean";
  for (let start = 0; start < corrections.length; start += CORRECTIONS_AT_ONCE) {
    const some = corrections.slice(start, start + CORRECTIONS_AT_ONCE);
    await tx.execute(sql`update ${changes} c
      set survivor_id = v.id, survivor_t_valid = v.t_valid, survivor_t_invalid = v.t_invalid,
        survivor_created_at = v.created_at, interrupted = v.interrupted
      from ${records(some, columns)}
      where c.run = ${run} and c.seq = v.seq and c.seq between ${some[0]?.seq} and ${some.at(-1)?.seq}`);
  }
}
