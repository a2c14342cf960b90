import { pipeline } from "node:stream/promises";
import type { Sql } from "postgres";
import { settle } from "./stack.ts";
import { syntheticVectors } from "./vectors.ts";

export interface EdgeRecipe {
  count: number;
  /** How many different facts there are among them. The copies lie scattered, as do the rows that they repeat. */
  facts: number;
  /** Whether each has an episode of its own, which its survivor must inherit. */
  sourced?: boolean;
  /** Whether each has one of 5,000 owners, the same as its copies. */
  owned?: boolean;
  /** Whether each has a start of its own. Copies of a state then merge, and those of an event stay. */
  dated?: "states" | "events";
}

export async function loadEdges(
  sql: Sql,
  project: string,
  { count, facts, sourced = false, owned = false, dated }: EdgeRecipe,
): Promise<void> {
  const verb = dated === "states" ? " works with thing " : " has had to do with thing ";
  await sql`insert into compactor.edges (project, id, source, relation, target, fact, t_valid, created_at, provenance, attributes)
    select ${project}, 'edge-' || lpad(n::text, 9, '0'), 'person-' || k % 50000, 'RELATION_' || k % 40, 'thing-' || k,
      ${dated === "states" ? sql`'person-'` : sql`'Person '`} || k % 50000 || ${verb} || k || ' for some time.',
      case when ${dated !== undefined} then '2020-01-01'::timestamptz + n * interval '1 minute' end,
      '2025-01-01'::timestamptz + n * interval '1 second', case when ${sourced} then array['episode-' || n] else '{}' end,
      case when ${owned} then jsonb_build_object('user_id', 'user-' || k % 5000) else '{}' end
    from generate_series(0, ${count - 1}::bigint) n, lateral (select n * 2654435761 % ${count} % ${facts} as k) fact`;
  await settle(sql);
}

const REAL = 700;

/** Digits in a fact would set its pairs aside. */
const word = (n: number): string => String(n).replace(/\d/g, (digit) => "abcdefghij"[Number(digit)]);

function* binaryRows(project: string, count: number, dimensions: number): Generator<Buffer> {
  yield Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
  let n = 0;
  for (const vector of syntheticVectors({ count, dimensions })) {
    const texts = [project, `edge-${n}`, `person ${word(n % 50_000)}`, `thing ${word(n)}`, `Fact ${word(n++)}.`];
    const row = Buffer.alloc(26 + 8 * dimensions + texts.reduce((sum, text) => sum + 4 + text.length, 0));
    let at = row.writeInt16BE(texts.length + 1);
    for (const text of texts) at = row.writeInt32BE(text.length, at) + row.write(text, at + 4);
    for (const number of [20 + 8 * dimensions, 1, 0, REAL, dimensions, 1]) at = row.writeInt32BE(number, at);
    for (const value of vector) at = row.writeFloatBE(value, row.writeInt32BE(4, at));
    yield row;
  }
  yield Buffer.from([0xff, 0xff]);
}

export async function loadVectors(sql: Sql, project: string, count: number, dimensions: number): Promise<void> {
  const copy = sql`copy compactor.edges (project, id, source, target, fact, embedding) from stdin (format binary)`;
  await pipeline(binaryRows(project, count, dimensions), await copy.writable());
  await settle(sql);
}
