import { hash } from "node:crypto";
import { type Ledger, writeScanCache } from "@compactor/ledger";
import { Coarse } from "@compactor/similarity";
import type { EdgeVector } from "@compactor/store";

/** An edge's vector as a scan read it. All but the id are digests; `stamp` covers the id, the group and the numbers. */
export type Entry = [id: string, version: string, stamp: string, group: string];

/** Coarse copies of vectors of one length, stored under their own digest. Edges without a usable one have length 0. */
export interface Segment {
  key: string;
  dimensions: number;
  /** The largest angle between a copy and its vector. */
  error: number;
  /** Null where a copy is out of date. */
  entries: (Entry | null)[];
}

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
  coarse: Coarse;
  data: Buffer;
}

/** Gathers entries into segments. */
export class Packer {
  private readonly open = new Map<number, OpenSegment>();
  private readonly all: OpenSegment[] = [];

  add(entry: Entry, vector: Float32Array | null): void {
    const [segment, at] = this.append(entry, vector?.length ?? 0);
    if (vector) segment.error = Math.max(segment.error, segment.coarse.encode(vector, segment.data, at));
  }

  /** Takes over what is still current in a stored segment. */
  repack({ entries, dimensions, error }: Segment, data: Buffer): void {
    for (const [place, entry] of entries.entries()) {
      if (!entry) continue;
      const [segment, at] = this.append(entry, dimensions);
      data.copy(segment.data, at, place * segment.coarse.bytes, (place + 1) * segment.coarse.bytes);
      segment.error = Math.max(segment.error, error);
    }
  }

  async store(ledger: Ledger, project: string): Promise<Segment[]> {
    const segments: Segment[] = [];
    for (const { coarse, data, ...segment } of this.all) {
      const used = data.subarray(0, segment.entries.length * coarse.bytes);
      const key = digestOf(used);
      await ledger.write((tx) => writeScanCache(tx, project, key, used));
      segments.push({ ...segment, key });
    }
    return segments;
  }

  private append(entry: Entry, dimensions: number): [OpenSegment, at: number] {
    let segment = this.open.get(dimensions);
    if (!segment || segment.entries.length * segment.coarse.bytes >= SEGMENT_BYTES) {
      const coarse = segment?.coarse ?? new Coarse(dimensions);
      segment = { dimensions, error: 0, entries: [], coarse, data: Buffer.alloc(coarse.bytes) };
      this.open.set(dimensions, segment);
      this.all.push(segment);
    }
    const at = (segment.entries.push(entry) - 1) * segment.coarse.bytes;
    if (at > 0 && at === segment.data.length) segment.data = Buffer.concat([segment.data], 2 * at);
    return [segment, at];
  }
}
