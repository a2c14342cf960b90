// The copies that the exact stage of a tier 2 run kept because they may be several events. They go when the run ends.
import { eq, sql } from "drizzle-orm";
import { query, type Tx } from "./connection.ts";
import { keptEvents } from "./schema.ts";
import { records } from "./values.ts";

export type KeptEvent = Omit<typeof keptEvents.$inferSelect, "run">;

const EVENTS_PER_INSERT = 20_000;

/** A retried stage replaces what it recorded before. */
export async function recordKeptEvents(tx: Tx, run: number, events: KeptEvent[]): Promise<void> {
  await discardKeptEvents(tx, run);
  for (let start = 0; start < events.length; start += EVENTS_PER_INSERT) {
    const some = events.slice(start, start + EVENTS_PER_INSERT);
    await tx.execute(sql`insert into ${keptEvents} (run, edge_id, newest_id, began)
      select ${run}, v.* from ${records(some, "edge_id text, newest_id text, began timestamptz")}`);
  }
}

/** The ids of each sentence's copies, in the order of time. `newest` is the one that was recorded last. */
export function readEventSeries(tx: Tx, run: number): Promise<{ newest: string; ids: string[]; times: number[] }[]> {
  return query(
    tx,
    sql`select newest_id as newest, json_agg(edge_id order by began nulls first, edge_id) as ids,
        json_agg(coalesce(extract(epoch from began), 0) order by began nulls first, edge_id) as times
      from ${keptEvents} where run = ${run} group by newest_id order by newest_id`,
  );
}

export async function discardKeptEvents(tx: Tx, run: number): Promise<void> {
  await tx.delete(keptEvents).where(eq(keptEvents.run, run));
}
