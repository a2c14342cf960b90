/// <reference lib="es2024.sharedmemory" />
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// V8 does not count shared buffers when it decides to collect garbage, so those of finished scans would pile up by
// the gigabyte. This file asks for the collections that ordinary buffers would have caused.

const BYTES_BETWEEN_COLLECTIONS = 128 * 2 ** 20;
const QUIET_MS = 2_000;

let collectGarbage: (() => void) | undefined;
let bytesSinceCollection = 0;
let bytesSinceQuiet = 0;
let quiet: NodeJS.Timeout | undefined;

function collect(): void {
  if (!collectGarbage) {
    setFlagsFromString("--expose-gc");
    collectGarbage = runInNewContext("gc") as () => void;
    setFlagsFromString("--no-expose-gc");
  }
  bytesSinceCollection = 0;
  collectGarbage();
}

interface ArrayKind<Typed> {
  new (buffer: SharedArrayBuffer, offset: number, length: number): Typed;
  BYTES_PER_ELEMENT: number;
}

export function sharedArray<Typed>(Kind: ArrayKind<Typed>, length: number): Typed {
  const bytes = length * Kind.BYTES_PER_ELEMENT;
  bytesSinceCollection += bytes;
  bytesSinceQuiet += bytes;
  // A growable buffer is mapped straight from the system and goes back to it; malloc would keep the pages.
  return new Kind(new SharedArrayBuffer(bytes, { maxByteLength: bytes }), 0, length);
}

/** For when a new set of vectors starts to grow. While it grows, a collection would find nothing more. */
export function releaseSharedIfDue(): void {
  if (bytesSinceCollection > BYTES_BETWEEN_COLLECTIONS) collect();
}

/** For the end of a scan. It waits, as the caller still holds its vectors. */
export function releaseSharedSoon(): void {
  clearTimeout(quiet);
  if (bytesSinceQuiet < BYTES_BETWEEN_COLLECTIONS) return;
  quiet = setTimeout(() => {
    bytesSinceQuiet = 0;
    collect();
  }, QUIET_MS).unref();
}
