// The pieces of a full scan read the store at different times. The next scan may rely only on vectors that all of them
// read alike.
import type { Ledger } from "@compactor/ledger";
import type { EdgeVector } from "@compactor/store";
import { entryOf, ID, Packer, type Segment, STAMP, stampOf } from "./entries.ts";

/**
 * The vectors that one piece read. A piece that compares a block with itself gives segments, and any other only stamps.
 */
export interface Seen {
  segments: Segment[];
  stamps: string[];
}

/** Records which vectors a piece reads. */
export class SeenRecorder {
  private readonly packer = new Packer();
  private readonly stamps: string[] = [];

  constructor(private readonly packs: boolean) {}

  add(edge: EdgeVector, isUsable: boolean): void {
    if (this.packs) this.packer.add(entryOf(edge), isUsable ? edge.vector : null);
    else this.stamps.push(stampOf(edge));
  }

  async store(ledger: Ledger, project: string): Promise<Seen> {
    return { segments: await this.packer.store(ledger, project), stamps: this.stamps };
  }
}

/** Returns the segments, without the entries that the pieces read differently; or none, if a piece recorded nothing. */
export async function seenByAll(
  pieces: number,
  seenBy: (piece: number) => Promise<Seen | null>,
  sameNodes: boolean,
): Promise<Segment[]> {
  const segments: Segment[] = [];
  const stamps = new Map<string, number>();
  const ids = new Map<string, number>();
  const count = (counts: Map<string, number>, key: string): unknown => counts.set(key, (counts.get(key) ?? 0) + 1);
  for (let piece = 0; piece < pieces; piece++) {
    const seen = await seenBy(piece);
    if (!seen) return [];
    segments.push(...seen.segments);
    for (const stamp of seen.stamps) count(stamps, stamp);
  }
  for (const { entries } of segments) for (const entry of entries) if (entry) count(ids, entry[ID]);
  // n blocks make n(n + 1)/2 pieces, in which each meets the n − 1 others.
  const others = sameNodes ? 0 : Math.floor(Math.sqrt(2 * pieces)) - 1;
  for (const segment of segments) {
    segment.entries = segment.entries.map((entry) =>
      entry && ids.get(entry[ID]) === 1 && (stamps.get(entry[STAMP]) ?? 0) === others ? entry : null,
    );
  }
  return segments;
}
