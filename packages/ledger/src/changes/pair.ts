import type { ChangeStage, Decider, EdgeSummary, KeptReason } from "@compactor/contract";
import type { Pair } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { queryOne, type Tx } from "../connection.ts";
import type { RunRow } from "../runs.ts";
import { type changes, keptPairs, reviews } from "../schema.ts";
import { digest, records } from "../values.ts";
import { BATCH_BYTES } from "./outcomes.ts";

type PairTable = typeof changes | typeof keptPairs;

const pairTypes = {
  seq: "integer",
  stage: "text",
  edge_id: "text",
  hash: "text",
  content: "text[]",
  t_valid: "timestamptz",
  t_invalid: "timestamptz",
  created_at: "timestamptz",
  survivor_id: "text",
  survivor_hash: "text",
  survivor_content: "text[]",
  survivor_t_valid: "timestamptz",
  survivor_t_invalid: "timestamptz",
  survivor_created_at: "timestamptz",
  similarity: "real",
  explanation: "text",
};

export const pairColumns: SQL = sql.raw(Object.keys(pairTypes).join(", "));
const pairDefinitions = Object.entries(pairTypes)
  .map(([name, type]) => `${name} ${type}`)
  .join(", ");
const PAIRS_PER_INSERT = 1000;

/** A column that is left out is null. Only a change has `decided_by` and `interrupted`, and only a kept pair a `reason`. */
export type PairRow = Partial<Record<keyof typeof pairTypes, unknown>> & {
  decided_by?: Decider;
  interrupted?: boolean;
  reason?: KeptReason;
};

const contentOf = ({ source, relation, target, fact }: EdgeSummary): string[] => [source, relation, target, fact];

export const rowOfEdges = ({ keep, drop, similarity, explanation, decided_by, interrupted }: Pair): PairRow => ({
  edge_id: drop.id,
  hash: drop.hash,
  content: contentOf(drop),
  t_valid: drop.t_valid,
  t_invalid: drop.t_invalid,
  created_at: drop.created_at,
  survivor_id: keep.id,
  survivor_hash: keep.hash,
  survivor_content: keep.hash === drop.hash ? null : contentOf(keep),
  survivor_t_valid: keep.t_valid,
  survivor_t_invalid: keep.t_invalid,
  survivor_created_at: keep.created_at,
  similarity,
  explanation,
  decided_by,
  interrupted,
});

export async function lastSeq(tx: Tx, table: PairTable, run: number): Promise<number> {
  const row = await queryOne<{ seq: number }>(
    tx,
    sql`select coalesce(max(seq), 0) as seq from ${table} where run = ${run}`,
  );
  return row.seq;
}

/** Makes each row only when its batch is due, as a pair's words may be waiting in a file. */
function* inBatches<Item>(pairs: Item[], rowOf: (pair: Item) => PairRow): Generator<PairRow[]> {
  let rows: PairRow[] = [];
  let characters = 0;
  for (const pair of pairs) {
    const row = rowOf(pair);
    for (const text of [row.content, row.survivor_content].flat()) characters += String(text).length;
    if (rows.push(row) < PAIRS_PER_INSERT && characters < BATCH_BYTES) continue;
    yield rows;
    rows = [];
    characters = 0;
  }
  if (rows.length > 0) yield rows;
}

/** Appends pairs to the run's planned changes, or to its kept pairs. */
export async function insertPairs<Item>(
  tx: Tx,
  table: PairTable,
  run: number,
  stage: ChangeStage,
  pairs: Item[],
  rowOf: (pair: Item) => PairRow,
): Promise<void> {
  if (pairs.length === 0) return;
  const [names, values] =
    table === keptPairs
      ? [sql`reason`, sql`reason`]
      : [sql`state, decided_by, interrupted`, sql`'planned', decided_by, interrupted`];
  let seq = await lastSeq(tx, table, run);
  for (const batch of inBatches(pairs, rowOf)) {
    const rows = batch.map((row) => ({ ...row, seq: ++seq, stage }));
    await tx.execute(sql`insert into ${table} (run, ${names}, ${pairColumns})
      select ${run}, ${values}, ${pairColumns} from ${records(rows, `reason text, decided_by text, interrupted boolean, ${pairDefinitions}`)}`);
  }
}

/**
 * Takes the place of the hash in every row that is about nodes. There, `content` is a node's name and then its facts.
 */
export const NODE = "node";

/**
 * The key of a pair of edges or of nodes. That of nodes has a prefix, since two nodes may have the ids of two edges.
 */
export const keyOfPair = (one: SQL, other: SQL, hash: SQL): SQL =>
  sql`(case ${hash} when ${NODE} then ${`${NODE} `} else '' end || ${pairKey(one, other)})`;

/** The key of a pair in `reviews` and `decisions`. */
function pairKey(one: SQL, other: SQL): SQL {
  const a = sql`(${one})::text collate "C"`;
  const b = sql`(${other})::text collate "C"`;
  return digest(sql`array[least(${a}, ${b}), greatest(${a}, ${b})]::text`);
}

/** Lists pairs that did not merge, and queues for a person those that only a person can settle. */
export async function recordKeptPairs(
  tx: Tx,
  run: RunRow,
  stage: ChangeStage,
  pairs: (Pair & { reason: KeptReason })[],
): Promise<void> {
  if (pairs.length === 0) return;
  await insertPairs(tx, keptPairs, run.number, stage, pairs, (pair) => ({ ...rowOfEdges(pair), reason: pair.reason }));
  await queueReviews(tx, run, stage);
}

export async function queueReviews(tx: Tx, { number: run, project }: RunRow, stage: ChangeStage): Promise<void> {
  const key = keyOfPair(sql`survivor_id`, sql`edge_id`, sql`hash`);
  // The stage `end` may have queued the same pair, with more to say: Claude's second opinion, and what the dates show.
  const isQueuedAsEnd = sql`reviews.run = ${run} and ${stage}::text <> 'end'
    and exists (select from ${keptPairs} k where k.run = ${run} and k.seq = reviews.seq and k.stage = 'end')`;
  await tx.execute(sql`insert into ${reviews} (project, pair, keep_id, keep_hash, drop_id, drop_hash, run, seq)
    select ${project}, ${key}, survivor_id, survivor_hash, edge_id, hash, run, seq
    from ${keptPairs} where run = ${run} and stage = ${stage} and edge_id <> survivor_id
      and (reason in ('conflict', 'unsure', 'ambiguous') or stage = 'exact' and reason = 'would_shorten')
    on conflict (project, pair) do update set keep_id = excluded.keep_id, keep_hash = excluded.keep_hash,
      drop_id = excluded.drop_id, drop_hash = excluded.drop_hash, run = excluded.run, seq = excluded.seq
      where not (${isQueuedAsEnd})`);
  // Another model, or other dates, may have settled what an earlier run left open.
  await tx.execute(sql`delete from ${reviews} where project = ${project} and pair in (
    select ${key} from ${keptPairs} where run = ${run} and reason in ('distinct', 'reverse'))`);
}
