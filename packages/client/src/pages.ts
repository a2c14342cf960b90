import type { Page } from "./types.ts";

/** Await `page()` for one page, or iterate for every item. */
export interface Listing<Item, Whole = Page<Item>> extends AsyncIterable<Item> {
  page(cursor?: string): Promise<Whole>;
  all(): Promise<Item[]>;
}

export function listing<Item, Whole extends Page<Item> = Page<Item>>(
  page: (cursor?: string) => Promise<Whole & Page<Item>>,
): Listing<Item, Whole> {
  async function* items(): AsyncGenerator<Item> {
    let cursor: string | undefined;
    do {
      const { items, next_cursor } = await page(cursor);
      yield* items;
      cursor = next_cursor ?? undefined;
    } while (cursor !== undefined);
  }
  async function all(): Promise<Item[]> {
    const found: Item[] = [];
    for await (const item of items()) found.push(item);
    return found;
  }
  return { page, all, [Symbol.asyncIterator]: items };
}
