import type { IncomingMessage } from "node:http";
import { LIMITS, peek } from "@compactor/formats";
import { Refusal } from "../http/problems.ts";

const READ_AHEAD_BYTES = 1024 * 1024;
const STALL_MS = 30_000;

export interface Upload {
  bytes: AsyncIterable<Buffer>;
  /** Whether the whole upload has arrived, so that reading it never waits for the caller. */
  isWhole: boolean;
  /** Aborts when the caller disconnects, since even a small upload may unpack into much work. */
  signal: AbortSignal;
}

const cutOff = (): Refusal => new Refusal("malformed_request", "The upload was cut off. Nothing was stored.");

/** Hands a request's body to `use`, once its first megabyte is here. Whatever `use` leaves unread is discarded. */
export async function withUpload<Result>(
  request: IncomingMessage,
  use: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  if (Number(request.headers["content-length"]) > LIMITS.uploadBytes) {
    throw new Refusal("file_too_large", "The file is larger than 2 GiB. Pack it with gzip, or split it into parts.");
  }
  // Destroying the request would close the socket before the answer is sent.
  const chunks: AsyncIterator<Buffer> = request.iterator({ destroyOnReturn: false });
  const { socket } = request;
  const caller = new AbortController();
  const onLeaving = (): void => caller.abort(cutOff());
  socket.once("close", onLeaving);
  try {
    let size = 0;
    const { all } = await peek(unlessStalled(chunks), ({ length }) => {
      size += length;
      return size >= READ_AHEAD_BYTES;
    });
    return await use({ isWhole: size < READ_AHEAD_BYTES, bytes: all, signal: caller.signal });
  } finally {
    socket.off("close", onLeaving);
    // The rest is read and discarded, since a caller that is still sending reads no answer until it has finished.
    void chunks.return?.().then(() => request.resume());
  }
}

async function* unlessStalled(chunks: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
  for (let chunk = await nextChunk(chunks); chunk; chunk = await nextChunk(chunks)) yield chunk;
}

function nextChunk(chunks: AsyncIterator<Buffer>): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const stalled = `No byte of the upload came for ${STALL_MS / 1000} seconds. Nothing was stored.`;
    const timer = setTimeout(() => reject(new Refusal("upload_stalled", stalled)), STALL_MS);
    chunks
      .next()
      .then(
        ({ value }) => resolve(value),
        () => reject(cutOff()),
      )
      .finally(() => clearTimeout(timer));
  });
}
