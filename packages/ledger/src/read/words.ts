import { type SQL, sql } from "drizzle-orm";
import type { Work } from "../connection.ts";
import type { Database } from "../database.ts";

/** Which items of a list are wanted, and until when. */
export interface Search {
  /** Each must occur, in any case. One with a space is a phrase. */
  words: string[];
  signal: AbortSignal;
}

/** A search may read a whole project, so it stays off the pool, and takes one of the server's cores. */
export function searchTransaction<Result>(database: Database, { signal }: Search, work: Work<Result>): Promise<Result> {
  const onOneCore = sql`set local max_parallel_workers_per_gather = 0`;
  return database.longTransaction((tx) => tx.execute(onOneCore).then(() => work(tx)), { signal });
}

/** Whether the texts together hold every word. The database's locale has no say: under some, only ASCII has a case. */
export function holdsWords(texts: SQL[], words: string[]): SQL {
  const text = sql`(concat_ws(' ', ${sql.join(texts, sql`, `)}) collate "C")`;
  const each = words.map((word) =>
    /^\p{ASCII}*$/u.test(word)
      ? sql`${text} ilike ${`%${word.replace(/[\\%_]/g, "\\$&")}%`}`
      : sql`${text} ~ ${[...word].map(inAnyCase).join("")}`,
  );
  return sql`(${sql.join([...each, sql`true`], sql` and `)})`;
}

function inAnyCase(character: string): string {
  if (/[^a-zA-Z0-9\P{ASCII}]/u.test(character)) return `\\${character}`;
  const upper = character.toUpperCase();
  // Sigma has another small form at the end of a word.
  const forms = [character, character.toLowerCase(), upper, upper.toLowerCase(), `a${upper}`.toLowerCase().slice(1)];
  return `(?:${[...new Set(forms)].join("|")})`;
}
