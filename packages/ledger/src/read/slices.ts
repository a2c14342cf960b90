import { sql } from "drizzle-orm";
import type { Tx } from "../connection.ts";

/** Up to `limit` items of a list, from just past the position `after`. */
export interface Paging {
  after?: string;
  limit: number;
}

export interface Slice<Item> {
  items: Item[];
  /** The position of the last item, if more follow. */
  next: string | null;
}

/** Takes the rows of a query that asked for one more than `limit`. */
export function sliceOf<Item>(rows: Item[], { limit }: Paging, positionOf: (item: Item) => unknown): Slice<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last === undefined ? null : String(positionOf(last)) };
}

export function mapSlice<From, To>({ items, next }: Slice<From>, convert: (item: From) => To): Slice<To> {
  return { items: items.map(convert), next };
}

/**
 * Makes the planner use indexes for the rest of the transaction. Its statistics lag behind an import or a plan, and it
 * would otherwise read or sort a million rows for one page.
 */
export async function followIndexes(tx: Tx): Promise<void> {
  await tx.execute(sql`select set_config('enable_sort', 'off', true), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('max_parallel_workers_per_gather', '0', true)`);
}
