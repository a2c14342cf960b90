import type { Run } from "@compactor/ledger";
import { Failure, oneAhead } from "@compactor/runtime";
import { LOWEST_THRESHOLD, SixBitCodec, widenThreshold } from "@compactor/similarity";
import type { EdgeVector, VectorSource } from "@compactor/store";
import type { Ports } from "../../ports.ts";
import { Block, compare } from "../blocks.ts";
import { Findings } from "../findings.ts";
import {
  digestOf,
  type Entry,
  entryOf,
  GROUP,
  ID,
  Packer,
  SEGMENT_BYTES,
  type Segment,
  STAMP,
  stampOf,
  VERSION,
  versionOf,
} from "./entries.ts";
import { type LastScan, readSegment, storeLastScan } from "./last-scan.ts";

type ChangePorts = Ports<"store" | "ledger" | "limits" | "signal">;

const EVERYTHING = { blocks: 1, left: 0, right: 0, readers: 1, reader: 0 };
const MOST_IDS = 50_000;
/** A segment is packed anew once less than this share of its entries is current. */
const LEAST_CURRENT = 0.9;

/**
 * Finds the pairs that a full scan would, by comparing only the vectors that are new since the last scan: with each
 * other, and with the few old ones whose six-bit copies lie near them. Returns undefined if a full scan is needed after
 * all.
 */
export async function scanChanges(
  ports: ChangePorts,
  run: Run,
  source: VectorSource,
  last: LastScan,
): Promise<Findings | undefined> {
  const scan = new ChangeScan(ports, run, source, last);
  try {
    if (!(await scan.readChanges())) return undefined;
    const near = await scan.findNear();
    return near && (await scan.compareWith(near));
  } finally {
    scan.fresh.release();
  }
}

class ChangeScan {
  readonly fresh = new Block();
  private readonly unchanged = new Map<string, Entry>();
  private readonly packer = new Packer();
  private readonly threshold: number;
  private readonly mostBytes: number;
  private segments: Segment[];
  private differs = false;

  constructor(
    private readonly ports: ChangePorts,
    private readonly run: Run,
    private readonly source: VectorSource,
    private readonly last: LastScan,
  ) {
    this.segments = last.segments;
    this.threshold = Number(run.input.similarity_threshold);
    this.mostBytes = ports.limits.changedBytes;
  }

  /** Sorts the mergeable edges into `unchanged` and `fresh`. Returns false if the fresh ones are too many to hold. */
  async readChanges(): Promise<boolean> {
    const { ports, source, unchanged, fresh } = this;
    const known = new Map<string, Entry>();
    for (const { entries } of this.segments) for (const entry of entries) if (entry) known.set(entry[ID], entry);
    const doubtful: string[] = [];
    await ports.store.listVersions?.(source, (id, version) => {
      const entry = known.get(id);
      if (version && entry?.[VERSION] === versionOf(version)) unchanged.set(id, entry);
      else doubtful.push(id);
    });
    await this.read(ports.store.listVersions && doubtful, (edge) => {
      if (unchanged.has(edge.id) || fresh.bytes > this.mostBytes) return;
      const entry = entryOf(edge);
      const was = known.get(edge.id);
      this.differs ||= was?.[VERSION] !== entry[VERSION] || was[STAMP] !== entry[STAMP];
      if (was?.[STAMP] === entry[STAMP]) unchanged.set(edge.id, entry);
      else this.packer.add(entry, fresh.add({ ...edge, group: entry[GROUP] }) ? edge.vector : null);
    });
    this.differs ||= unchanged.size < known.size;
    this.dropOutdated();
    return fresh.bytes <= this.mostBytes;
  }

