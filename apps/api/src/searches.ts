import { Text } from "@compactor/contract";
import type { Search } from "@compactor/ledger";
import type { FastifyReply } from "fastify";
import pLimit from "p-limit";
import Type from "typebox";
import { Refusal } from "./http/problems.ts";

const SEARCHES_AT_ONCE = 2;
const SEARCH_MS = 30_000;

export const searchText = (description: string) => Type.Optional(Text({ maxLength: 1000, description }));

/**
 * Runs only a few searches at once, since each may read a whole project. Each ends when its time is up or its caller
 * has left.
 */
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
