// An import first copies its edges into the temporary table `incoming`, which locks nothing that anyone else needs.

import { pipeline } from "node:stream/promises";
import { query, type Tx, withoutData } from "@compactor/ledger/sql";
import type { IncomingRow, Overridden } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import { batchesOf } from "./batches.ts";

/** The fields for which null is a value. Each has a bit in `given`, which tells a null from an absent field. */
const nullable = ["embedding", "t_valid", "t_invalid", "deleted_at", "merged_into"] as const;
export type NullableField = (typeof nullable)[number];

export const isGiven = (field: NullableField): SQL => sql.raw(`(i.given & ${1 << nullable.indexOf(field)} <> 0)`);

const NULL = "\\N";
const escapes: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

function cell(text: string | null | undefined): string {
  if (text === undefined || text === null) return NULL;
  return /[\\\t\n\r]/.test(text) ? text.replace(/[\\\t\n\r]/g, (character) => escapes[character] as string) : text;
}

const arrayOf = (items: string[]): string => `{${items.map((item) => `"${item.replace(/["\\]/g, "\\$&")}"`).join()}}`;

const copiedColumns = `line, given, id, source, target, relation, fact, t_valid, t_invalid, created_at, deleted_at,
  merged_into, provenance, attributes, embedding`;

function copyLine({ line, edge }: IncomingRow): string {
  const given = nullable.reduce((bits, field, place) => (edge[field] === undefined ? bits : bits | (1 << place)), 0);
  const { provenance, attributes, embedding } = edge;
  return (
    `${line}\t${given}\t${cell(edge.id)}\t${cell(edge.source)}\t${cell(edge.target)}\t${cell(edge.relation)}\t` +
    `${cell(edge.fact)}\t${edge.t_valid ?? NULL}\t${edge.t_invalid ?? NULL}\t${edge.created_at ?? NULL}\t` +
    `${edge.deleted_at ?? NULL}\t${cell(edge.merged_into)}\t${cell(provenance && arrayOf(provenance))}\t` +
    `${cell(attributes && JSON.stringify(attributes))}\t${embedding ? `{${embedding.join()}}` : NULL}\n`
  );
}

export interface Received {
  rows: number;
  withId: number;
  /** False while the ids ascend, as those of an export do. That spares searching for repeats. */
  mayRepeat: boolean;
}

/**
 * Copies the rows into `incoming`, where `number` keeps their order and gives an id to a row that has none. An error of
 * `batches` is thrown unchanged.
 */
export async function copyIncoming(tx: Tx, batches: AsyncIterable<IncomingRow[]>): Promise<Received> {
  await tx.execute(sql`create temporary table incoming (
      number bigint default nextval('compactor.edge_numbers'), line bigint, given smallint,
      t_valid timestamptz, t_invalid timestamptz, created_at timestamptz, deleted_at timestamptz,
      id text collate "C", source text, target text, relation text, fact text, merged_into text collate "C",
      provenance text[], attributes jsonb, embedding real[]
    ) on commit drop`);
  const received = { rows: 0, withId: 0, mayRepeat: false };
  let lastId = "";
  const sourceErrors: unknown[] = [];
  async function* lines(): AsyncGenerator<string> {
    try {
      for await (const batch of batches) {
        received.rows += batch.length;
        for (const { edge } of batch) {
          if (edge.id === undefined) continue;
          received.withId++;
          received.mayRepeat ||= edge.id <= lastId;
          lastId = edge.id;
        }
        if (batch.length > 0) yield batch.map(copyLine).join("");
      }
    } catch (error) {
      // Failing the COPY would send the error's text, which may quote a fact, to the server's log.
      sourceErrors.push(error);
    }
  }
  try {
    await pipeline(lines(), await tx.$client.unsafe(`copy incoming (${copiedColumns}) from stdin`).writable());
  } catch (error) {
    throw sourceErrors[0] ?? withoutData(error, true);
  }
  if (sourceErrors.length > 0) throw sourceErrors[0];
  return received;
}

/** The rows of each id that stands on different nodes, words or attributes, by id. */
export async function* readUnlikeRepeats(tx: Tx): AsyncGenerator<IncomingRow[]> {
  const repeats = sql`with repeated as materialized (
      select * from incoming where id in (select id from incoming where id is not null group by id having count(*) > 1)
    ), unlike as materialized (
      select id from repeated group by id having count(distinct (source, target, relation, fact, attributes)) > 1
    ) select line::float8, jsonb_build_object('id', id, 'source', source, 'target', target, 'relation', coalesce(relation, ''),
      'fact', coalesce(fact, ''), 'attributes', coalesce(attributes, '{}')) as edge
    from repeated join unlike using (id) order by id, number`;
  yield* batchesOf<IncomingRow>(tx, repeats);
}

/** Of rows with one id, the last wins. */
export async function dropOverriddenRows(tx: Tx): Promise<Overridden> {
  const rows = await query<{ line: number; count: number }>(
    tx,
    sql`with repeated as materialized (
        select id, max(number) as last from incoming where id is not null group by id having count(*) > 1
      ), dropped as (
        delete from incoming i using repeated r where i.id = r.id and i.number < r.last returning i.line
      ) select line::float8, (count(*) over ())::float8 as count from dropped order by line limit 5`,
  );
  return { count: rows[0]?.count ?? 0, lines: rows.map(({ line }) => line) };
}
