// A chain is a merge whose survivor the same plan drops too.
import { type SQL, sql } from "drizzle-orm";
import { changes } from "../schema.ts";

/** Whether the change `next` goes ahead along with `first`, which leads to it. */
const goesAhead = (next: string, first: string): SQL =>
  sql.raw(
    `(${next}.state = 'applied' or ${next}.state = ${first}.state and ${next}.state <> 'skipped' and not ${next}.excluded)`,
  );

/** Whether the survivor of the change `c` is dropped too. */
export const isInChain: SQL = sql`(c.survivor_seq is not null and (
  select true from ${changes} n where n.run = c.run and n.seq = c.survivor_seq and ${goesAhead("n", "c")}) is not null)`;

/** The changes that follow `c` in its chain, as a subquery with the columns of a change and their `depth`. */
export const restOfChain: SQL = sql`(with recursive link as (
    select n.*, 1 as depth from ${changes} n where n.run = c.run and n.seq = c.survivor_seq and ${goesAhead("n", "c")}
    union all
    select n.*, link.depth + 1 from link, lateral (
      select * from ${changes} where run = link.run and seq = link.survivor_seq and seq > link.seq limit 1) n
    where ${goesAhead("n", "c")})
  select * from link)`;
