import { hash } from "node:crypto";
import { type Ledger, writeScanCache } from "@compactor/ledger";
import { SixBitCodec } from "@compactor/similarity";
import type { EdgeVector } from "@compactor/store";

/**
 * What the cache knows of one edge's vector. All but the id are digests, and `stamp` covers the id, the group and the
 * numbers. It is a tuple because a project stores millions of them as JSON.
 */
export type Entry = [id: string, version: string, stamp: string, group: string];

/** Six-bit copies of vectors of one length, stored under their digest. Edges without a usable vector have length 0. */
export interface Segment {
  key: string;
  dimensions: number;
  /** The largest angle between a copy and its vector. */
  error: number;
  /** One entry for each copy, or null where the copy is out of date. */
  entries: (Entry | null)[];
}

/** The positions in an `Entry`. */
export const ID = 0;
export const VERSION = 1;
export const STAMP = 2;
export const GROUP = 3;

export const SEGMENT_BYTES = 4 * 2 ** 20;

export const digestOf = (data: string | Uint8Array): string => hash("sha1", data, "base64").slice(0, 12);

export const versionOf = (version?: string): string => (version ? digestOf(version) : "");

export function stampOf({ id, group, vector }: EdgeVector): string {
  const numbers = vector && digestOf(new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength));
  return digestOf(`${numbers} ${id.length} ${id} ${group}`);
}

export const entryOf = (edge: EdgeVector): Entry => [
  edge.id,
  versionOf(edge.version),
  stampOf(edge),
  digestOf(edge.group),
];

interface OpenSegment extends Omit<Segment, "key"> {
  codec: SixBitCodec;
  data: Buffer;
}

/** Gathers entries into segments. */
export class Packer {
  private readonly open = new Map<number, OpenSegment>();
  private readonly all: OpenSegment[] = [];

  add(entry: Entry, vector: Float32Array | null): void {
    const [segment, at] = this.append(entry, vector?.length ?? 0);
    if (vector) segment.error = Math.max(segment.error, segment.codec.encode(vector, segment.data, at));
  }

  /** Copies the entries of a stored segment that are still current. */
  repack({ entries, dimensions, error }: Segment, data: Buffer): void {
    for (const [place, entry] of entries.entries()) {
      if (!entry) continue;
      const [segment, at] = this.append(entry, dimensions);
      data.copy(segment.data, at, place * segment.codec.bytes, (place + 1) * segment.codec.bytes);
      segment.error = Math.max(segment.error, error);
    }
  }

  async store(ledger: Ledger, project: string): Promise<Segment[]> {
    const segments: Segment[] = [];
    for (const { codec, data, ...segment } of this.all) {
      const used = data.subarray(0, segment.entries.length * codec.bytes);
      const key = digestOf(used);
      await ledger.write((tx) => writeScanCache(tx, project, key, used));
      segments.push({ ...segment, key });
    }
    return segments;
  }

  private append(entry: Entry, dimensions: number): [OpenSegment, at: number] {
    let segment = this.open.get(dimensions);
    if (!segment || segment.entries.length * segment.codec.bytes >= SEGMENT_BYTES) {
      const codec = segment?.codec ?? new SixBitCodec(dimensions);
      segment = { dimensions, error: 0, entries: [], codec, data: Buffer.alloc(codec.bytes) };
      this.open.set(dimensions, segment);
      this.all.push(segment);
    }
    const at = (segment.entries.push(entry) - 1) * segment.codec.bytes;
    if (at > 0 && at === segment.data.length) segment.data = Buffer.concat([segment.data], 2 * at);
    return [segment, at];
  }
}
