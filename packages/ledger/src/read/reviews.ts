import type { Review, Subject } from "@compactor/contract";
import { sql } from "drizzle-orm";
import { NODE } from "../changes/pair.ts";
import { query, type Tx } from "../connection.ts";
import { isOnTable } from "../fingerprint.ts";
import { decisions, keptPairs, reviews, runs } from "../schema.ts";
import { showsContent } from "./change-json.ts";
import { followIndexes, type Paging, type Slice, sliceOf } from "./slices.ts";

/** It is open while the store still has both edges, live and with these hashes. */
export interface QueuedReview extends Omit<Review, "keep" | "drop"> {
  pair: string;
  keep_hash: string;
  drop_hash: string;
}

/** The pairs that runs on one store left for a person, and that nobody has decided. */
export async function listQueuedReviews(
  tx: Tx,
  fingerprint: string,
  project: string,
  paging: Paging,
  subject?: Subject,
): Promise<Slice<QueuedReview>> {
  const wordings = sql`least(keep_hash, drop_hash) || greatest(keep_hash, drop_hash)`;
  const subjectOf = sql`case r.keep_hash when ${NODE} then 'nodes' else 'edges' end`;
  await followIndexes(tx);
  const rows = await query<QueuedReview>(
    tx,
    sql`select r.pair, ${subjectOf} as subject, k.stage, r.keep_id, r.keep_hash, r.drop_id, r.drop_hash, k.reason, run.id as compaction_id,
        case when ${showsContent(sql`r.run`)} then k.explanation end as explanation, nullif(k.similarity, 'NaN') as similarity
      from ${reviews} r,
        lateral (select id from ${runs} where number = r.run and ${isOnTable(sql`edge_table`, fingerprint)} limit 1) run,
        lateral (select * from ${keptPairs} where run = r.run and seq = r.seq
          and survivor_id = r.keep_id and edge_id = r.drop_id limit 1) k
      where r.project = ${project} and r.pair > ${paging.after ?? ""} and ${subject ? sql`${subjectOf} = ${subject}` : sql`true`}
        and (select true from ${decisions} d where d.project = r.project and d.pair = r.pair
          and (d.keep_id, d.keep_hash, d.drop_hash)
            in ((r.keep_id, r.keep_hash, r.drop_hash), (r.drop_id, r.drop_hash, r.keep_hash))) is null
        and ${wordings} not in (select ${wordings} from ${decisions}
          where project = ${project} and verdict <> 'duplicate' and keep_hash <> drop_hash)
      order by r.pair limit ${paging.limit + 1}`,
  );
  return sliceOf(rows, paging, ({ pair }) => pair);
}
