import { type Run, storeScanPiece, tallyOtherPieces } from "@compactor/ledger";
import type { BlockPair, VectorSource } from "@compactor/store";
import type { Ports } from "../ports.ts";
import { compare, withBlocks } from "./blocks.ts";
import { MOST_CACHED_EDGES } from "./cache/last-scan.ts";
import { type Seen, SeenRecorder } from "./cache/seen.ts";
import { Findings } from "./findings.ts";
import { forSpellings, spelledEdges } from "./spelling.ts";

export type ScanPorts = Ports<"store" | "ledger" | "limits" | "signal" | "report">;

/** The comparisons of one block of vectors with itself or with another. */
export interface Piece extends BlockPair {
  index: number;
  /** The embedding model whose cached vectors stand in for missing ones. */
  model?: string;
  /** The project has no vectors, so the spellings of its facts stand in for them. */
  bySpelling?: boolean;
}

/** The limit on blocks keeps a workflow's history small. A project that would need more gets larger blocks. */
const MOST_BLOCKS = 64;
/** PostgreSQL sends vectors about half as fast as a worker takes them in, so a third connection would only wait. */
const MOST_READERS = 2;
const PROGRESS_STEPS = 1000;

export function sourceOf({ store }: Ports<"store">, { input }: Run, model: string | undefined): VectorSource {
  return { sameNodes: input.scope === "same_nodes" || store.sameNodesOnly === true, model };
}

/**
 * Lists a piece for each pair of blocks. Edges that join the same nodes share a block, so with `sameNodes` each block
 * is compared only with itself.
 */
export function splitScan(wantedBlocks: number, { sameNodes, model }: VectorSource): Piece[] {
  const blocks = Math.min(Math.max(Math.ceil(wantedBlocks), 1), MOST_BLOCKS);
  const pieces: Piece[] = [];
  for (let left = 0; left < blocks; left++) {
    for (let right = left; right < (sameNodes ? left + 1 : blocks); right++) {
      pieces.push({ index: pieces.length, blocks, left, right, model });
    }
  }
  return pieces;
}

export async function scanAndStore(ports: ScanPorts, run: Run, piece: Piece): Promise<void> {
  const { ledger, limits } = ports;
  const others = await ledger.write((tx) => tallyOtherPieces(tx, run.number, piece.index));
  const findings = new Findings(limits.candidatePairs, others.pairs);
  const seen = await scan(ports, run, piece, others.pieces, findings, Math.min(limits.scanThreads, MOST_READERS));
  await ledger.writeLong((tx) =>
    storeScanPiece(tx, {
      ...findings.toPiece(run.number, piece.index),
      seen: seen && Buffer.from(JSON.stringify(seen)),
    }),
  );
}

/** Temporal hands out pieces in any order, so progress counts from `piecesDone`, not from the piece's index. */
export async function scan(
  ports: ScanPorts,
  run: Run,
  piece: Piece,
  piecesDone: number,
  findings: Findings,
  readers: number = 1,
): Promise<Seen | null> {
  const { blocks } = piece;
  const source = sourceOf(ports, run, piece.model);
  const pieces = source.sameNodes ? blocks : (blocks * (blocks + 1)) / 2;
  const onProgress = (share: number): void =>
    ports.report({
      done: Math.floor((piecesDone + share) * PROGRESS_STEPS),
      total: pieces * PROGRESS_STEPS,
      phase: "scan",
    });
  onProgress(0);
  // Spellings are quick to make anew, and the cache would take them for the edges' own vectors.
  const isCached = !piece.bySpelling && (run.details.live_edges ?? 0) <= MOST_CACHED_EDGES;
  const recorder = isCached ? new SeenRecorder(piece.left === piece.right) : undefined;
  const edges = piece.bySpelling ? spelledEdges(ports) : ports.store;
  const { input } = piece.bySpelling ? forSpellings(run) : run;
  await withBlocks(edges, source, piece, readers, recorder, (left, right) =>
    compare(ports, Number(input.similarity_threshold), left, right, findings, onProgress),
  );
  return recorder?.store(ports.ledger, run.project) ?? null;
}
