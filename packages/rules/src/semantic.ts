import type { Verdict } from "@compactor/contract";

/** An edge is tried against at most this many kept edges. */
export const MAX_TRIES = 5;

export type Outcome = Verdict | "unverified";

/** Pairs of edges, which are numbered from newest to oldest, so `keep[i] < drop[i]`. */
export interface NumberedPairs {
  keep: Uint32Array;
  drop: Uint32Array;
  /** NaN where no vectors were compared. */
  similarity: Float32Array;
}

/**
 * The order of semantic merges: from newest to oldest, an edge is tried against kept edges, most similar first,
 * then newest, and merges into the first that is a duplicate.
 *
 * That order needs one answer at a time, and requests hold many. So `nextQuestions` walks ahead on a guess about
 * each open question. An edge is settled only when no guess bears on it, so guesses never change the outcome.
 */
export class MergeOrder {
  /** The pairs that the order came to, with their outcomes. Answers to wrong guesses are not among them. */
  readonly tried = new Map<number, Outcome>();
  private readonly answers = new Map<number, Outcome>();
  private readonly candidates: number[][];
  private readonly dropped: Uint8Array;
  private readonly settled: Uint8Array;
  private readonly turnedDown: Uint8Array;
  private frontier = 0;

  constructor(
    edgeCount: number,
    private readonly pairs: NumberedPairs,
    isOpen: (pair: number) => boolean,
  ) {
    const { keep, drop, similarity } = pairs;
    this.candidates = Array.from({ length: edgeCount }, () => []);
    drop.forEach((edge, pair) => {
      if (isOpen(pair)) this.candidates[edge]?.push(pair);
    });
    for (const list of this.candidates) {
      list.sort((a, b) => Number(similarity[b]) - Number(similarity[a]) || Number(keep[a]) - Number(keep[b]));
    }
    this.dropped = new Uint8Array(edgeCount);
    this.settled = new Uint8Array(edgeCount);
    this.turnedDown = new Uint8Array(edgeCount);
  }

  /** How many of the newest edges are settled. */
  get done(): number {
    return this.frontier;
  }

  /** Fixes an edge's fate before the first question. */
  settle(edge: number, fate: "kept" | "dropped"): void {
    this.settled[edge] = 1;
    this.dropped[edge] = fate === "dropped" ? 1 : 0;
  }

  isDropped(edge: number): boolean {
    return this.dropped[edge] === 1;
  }

  answer(pair: number, outcome: Outcome): void {
    this.answers.set(pair, outcome);
    if (outcome !== "duplicate") this.turnedDown[Number(this.pairs.drop[pair])] = 1;
  }

  /** Up to `limit` unanswered pairs, of which the first is certain to be needed. None: every edge is settled. */
  nextQuestions(limit: number): number[] {
    const questions: number[] = [];
    for (let edge = this.frontier; edge < this.settled.length && questions.length < limit; edge++) {
      const question = this.settled[edge] ? undefined : this.advance(edge);
      if (question !== undefined) questions.push(question);
      if (this.settled[edge] && edge === this.frontier) this.frontier++;
    }
    return questions;
  }

  /** Follows one edge as far as the answers reach, and returns the pair at which it waits, if any. */
  private advance(edge: number): number | undefined {
    const tries: [number, Outcome][] = [];
    let certain = true;
    for (const pair of this.candidates[edge] ?? []) {
      const keep = Number(this.pairs.keep[pair]);
      certain &&= this.settled[keep] === 1;
      if (this.dropped[keep]) continue;
      const outcome = this.answers.get(pair);
      if (!outcome) {
        // Rewordings merge at the first try and look-alikes never do, so this guess wastes little on either.
        this.dropped[edge] = this.turnedDown[edge] ? 0 : 1;
        return pair;
      }
      tries.push([pair, outcome]);
      if (outcome === "duplicate" || tries.length === MAX_TRIES) break;
    }
    this.dropped[edge] = tries.at(-1)?.[1] === "duplicate" ? 1 : 0;
    if (certain) {
      this.settled[edge] = 1;
      for (const [pair, outcome] of tries) this.tried.set(pair, outcome);
    }
    return undefined;
  }
}
