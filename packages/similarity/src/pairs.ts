/** Row numbers and their cosines, in no particular order. */
export interface Pairs {
  first: Uint32Array;
  second: Uint32Array;
  similarity: Float32Array;
}

export class TooManyPairs extends Error {
  override readonly name = "TooManyPairs";
  readonly maxPairs: number;

  constructor(maxPairs: number) {
    super(`More than ${maxPairs} pairs are above the similarity threshold.`);
    this.maxPairs = maxPairs;
  }
}

export class PairList {
  readonly #first: number[] = [];
  readonly #second: number[] = [];
  readonly #similarity: number[] = [];

  get length(): number {
    return this.#first.length;
  }

  add(first: number, second: number, similarity: number): void {
    this.#first.push(first);
    this.#second.push(second);
    this.#similarity.push(similarity);
  }

  toPairs(): Pairs {
    return {
      first: new Uint32Array(this.#first),
      second: new Uint32Array(this.#second),
      similarity: new Float32Array(this.#similarity),
    };
  }
}

export function joinPairs(parts: Pairs[]): Pairs {
  const length = parts.reduce((sum, part) => sum + part.first.length, 0);
  const all = { first: new Uint32Array(length), second: new Uint32Array(length), similarity: new Float32Array(length) };
  let offset = 0;
  for (const part of parts) {
    all.first.set(part.first, offset);
    all.second.set(part.second, offset);
    all.similarity.set(part.similarity, offset);
    offset += part.first.length;
  }
  return all;
}
