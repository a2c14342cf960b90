import {
  type BlockPair,
  countPairsInOtherPieces,
  storeScanPiece,
  streamVectors,
  type VectorSource,
} from "@compactor/database";
import { findSimilarPairs, TooManyPairs, Vectors } from "@compactor/similarity";
import type { Attempt } from "../activities/attempt.ts";
import { Findings, tooManyCandidates } from "./findings.ts";

/** The comparisons of one block of vectors with itself or with another. */
export interface Piece extends BlockPair {
  index: number;
  /** The embedding model whose cached vectors stand in for missing ones. */
  model?: string;
}

/** Keeps a workflow's history small at any size; past it, the blocks grow instead. */
const MOST_BLOCKS = 64;
const PROGRESS_STEPS = 1000;

/** Edges that join the same nodes share a block, so with `sameNodes` no block meets another. */
export function splitScan(wantedBlocks: number, { sameNodes, model }: VectorSource): Piece[] {
  const blocks = Math.min(Math.max(Math.ceil(wantedBlocks), 1), MOST_BLOCKS);
  const pieces: Piece[] = [];
  // The pieces of two blocks take longest, so they go first and workers finish together.
  for (let distance = sameNodes ? 0 : blocks - 1; distance >= 0; distance--) {
    for (let left = 0; left + distance < blocks; left++) {
      pieces.push({ index: pieces.length, blocks, left, right: left + distance, model });
    }
  }
  return pieces;
}

export async function scanAndStore(attempt: Attempt, piece: Piece): Promise<void> {
  const { run, services } = attempt;
  const foundElsewhere = await attempt.write((tx) => countPairsInOtherPieces(tx, run.number, piece.index));
  const findings = new Findings(services.limits.candidatePairs, foundElsewhere);
  await scan(attempt, piece, findings);
  await attempt.writeLong((tx) => storeScanPiece(tx, findings.toPiece(run.number, piece.index)));
}

export async function scan(attempt: Attempt, piece: Piece, findings: Findings): Promise<void> {
  const { run, signal, services } = attempt;
  const { blocks } = piece;
  const source = { sameNodes: run.input.scope === "same_nodes", model: piece.model };
  const pieces = source.sameNodes ? blocks : (blocks * (blocks + 1)) / 2;
  const onProgress = (share: number): void =>
    attempt.report({ done: Math.floor((piece.index + share) * PROGRESS_STEPS), total: pieces * PROGRESS_STEPS });
  onProgress(0);

  const [left, right] = await readBlocks(attempt, source, piece);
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

interface VectorBlock {
  groups: Map<string, { ids: string[]; vectors: Vectors }>;
  rows: number;
  unusable: number;
}

const emptyBlock = (): VectorBlock => ({ groups: new Map(), rows: 0, unusable: 0 });

async function readBlocks(
  { scope, readLong }: Attempt,
  source: VectorSource,
  pair: BlockPair,
): Promise<[VectorBlock, VectorBlock]> {
  const left = emptyBlock();
  const right = pair.right === pair.left ? left : emptyBlock();
  await readLong((tx) =>
    streamVectors(tx, scope, source, pair, ({ id, block, group: name, vector }) => {
      const read = block === pair.left ? left : right;
      if (!vector?.length) return void read.unusable++;
      const group = read.groups.get(name) ?? { ids: [], vectors: new Vectors(vector.length) };
      if (!group.vectors.add(vector)) return void read.unusable++;
      if (group.ids.push(id) === 1) read.groups.set(name, group);
      read.rows++;
    }),
  );
  return [left, right];
}
