import { type BlockPair, storeScanPiece, tallyOtherPieces, type VectorSource } from "@compactor/database";
import { findSimilarPairs, TooManyPairs } from "@compactor/similarity";
import type { Attempt } from "../activities/attempt.ts";
import { type Block, withBlocks } from "./blocks.ts";
import { Findings, tooManyCandidates } from "./findings.ts";

/** The comparisons of one block of vectors with itself or with another. */
export interface Piece extends BlockPair {
  index: number;
  /** The embedding model whose cached vectors stand in for missing ones. */
  model?: string;
}

/** Keeps a workflow's history small at any size; past it, the blocks grow instead. */
const MOST_BLOCKS = 64;
/** PostgreSQL sends vectors about half as fast as a worker takes them in, so a third connection would only wait. */
const MOST_READERS = 2;
const PROGRESS_STEPS = 1000;

/** Edges that join the same nodes share a block, so with `sameNodes` no block meets another. */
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

export async function scanAndStore(attempt: Attempt, piece: Piece): Promise<void> {
  const { run, services } = attempt;
  const others = await attempt.write((tx) => tallyOtherPieces(tx, run.number, piece.index));
  const findings = new Findings(services.limits.candidatePairs, others.pairs);
  await scan(attempt, piece, others.pieces, findings, Math.min(services.scanThreads, MOST_READERS));
  await attempt.writeLong((tx) => storeScanPiece(tx, findings.toPiece(run.number, piece.index)));
}

/** Temporal hands out pieces in any order, so progress counts from `piecesDone`, not from the piece's index. */
export function scan(
  attempt: Attempt,
  piece: Piece,
  piecesDone: number,
  findings: Findings,
  readers: number = 1,
): Promise<void> {
  const { run } = attempt;
  const { blocks } = piece;
  const source = { sameNodes: run.input.scope === "same_nodes", model: piece.model };
  const pieces = source.sameNodes ? blocks : (blocks * (blocks + 1)) / 2;
  const onProgress = (share: number): void =>
    attempt.report({ done: Math.floor((piecesDone + share) * PROGRESS_STEPS), total: pieces * PROGRESS_STEPS });
  onProgress(0);
  return withBlocks(attempt, source, piece, readers, (left, right) =>
    compare(attempt, left, right, findings, onProgress),
  );
}

async function compare(
  { run, signal, services }: Attempt,
  left: Block,
  right: Block,
  findings: Findings,
  onProgress: (share: number) => void,
): Promise<void> {
  if (right === left) findings.withoutEmbedding += left.unusable;
  let scanned = 0;
  for (const [name, one] of left.groups) {
    const other = right.groups.get(name);
    if (!other) continue;
    const { first, second, similarity } = await findSimilarPairs({
      left: one.vectors,
      right: other === one ? undefined : other.vectors,
      threshold: Number(run.input.similarity_threshold),
      maxPairs: findings.room,
      threads: services.scanThreads,
      signal,
      onProgress: (share) => onProgress((scanned + share * one.ids.length) / Math.max(left.rows, 1)),
    }).catch((error) => Promise.reject(error instanceof TooManyPairs ? tooManyCandidates(findings.limit) : error));
    similarity.forEach((cosine, pair) => {
      findings.add(String(one.ids[Number(first[pair])]), String(other.ids[Number(second[pair])]), cosine);
    });
    scanned += one.ids.length;
  }
}
