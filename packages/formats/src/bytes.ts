import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { FileError } from "./errors.ts";
import { describeSize, LIMITS } from "./limits.ts";
import { peek } from "./peek.ts";

export const BLOCK = 64 * 1024;

/** Blocks of one size, so that neither batches nor detection depend on how the bytes arrived. */
async function* blocks(source: AsyncIterable<Uint8Array>, limit: number, what: string): AsyncGenerator<Buffer> {
  let total = 0;
  let block = Buffer.allocUnsafe(BLOCK);
  let filled = 0;
  for await (const chunk of source) {
    total += chunk.length;
    if (total > limit) {
      throw new FileError("file_too_large", `${what} is larger than ${describeSize(limit)}; split it into parts`);
    }
    for (let at = 0; at < chunk.length; ) {
      const part = chunk.subarray(at, at + BLOCK - filled);
      block.set(part, filled);
      at += part.length;
      filled += part.length;
      if (filled < BLOCK) break;
      yield block;
      block = Buffer.allocUnsafe(BLOCK);
      filled = 0;
    }
  }
  if (filled > 0) yield block.subarray(0, filled);
}

/**
 * Holds back a stretch of blocks that look like filler, and refuses one that grows too long before any is parsed.
 * Parsing 64 MiB of empty lines would take minutes.
 */
async function* unlessFiller(
  source: AsyncIterable<Buffer>,
  isFiller: (block: Buffer) => boolean,
  problem: string,
): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const block of source) {
    held.push(block);
    size = isFiller(block) ? size + block.length : 0;
    if (size > LIMITS.heldBytes) throw new FileError("file_too_large", problem);
    if (size === 0) yield* held.splice(0);
  }
  yield* held;
}

const isBlank = (block: Buffer): boolean => !/[^\s\0,;]/.test(block.toString("latin1"));

async function* gunzip(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const unzip = createGunzip({ chunkSize: BLOCK });
  let total = 0;
  const isOutOfProportion = ({ length }: Buffer): boolean => {
    total += length;
    return total > unzip.bytesWritten * LIMITS.packingRatio;
  };
  const problem = `the gzip data unpacks to over ${LIMITS.packingRatio} times its size; if that is right, send it unpacked`;
  try {
    // The pipeline's error also reaches whoever iterates its last stream.
    yield* unlessFiller(
      pipeline(source, unzip, () => {}),
      isOutOfProportion,
      problem,
    );
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new FileError("damaged_gzip", `the gzip data is damaged or cut off (${(error as Error).message})`);
  }
}

export interface Unpacked {
  gzipped: boolean;
  /** The first block; empty for an empty file. */
  start: Buffer;
  bytes: AsyncIterable<Buffer>;
  close: () => Promise<unknown>;
}

export async function unpack(source: AsyncIterable<Uint8Array>): Promise<Unpacked> {
  const upload = await peek(blocks(source, LIMITS.uploadBytes, "the file"), () => true);
  const gzipped = upload.head[0]?.[0] === 0x1f && upload.head[0][1] === 0x8b;
  const { head, all, close } = gzipped
    ? await peek(blocks(gunzip(upload.all), LIMITS.unpackedBytes, "the unpacked file"), () => true)
    : upload;
  const problem = `the file holds over ${describeSize(LIMITS.heldBytes)} of nothing but spaces and empty rows; remove them`;
  return { gzipped, start: head[0] ?? Buffer.alloc(0), bytes: unlessFiller(all, isBlank, problem), close };
}
