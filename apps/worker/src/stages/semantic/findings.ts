import type { ScanPiece } from "@compactor/ledger";
import { Failure } from "@compactor/runtime";

const BYTES_PER_PAIR = 12;

export function tooManyCandidates(limit: number): Failure {
  return new Failure(
    "too_many_candidates",
    `More than ${limit} pairs are candidates, so nothing was changed. Raise similarity_threshold, or use scope "same_nodes" with a threshold.`,
  );
}

/** The candidate pairs that a scan has found, by id and in no order. There may be millions, so they are packed. */
export class Findings {
  readonly ids: string[] = [];
  withoutEmbedding = 0;
  vectorsCompared = 0;
  vectorsUnchanged = 0;
  /** The vectors were made from the spellings of the facts. */
  bySpelling = false;
  count = 0;
  private readonly places = new Map<string, number>();
  private bytes = Buffer.alloc(64 * BYTES_PER_PAIR);

  /** `foundElsewhere` is the number of pairs that the scan's other pieces hold. They count toward the limit. */
  constructor(
    readonly limit: number,
    private readonly foundElsewhere: number = 0,
  ) {}

  get room(): number {
    return Math.max(this.limit - this.foundElsewhere - this.count, 0);
  }

  get packed(): Buffer {
    return this.bytes.subarray(0, this.count * BYTES_PER_PAIR);
  }

  add(one: string, other: string, similarity: number): void {
    if (this.room === 0) throw tooManyCandidates(this.limit);
    const at = this.count++ * BYTES_PER_PAIR;
    if (at === this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * at);
    this.bytes.writeUInt32LE(this.placeOf(one), at);
    this.bytes.writeUInt32LE(this.placeOf(other), at + 4);
    this.bytes.writeFloatLE(similarity, at + 8);
  }

  /** Adds the pairs within each group that are not yet here. They have no similarity. */
  addGroups(groups: string[][]): void {
    const groupOf = new Map(groups.flatMap((ids) => ids.map((id) => [id, ids])));
    const partners = new Map<string, string[]>();
    this.forEach((one, other) => {
      const [a, b] = [String(this.ids[one]), String(this.ids[other])].sort() as [string, string];
      if (!groupOf.has(a) || groupOf.get(a) !== groupOf.get(b)) return;
      if (!partners.get(a)?.push(b)) partners.set(a, [b]);
    });
    for (const ids of groups) {
      for (const one of ids) {
        const known = new Set(partners.get(one));
        for (const other of ids) if (one < other && !known.has(other)) this.add(one, other, Number.NaN);
      }
    }
  }

  /** Visits each pair. `one` and `other` are positions in `ids`. */
  forEach(visit: (one: number, other: number, similarity: number) => void): void {
    unpack(this.packed, visit);
  }

  toPiece(run: number, piece: number): ScanPiece {
    const counts = {
      pair_count: this.count,
      without_embedding: this.withoutEmbedding,
      vectors_compared: this.vectorsCompared,
    };
    return { run, piece, ids: this.ids, pairs: this.packed, ...counts };
  }

  addPiece({ ids, pairs, without_embedding, vectors_compared }: ScanPiece): void {
    this.withoutEmbedding += without_embedding;
    this.vectorsCompared += vectors_compared;
    this.addPacked(ids, pairs, () => true);
  }

  addPacked(ids: string[], pairs: Buffer, isWanted: (id: string) => boolean): void {
    unpack(pairs, (one, other, similarity) => {
      const a = String(ids[one]);
      const b = String(ids[other]);
      if (isWanted(a) && isWanted(b)) this.add(a, b, similarity);
    });
  }

  private placeOf(id: string): number {
    const place = this.places.get(id) ?? this.ids.push(id) - 1;
    this.places.set(id, place);
    return place;
  }
}

function unpack(bytes: Buffer, visit: (one: number, other: number, similarity: number) => void): void {
  for (let at = 0; at < bytes.length; at += BYTES_PER_PAIR) {
    visit(bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4), bytes.readFloatLE(at + 8));
  }
}
