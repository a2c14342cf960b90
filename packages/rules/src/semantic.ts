import type { Verdict } from "@compactor/contract";

/** An edge is tried against at most this many kept edges. */
const MAX_TRIES = 5;

export type Outcome = Verdict | "reverse" | "unverified";

/**
 * What came of a try. With `duplicate` the older edge merged into the newer, and with `gave_way` the newer into the
 * older. `merged_elsewhere` is a duplicate that stays, as it has taken another edge in.
 */
export type Try = Outcome | "gave_way" | "merged_elsewhere";

/** Pairs of edges, which are numbered from newest to oldest, so `keep[i] < drop[i]`. */
export interface NumberedPairs {
  keep: Uint32Array;
  drop: Uint32Array;
  /** NaN where no vectors were compared. */
  similarity: Float32Array;
}

const FREE = 0;
const DROPPED = 1;
const STAYS = 2;

/**
 * The order of semantic merges: from newest to oldest, an edge is tried against kept edges, most similar first,
 * then newest, and merges into the first that is a duplicate. Where `mayReverse` allows, a kept edge that has taken none
 * in gives way to a fuller one, which then stays. So no merge rests on another.
 *
 * That order needs one answer at a time, and requests hold many. So `nextQuestions` walks ahead on a guess about
 * each open question. An edge is settled only when no guess bears on it, so guesses never change the outcome.
 */
export class MergeOrder {
  /** The pairs that the order came to, each edge's in turn. Answers to wrong guesses are not among them. */
  readonly tried = new Map<number, Try>();
  private readonly answers = new Map<number, Outcome>();
  private readonly candidates: number[][];
  private readonly fates: Uint8Array;
  private readonly guesses = new Map<number, number>();
  private readonly settled: Uint8Array;
  private readonly turnedDown: Uint8Array;
  private frontier = 0;

  constructor(
    edgeCount: number,
    private readonly pairs: NumberedPairs,
    isOpen: (pair: number) => boolean,
    private readonly mayReverse?: (pair: number) => boolean,
  ) {
    const { keep, drop, similarity } = pairs;
    this.candidates = Array.from({ length: edgeCount }, () => []);
    drop.forEach((edge, pair) => {
      if (isOpen(pair)) this.candidates[edge]?.push(pair);
    });
    const rank = (pair: number): number => similarity[pair] || 0;
    for (const list of this.candidates) list.sort((a, b) => rank(b) - rank(a) || Number(keep[a]) - Number(keep[b]));
    this.fates = new Uint8Array(edgeCount);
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
    this.fates[edge] = fate === "dropped" ? DROPPED : STAYS;
  }

  isDropped(edge: number): boolean {
    return this.fateOf(edge) === DROPPED;
  }

  /** Whether it is kept, and could still give way to a fuller edge. */
  isFree(edge: number): boolean {
    return this.fateOf(edge) === FREE;
  }

  answer(pair: number, outcome: Outcome): void {
    this.answers.set(pair, outcome);
    if (outcome !== "duplicate") this.turnedDown[Number(this.pairs.drop[pair])] = 1;
  }

  /** Up to `limit` unanswered pairs, of which the first is certain to be needed. None: every edge is settled. */
  nextQuestions(limit: number): number[] {
    const questions: number[] = [];
    this.guesses.clear();
    for (let edge = this.frontier; edge < this.settled.length && questions.length < limit; edge++) {
      const question = this.settled[edge] ? undefined : this.advance(edge);
      if (question !== undefined) questions.push(question);
      if (this.settled[edge] && edge === this.frontier) this.frontier++;
    }
    return questions;
  }

  private fateOf(edge: number): number {
    return this.guesses.get(edge) ?? Number(this.fates[edge]);
  }

  /** Follows one edge as far as the answers reach, and returns the pair at which it waits, if any. */
  private advance(edge: number): number | undefined {
    const tries = new Map<number, Try>();
    const fates = new Map<number, number>();
    let certain = true;
    let question: number | undefined;
    for (const pair of this.candidates[edge] ?? []) {
      const keep = Number(this.pairs.keep[pair]);
      // A kept edge that can give way is at the mercy of every edge up to this one.
      certain &&= this.mayReverse ? edge === this.frontier : this.settled[keep] === 1;
      if (this.isDropped(keep)) continue;
      const answer = this.answers.get(pair);
      if (!answer) question = pair;
      // Rewordings merge at the first try and look-alikes never do, so this guess wastes little on either.
      let outcome: Try = answer ?? (this.turnedDown[edge] ? "distinct" : "duplicate");
      if (outcome === "duplicate" && fates.has(edge)) outcome = "merged_elsewhere";
      if (outcome === "reverse" && this.isFree(keep) && this.mayReverse?.(pair)) outcome = "gave_way";
      if (outcome === "duplicate") fates.set(edge, DROPPED).set(keep, STAYS);
      if (outcome === "gave_way") fates.set(keep, DROPPED).set(edge, STAYS);
      tries.set(pair, outcome);
      if (!answer || outcome === "duplicate" || tries.size === MAX_TRIES) break;
    }
    if (certain && question === undefined) {
      this.settled[edge] = 1;
      for (const [pair, outcome] of tries) this.tried.set(pair, outcome);
      for (const [one, fate] of fates) this.fates[one] = fate;
    } else for (const [one, fate] of fates) this.guesses.set(one, fate);
    return question;
  }
}
