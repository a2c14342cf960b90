import { type Run, readScanPieces, readSeen } from "@compactor/ledger";
import { SPELLING_DIMENSIONS } from "@compactor/similarity";
import { requireFit, type VectorSource } from "@compactor/store";
import pLimit from "p-limit";
import type { Ports } from "../ports.ts";
import { scanChanges } from "./cache/changes.ts";
import { readLastScan, storeLastScan } from "./cache/last-scan.ts";
import { type Seen, seenByAll } from "./cache/seen.ts";
import { cachedModelOf, embedMissing } from "./embed.ts";
import { Findings } from "./findings.ts";
import { type Piece, type ScanPorts, scan, sourceOf, splitScan } from "./pieces.ts";

/** A row counts as at least this many bytes: short vectors take little room, but need as many comparisons. */
const LEAST_BYTES_PER_ROW = 2048;

/** A scan of a large project's changes takes about as much memory as a piece, so a worker runs only one at a time. */
const oneAtATime = pLimit(1);

/** Finds the candidate pairs; or, where that is too much for one activity, returns the pieces to scan first. */
export async function findCandidates(
  ports: ScanPorts & Ports<"judge">,
  run: Run,
  scanned: boolean,
): Promise<Findings | Piece[]> {
  requireFit(ports.store, run.input);
  const { scope, similarity_threshold } = run.input;
  const isScanned = similarity_threshold !== null;
  const found = isScanned ? await findSimilar(ports, run, scanned) : new Findings(ports.limits.candidatePairs);
  // Pairs between the same nodes are added last, so that the cache for the next scan holds none of them.
  if (found instanceof Findings && (scope === "both" || !isScanned)) {
    found.addGroups(await ports.store.readSameNodeGroups(scope === "same_nodes"));
  }
  return found;
}

async function findSimilar(ports: ScanPorts & Ports<"judge">, run: Run, scanned: boolean): Promise<Findings | Piece[]> {
  const { judge } = ports;
  const source = sourceOf(ports, run, judge.embedder && cachedModelOf(run, judge.embedder));
  if (scanned) return gatherPieces(ports, run, source);
  if (judge.embedder) await embedMissing(ports, run, judge.embedder);
  const known = await scanIfKnown(ports, run, source);
  return known && known.vectorsCompared + known.vectorsUnchanged > 0 ? known : scanInFull(ports, run, source);
}

/** `dimensions` is the length of the project's vectors. */
export const isBySpelling = ({ model }: VectorSource, dimensions: number): boolean =>
  model === undefined && dimensions === 0;

async function scanIfKnown(ports: ScanPorts, run: Run, source: VectorSource): Promise<Findings | undefined> {
  if (run.input.rescan) return undefined;
  const work = async (): Promise<Findings | undefined> => {
    const last = await readLastScan(ports.ledger, run, source);
    return last && scanChanges(ports, run, source, last);
  };
  return (run.details.live_edges ?? 0) * LEAST_BYTES_PER_ROW > ports.limits.inlineScanBytes ? oneAtATime(work) : work();
}

async function scanInFull(ports: ScanPorts, run: Run, source: VectorSource): Promise<Findings | Piece[]> {
  const { store, ledger, limits } = ports;
  const dimensions = await store.sampleDimensions(source.model);
  const bySpelling = isBySpelling(source, dimensions);
  const bytesEach = Math.max(4 * (bySpelling ? SPELLING_DIMENSIONS : dimensions), LEAST_BYTES_PER_ROW);
  const bytes = (run.details.live_edges ?? 0) * bytesEach;
  const pieces = splitScan(bytes / limits.blockBytes, source).map((piece) => ({ ...piece, bySpelling }));
  if (bytes > limits.inlineScanBytes) return pieces;
  const findings = new Findings(limits.candidatePairs);
  findings.bySpelling = bySpelling;
  const seen: (Seen | null)[] = [];
  for (const piece of pieces) seen.push(await scan(ports, run, piece, piece.index, findings));
  const segments = await seenByAll(pieces.length, async (piece) => seen[piece] ?? null, source.sameNodes);
  if (segments.length > 0) await storeLastScan(ledger, run, source, segments, findings);
  return findings;
}

async function gatherPieces({ store, ledger, limits }: ScanPorts, run: Run, source: VectorSource): Promise<Findings> {
  const findings = new Findings(limits.candidatePairs);
  findings.bySpelling = isBySpelling(source, await store.sampleDimensions(source.model));
  const pieces = await ledger.readLong((tx) => readScanPieces(tx, run.number));
  for (const piece of pieces) findings.addPiece(piece);
  const seenBy = async (piece: number): Promise<Seen | null> =>
    JSON.parse(String(await ledger.readLong((tx) => readSeen(tx, run.number, piece))));
  const segments = await seenByAll(pieces.length, seenBy, source.sameNodes);
  if (segments.length > 0) await storeLastScan(ledger, run, source, segments, findings);
  return findings;
}
