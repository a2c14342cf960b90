/** Two texts with an overlap of 0.4 meet in one of these with a chance of 94%, and at 0.5 of 99%. */
export const BANDS = 16;
const WINDOW = 3;
const PLACES = 2 ** 22;
const ORDERS = 2 ** 7;
const BUCKETS = 2 ** 24;

/** The trigrams of many texts, less those that are too common to tell of any, as the ones in `University` may be. */
export class Trigrams {
  /** Each text's hashes, ascending, end to end. */
  private readonly hashes: Int32Array;
  private readonly starts: Uint32Array;

  constructor(texts: string[]) {
    const counts = new Map<number, number>();
    for (const text of texts) {
      for (const hash of hashesOf(text)) counts.set(hash, (counts.get(hash) ?? 0) + 1);
    }
    const most = Math.max(100, texts.length / 50);
    this.hashes = new Int32Array(texts.reduce((sum, { length }) => sum + length, 0));
    this.starts = new Uint32Array(texts.length + 1);
    let end = 0;
    texts.forEach((text, place) => {
      for (const hash of hashesOf(text)) if (Number(counts.get(hash)) <= most) this.hashes[end++] = hash;
      this.starts[place + 1] = end;
    });
  }

  /** The share of all their trigrams that both texts have. */
  overlap(one: number, other: number): number {
    const { hashes, starts } = this;
    let i = Number(starts[one]);
    let j = Number(starts[other]);
    let shared = 0;
    const oneEnd = Number(starts[one + 1]);
    const otherEnd = Number(starts[other + 1]);
    const all = oneEnd - i + otherEnd - j;
    while (i < oneEnd && j < otherEnd) {
      const difference = Number(hashes[i]) - Number(hashes[j]);
      if (difference === 0) shared++;
      if (difference <= 0) i++;
      if (difference >= 0) j++;
    }
    return shared === 0 ? 0 : shared / (all - shared);
  }

  /**
   * One band of MinHash: texts that agree in two least hashes share a bucket. In a crowded bucket each meets only its
   * next few by a third hash, so the work for a text is bounded.
   */
  meetInBand(band: number, meet: (one: number, other: number) => void): void {
    const keys = new Float64Array(this.starts.length - 1).map((_, place) => {
      const bucket = mix(this.least(place, 3 * band) + mix(this.least(place, 3 * band + 1))) % BUCKETS;
      return (bucket * ORDERS + (this.least(place, 3 * band + 2) % ORDERS)) * PLACES + place;
    });
    const bucketOf = (key: number): number => Math.floor(key / (ORDERS * PLACES));
    const placeOf = (key: number): number => key - Math.floor(key / PLACES) * PLACES;
    keys.sort().forEach((key, at) => {
      for (let next = at + 1; next <= at + WINDOW && bucketOf(Number(keys[next])) === bucketOf(key); next++) {
        meet(placeOf(key), placeOf(Number(keys[next])));
      }
    });
  }

  private least(place: number, seed: number): number {
    const salt = mix(seed + 1);
    let smallest = 2 ** 30 - 1;
    for (let at = Number(this.starts[place]); at < Number(this.starts[place + 1]); at++) {
      smallest = Math.min(smallest, mix(Number(this.hashes[at]) ^ salt));
    }
    return smallest;
  }
}

function hashesOf(text: string): number[] {
  const padded = ` ${text} `;
  const hashes = new Set<number>();
  for (let at = 0; at < text.length; at++) {
    hashes.add(mix(mix(padded.charCodeAt(at) + (padded.charCodeAt(at + 1) << 16)) + padded.charCodeAt(at + 2)));
  }
  return [...hashes].sort((a, b) => a - b);
}

/** MurmurHash3's last step, cut to the 30 bits that V8 stores without a box. */
function mix(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 2;
}
