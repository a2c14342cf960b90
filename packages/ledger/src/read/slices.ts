import { type SQL, sql } from "drizzle-orm";
import { queryLazily, type Tx } from "../connection.ts";

/** A fact may be 64 KiB, so a page also ends with the item that takes it past this size. */
const PAGE_BYTES = 8 * 2 ** 20;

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

/** About how long the value is as JSON. */
function bytesOf(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 12;
  if (Array.isArray(value) && typeof value[0] === "number") return 12 * value.length;
  return Object.entries(value).reduce((sum, [key, part]) => sum + key.length + bytesOf(part), 0);
}

/** Takes the rows of a query that asked for one more than `limit`, or those that `queryPage` read. */
export function sliceOf<Item>(rows: Item[], { limit }: Paging, positionOf: (item: Item) => unknown): Slice<Item> {
  let count = 0;
  for (let bytes = 0; count < Math.min(limit, rows.length) && bytes < PAGE_BYTES; count++)
    bytes += bytesOf(rows[count]);
  const last = rows.length > count ? rows[count - 1] : undefined;
  return { items: rows.slice(0, count), next: last === undefined ? null : String(positionOf(last)) };
}

/**
 * For a statement whose rows hold facts. Reads only as far as `sliceOf` needs: the rows of a page, and one more to show
 * that the list goes on. Give them to `sliceOf` as they are.
 */
export async function queryPage<Row>(tx: Tx, statement: SQL): Promise<Row[]> {
  const rows: Row[] = [];
  let bytes = 0;
  for await (const row of queryLazily<Row>(tx, statement)) {
    rows.push(row);
    if (bytes >= PAGE_BYTES) break;
    bytes += bytesOf(row);
  }
  return rows;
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
