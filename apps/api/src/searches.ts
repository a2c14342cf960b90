import { Text } from "@compactor/contract";
import { type Paging, type Search, type Slice, sliceOf } from "@compactor/ledger";
import type { EdgeStore } from "@compactor/store";
import type { FastifyReply } from "fastify";
import pLimit from "p-limit";
import Type from "typebox";
import type { Projects } from "./access/keys.ts";
import { Refusal } from "./http/problems.ts";

const SEARCHES_AT_ONCE = 2;
const SEARCH_MS = 30_000;
const NAMES_AT_ONCE = 10_000;

export const searchText = (description: string) => Type.Optional(Text({ maxLength: 1000, description }));

export const wordsOf = (text = ""): string[] => [...new Set(text.split(/\s+/).filter(Boolean))];

/** A search may read a whole project. So they take turns, and each ends when its time is up or its caller has left. */
export class Searches {
  private readonly inTurn = pLimit(SEARCHES_AT_ONCE);

  constructor(private readonly limitMs = SEARCH_MS) {}

  async run<Result>(reply: FastifyReply, words: string[], read: (search: Search) => Promise<Result>): Promise<Result> {
    const ending = new AbortController();
    const { signal } = ending;
    const end = (): void => {
      const message = `The search did not end within ${this.limitMs / 1000} s. Try again when fewer are under way.`;
      ending.abort(new Refusal("search_timed_out", message));
    };
    const ended = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const timer = setTimeout(end, this.limitMs);
    reply.raw.once("close", end);
    try {
      return await Promise.race([ended, this.inTurn(() => (signal.aborted ? ended : read({ words, signal })))]);
    } finally {
      clearTimeout(timer);
      reply.raw.off("close", end);
    }
  }
}

/** The projects whose name holds each of the words, in any case. */
export async function findProjects(
  store: EdgeStore,
  among: Projects,
  { words, signal }: Search,
  paging: Paging,
): Promise<Slice<string>> {
  const wanted = words.map((word) => word.toUpperCase());
  const found: string[] = [];
  for (let after = paging.after; found.length <= paging.limit; ) {
    signal.throwIfAborted();
    const { items, next } = await store.listProjects(among, { after, limit: NAMES_AT_ONCE }, true);
    found.push(...items.filter((name) => wanted.every((word) => name.toUpperCase().includes(word))));
    if (next === null) break;
    after = next;
  }
  return sliceOf(found, paging, (name) => name);
}
