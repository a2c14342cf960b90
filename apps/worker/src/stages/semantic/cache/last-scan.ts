import { type Ledger, pruneScanCache, type Run, readScanCache, writeScanCache } from "@compactor/ledger";
import type { VectorSource } from "@compactor/store";
import type { Findings } from "../findings.ts";
import { digestOf, type Segment } from "./entries.ts";

/** What a scan leaves for the next. `pairs` holds every pair above the threshold, packed as by `Findings`. */
export interface LastScan {
  segments: Segment[];
  ids: string[];
  pairs: string;
}

/** Past this, the entries would take more memory than a piece of the scan does. */
export const MOST_CACHED_EDGES = 2_000_000;

const FORMAT = 1;
const KEY = "last scan";
const DIGEST_BYTES = digestOf("").length;

/** Covers the stored scan and its settings, so that one which is damaged, or was made with others, is not used. */
function checksumOf({ edge_table, input }: Run, { sameNodes, model }: VectorSource, body: Buffer): string {
  return digestOf(JSON.stringify([FORMAT, edge_table, input.similarity_threshold, sameNodes, model, digestOf(body)]));
}

export async function readLastScan(ledger: Ledger, run: Run, source: VectorSource): Promise<LastScan | undefined> {
  const data = await ledger.readLong((tx) => readScanCache(tx, run.project, KEY));
  const body = data?.subarray(DIGEST_BYTES);
  const isIntact = body && data?.toString("latin1", 0, DIGEST_BYTES) === checksumOf(run, source, body);
  return isIntact ? JSON.parse(body.toString()) : undefined;
}

export function storeLastScan(
  ledger: Ledger,
  run: Run,
  source: VectorSource,
  segments: Segment[],
  findings: Findings,
): Promise<void> {
  const scan: LastScan = { segments, ids: findings.ids, pairs: findings.packed.toString("base64") };
  const body = Buffer.from(JSON.stringify(scan));
  return ledger.writeLong(async (tx) => {
    await writeScanCache(tx, run.project, KEY, Buffer.concat([Buffer.from(checksumOf(run, source, body)), body]));
    await pruneScanCache(tx, run.project, [KEY, ...segments.map(({ key }) => key)]);
  });
}

/** Returns undefined if the segment is lost or damaged. */
export async function readSegment(ledger: Ledger, project: string, { key }: Segment): Promise<Buffer | undefined> {
  const data = await ledger.read((tx) => readScanCache(tx, project, key));
  return data && digestOf(data) === key ? data : undefined;
}
