// What this store keeps in the ledger, and reads from it.
import type { Instant } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import {
  cacheKey,
  changes,
  embeddings,
  isAmong,
  lastSeq,
  markUsed,
  ping,
  query,
  records,
  runsOn,
  type Tx,
  textArray,
  toInstant,
} from "@compactor/ledger/sql";
import type { Edge } from "@compactor/rules";
import { sql } from "drizzle-orm";
import type { Image } from "./batches/draft.ts";
import { pack, unpack } from "./values.ts";

const PING_MS = 2000;

/** PostgreSQL ends a transaction that idles, as this one would while the graph is read. */
export async function keepingAlive<Result>(tx: Tx, work: () => Promise<Result>): Promise<Result> {
  const timer = setInterval(() => ping(tx).catch(() => {}), PING_MS);
  return work().finally(() => clearInterval(timer));
}

export interface Position {
  run: number;
  seq: number;
}

export const keyOf = ({ run, seq }: Position): string => `${run} ${seq}`;

export interface PackedImage extends Position {
  image: { graph: string } | null;
}

export const packImage = ({ run, seq }: Position, image: Image): PackedImage => ({
  run,
  seq,
  image: { graph: pack(image) },
});

export async function storeImages(tx: Tx, images: PackedImage[]): Promise<void> {
  if (images.length === 0) return;
  await tx.execute(sql`update ${changes} c set image = v.image from ${records(images, "run bigint, seq integer, image jsonb")}
    where ${isAmong(images)} and c.run = v.run and c.seq = v.seq`);
}

/** Returns each change's image under its `keyOf`. */
export async function readImages(tx: Tx, positions: Position[]): Promise<Map<string, Image>> {
  if (positions.length === 0) return new Map();
  const wanted = positions.map(({ run, seq }) => ({ run, seq }));
  const rows = await query<Position & { image: string }>(
    tx,
    sql`select c.run::float8, c.seq, c.image ->> 'graph' as image
      from ${changes} c join ${records(wanted, "run bigint, seq integer")} on c.run = v.run and c.seq = v.seq
      where ${isAmong(wanted)} and c.image is not null`,
  );
  return new Map(rows.map((row) => [keyOf(row), unpack<Image>(row.image)]));
}

/** A change of a node run that stands, while the ledger holds its image. */
export interface NodeChange extends Position {
  keep: string;
  drop: string;
  image: string;
}

/** Returns the changes of one stage that have one of the ids in a column, in the order in which they were applied. */
export async function readNodeChanges(
  tx: Tx,
  { edge_table, project }: Run,
  stage: "node" | "purge",
  column: "edge_id" | "survivor_id",
  ids: string[],
): Promise<NodeChange[]> {
  if (ids.length === 0) return [];
  return query(
    tx,
    sql`select run::float8, seq, survivor_id as keep, edge_id as drop, move ->> 'image' as image from ${changes}
      where run = any(${runsOn(edge_table, project, 0, "nodes")}) and stage = ${stage} and state = 'applied'
        and move is not null and ${sql.identifier(column)} = any(${textArray(ids)}) order by run, seq`,
  );
}

/** The new image of a merge of entities that stays while another into the same survivor is undone. */
export type RestatedMerge = Position & { image: string };

export async function restateNodeMerges(tx: Tx, merges: RestatedMerge[]): Promise<void> {
  if (merges.length === 0) return;
  await tx.execute(sql`update ${changes} c set move = c.move || jsonb_build_object('image', v.image)
    from ${records(merges, "run bigint, seq integer, image text")}
    where ${isAmong(merges)} and c.run = v.run and c.seq = v.seq`);
}

/** The last merge that took this edge out of the graph, while the ledger holds its image. */
export async function findMerge(
  tx: Tx,
  fingerprint: string,
  project: string,
  id: string,
): Promise<{ image: Image; into: string; at: Instant } | undefined> {
  const [row] = await query<{ image: string; into: string; at: string }>(
    tx,
    sql`select image ->> 'graph' as image, survivor_id as into, applied_at as at from ${changes}
      where run = any(${runsOn(fingerprint, project)}) and edge_id = ${id} and state = 'applied'
        and image is not null and survivor_id is not null
      order by applied_at desc limit 1`,
  );
  return row && { image: unpack(row.image), into: row.into, at: toInstant(row.at) };
}

/** Returns the run's changes, in the order of its plan. */
export function readPlan(tx: Tx, run: number): Promise<{ stage: string; id: string; survivor: string | null }[]> {
  return query(
    tx,
    sql`select stage, edge_id as id, survivor_id as survivor from ${changes} where run = ${run} order by seq`,
  );
}

export async function planStale(tx: Tx, run: number, edges: Edge[]): Promise<void> {
  let seq = await lastSeq(tx, changes, run);
  const columns = "seq integer, id text, hash text, content text[], times timestamptz[]";
  const rows = edges.map(({ id, hash, source, relation, target, fact, t_valid, t_invalid, created_at }) => ({
    ...{ seq: ++seq, id, hash },
    content: [source, relation, target, fact],
    times: [t_valid, t_invalid, created_at],
  }));
  await tx.execute(sql`insert into ${changes} (run, seq, stage, state, edge_id, hash, content, t_valid, t_invalid, created_at)
    select ${run}, seq, 'stale', 'planned', id, hash, content, times[1], times[2], times[3] from ${records(rows, columns)}`);
}

/** Returns the cached vector of each text that has one. */
export async function readCachedVectors(tx: Tx, model: string, texts: string[]): Promise<Map<string, number[]>> {
  const rows = await query<{ text: string; vector: number[] | null }>(
    tx,
    sql`select text, (select to_json(vector) from ${embeddings} where key = ${cacheKey(model, sql`text`)}) as vector
      from unnest(${textArray([...new Set(texts)])}) as text`,
  );
  return new Map(rows.flatMap(({ text, vector }) => (vector ? [[text, vector]] : [])));
}

export async function markVectorsUsed(tx: Tx, model: string, texts: string[]): Promise<void> {
  await markUsed(tx, embeddings, sql`select ${cacheKey(model, sql`text`)} from unnest(${textArray(texts)}) as text`);
}
