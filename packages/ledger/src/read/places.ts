// Finds an id among a run's changes without reading them all. The table `change_places` says why this is no index.
import { type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import { changePlaces, changes, runs } from "../schema.ts";

/** A run with fewer changes is quick to read whole. */
const LONG_RUN = 2000;
const BUCKETS = 16_384;

const bucketOf = (id: SQL): SQL => sql`(hashtext(${id} collate "C") & ${sql.raw(String(BUCKETS - 1))})`;

const hasPlaces = (run: SQL): SQL => sql`exists (select from ${changePlaces} p where p.run = ${run})`;

/** Notes the places in the project's long runs that lack them. A run that has ended gains no further change. */
export async function notePlaces(tx: Tx, project: string): Promise<void> {
  const unnoted = await query<{ number: string }>(
    tx,
    sql`select number from ${runs} r where project = ${project} and finished_at is not null and not pruned
      and (select max(seq) from ${changes} where run = r.number) >= ${LONG_RUN} and not ${hasPlaces(sql`r.number`)}
      order by number`,
  );
  for (const { number } of unnoted) {
    await tx.execute(sql`insert into ${changePlaces} (run, bucket, seqs)
      select ${number}::bigint, ${bucketOf(sql`id`)}, array_agg(seq)
      from (select seq, unnest(array[edge_id, survivor_id]) as id from ${changes} where run = ${number}::bigint) ids
      where id is not null group by 2 order by 2 on conflict do nothing`);
  }
}

/** The changes of the run `r.number` that may name the id as their edge or survivor, as a subquery. */
export function changesNear(id: string): SQL {
  return sql`(
    select * from ${changes} where run = r.number and not ${hasPlaces(sql`r.number`)}
    union all
    select one.* from (
      select distinct unnest(seqs) as seq from ${changePlaces} where run = r.number and bucket = ${bucketOf(sql`${id}::text`)}
    ) place, lateral (select * from ${changes} where run = r.number and seq = place.seq limit 1) one)`;
}
