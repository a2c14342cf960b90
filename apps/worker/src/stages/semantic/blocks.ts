import { findSimilarPairs, TooManyPairs, Vectors } from "@compactor/similarity";
import type { BlockPair, EdgeVector, RunEdges, VectorSource } from "@compactor/store";
import type { Ports } from "../ports.ts";
import type { SeenRecorder } from "./cache/seen.ts";
import { type Findings, tooManyCandidates } from "./findings.ts";

/** One part of a project's vectors, in memory, by the group within which they may be compared. */
export class Block {
  readonly groups = new Map<string, { ids: string[]; vectors: Vectors }>();
  rows = 0;
  bytes = 0;
  unusable = 0;

  /** Returns false, and only counts the edge, if its vector is missing, zero or not finite. */
  add({ id, group: name, vector }: Omit<EdgeVector, "block">): boolean {
    const group = vector?.length
      ? (this.groups.get(name) ?? { ids: [], vectors: new Vectors(vector.length) })
      : undefined;
    if (!vector || !group?.vectors.add(vector)) {
      this.unusable++;
      return false;
    }
    if (group.ids.push(id) === 1) this.groups.set(name, group);
    this.rows++;
    this.bytes += vector.byteLength;
    return true;
  }

  release(): void {
    for (const { vectors } of this.groups.values()) vectors.release();
  }
}

/** Reads one block or two, on `readers` connections, and gives their memory back when the work ends. */
export async function withBlocks(
  store: Pick<RunEdges, "streamVectors">,
  source: VectorSource,
  pair: BlockPair,
  readers: number,
  recorder: SeenRecorder | undefined,
  work: (left: Block, right: Block) => Promise<void>,
): Promise<void> {
  const left = new Block();
  const right = pair.right === pair.left ? left : new Block();
  const add = (edge: EdgeVector): void => {
    const isUsable = (edge.block === pair.left ? left : right).add(edge);
    recorder?.add(edge, isUsable);
  };
  const reads = Array.from({ length: readers }, (_, reader) =>
    store.streamVectors(source, { ...pair, readers, reader }, add),
  );
  try {
    await Promise.all(reads);
    await work(left, right);
  } finally {
    await Promise.allSettled(reads);
    left.release();
    right.release();
  }
}

export async function compare(
  { signal, limits }: Ports<"signal" | "limits">,
  threshold: number,
  left: Block,
  right: Block,
  findings: Findings,
  onProgress?: (share: number) => void,
): Promise<void> {
  if (right === left) {
    findings.withoutEmbedding += left.unusable;
    findings.vectorsCompared += left.rows;
  }
  let scanned = 0;
  for (const [name, one] of left.groups) {
    const other = right.groups.get(name);
    if (!other) continue;
    const { first, second, similarity } = await findSimilarPairs({
      left: one.vectors,
      right: other === one ? undefined : other.vectors,
      threshold,
      maxPairs: findings.room,
      threads: limits.scanThreads,
      signal,
      onProgress: (share) => onProgress?.((scanned + share * one.ids.length) / Math.max(left.rows, 1)),
    }).catch((error) => Promise.reject(error instanceof TooManyPairs ? tooManyCandidates(findings.limit) : error));
    similarity.forEach((cosine, pair) => {
      findings.add(String(one.ids[Number(first[pair])]), String(other.ids[Number(second[pair])]), cosine);
    });
    scanned += one.ids.length;
  }
}