  /** Returns the unchanged edges that may pair with a fresh one, or undefined if the six-bit copies cannot tell. */
  async findNear(): Promise<Set<string> | undefined> {
    const { ports, fresh } = this;
    if (fresh.rows === 0) return new Set();
    const threshold = widenThreshold(this.threshold, Math.max(0, ...this.segments.map(({ error }) => error)));
    if (threshold < LOWEST_THRESHOLD) return undefined;
    const maybe = new Findings(ports.limits.candidatePairs);
    const staying: Segment[] = [];
    let repacked = 0;
    let old = new Block();
    const read = async (segment: Segment) =>
      [segment, await readSegment(ports.ledger, this.run.project, segment)] as const;
    try {
      for await (const [segment, data] of oneAhead(this.segments, read)) {
        if (!data) return undefined;
        this.decode(segment, data, old);
        const isSparse = segment.entries.filter(Boolean).length < LEAST_CURRENT * segment.entries.length;
        if ((isSparse || data.length < SEGMENT_BYTES / 2) && repacked < this.mostBytes) {
          this.packer.repack(segment, data);
          repacked += data.length;
        } else staying.push(segment);
        if (old.bytes < this.mostBytes && segment !== this.segments.at(-1)) continue;
        await compare(ports, threshold, fresh, old, maybe);
        old.release();
        old = new Block();
      }
    } catch (error) {
      if (error instanceof Failure && error.code === "too_many_candidates") return undefined;
      throw error;
    }
    this.segments = staying;
    return new Set(maybe.ids.filter((id) => this.unchanged.has(id)));
  }

  /**
   * Compares the fresh vectors in full, and updates the cache. Returns undefined if the near ones are too many to hold.
   */
  async compareWith(near: Set<string>): Promise<Findings | undefined> {
    const { ports, run, last, fresh, unchanged } = this;
    const findings = new Findings(ports.limits.candidatePairs);
    const old = new Block();
    try {
      await this.read([...near], (edge) => {
        if (old.bytes > this.mostBytes || stampOf(edge) !== unchanged.get(edge.id)?.[STAMP]) return;
        if (near.delete(edge.id)) old.add({ ...edge, group: digestOf(edge.group) });
      });
      if (old.bytes > this.mostBytes) return undefined;
      await compare(ports, this.threshold, fresh, fresh, findings);
      await compare(ports, this.threshold, fresh, old, findings);
    } finally {
      old.release();
    }
    // An edge that is still in `near` changed while it was being read, so the next scan must take it as fresh.
    for (const id of near) unchanged.delete(id);
    findings.addPacked(last.ids, Buffer.from(last.pairs, "base64"), (id) => unchanged.has(id));
    const packed = await this.packer.store(ports.ledger, run.project);
    for (const { entries } of packed) {
      for (const entry of entries) if (entry && !near.has(entry[ID])) unchanged.set(entry[ID], entry);
    }
    this.segments = [...this.segments, ...packed];
    this.dropOutdated();
    const unusable = this.segments.flatMap(({ dimensions, entries }) => (dimensions === 0 ? entries : []));
    findings.withoutEmbedding = unusable.filter(Boolean).length;
    findings.vectorsUnchanged = unchanged.size - findings.withoutEmbedding - fresh.rows;
    if (this.differs) await storeLastScan(ports.ledger, run, this.source, this.segments, findings);
    return findings;
  }

  private async read(ids: string[] | undefined, onVector: (edge: EdgeVector) => void): Promise<void> {
    if (ids?.length === 0) return;
    const wanted = ids && ids.length <= MOST_IDS ? ids : undefined;
    await this.ports.store.streamVectors(this.source, { ...EVERYTHING, ids: wanted }, onVector);
  }

  private decode({ dimensions, entries }: Segment, data: Buffer, into: Block): void {
    const codec = new SixBitCodec(dimensions);
    for (const [place, entry] of entries.entries()) {
      if (!entry || dimensions === 0 || !this.fresh.groups.has(entry[GROUP])) continue;
      into.add({ id: entry[ID], group: entry[GROUP], vector: codec.decode(data, place * codec.bytes) });
    }
  }

  private dropOutdated(): void {
    for (const segment of this.segments) {
      segment.entries = segment.entries.map((entry) => {
        const current = entry && this.unchanged.get(entry[ID]);
        return current && current[STAMP] === entry[STAMP] ? current : null;
      });
    }
    this.segments = this.segments.filter(({ entries }) => entries.some(Boolean));
  }
}
