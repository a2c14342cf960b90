/// <reference lib="es2024.sharedmemory" />
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// V8 does not count shared buffers when it decides to collect garbage, so those of finished scans would pile up by
// the gigabyte. This file asks for the collections that ordinary buffers would have caused.

const BYTES_BETWEEN_COLLECTIONS = 64 * 2 ** 20;

let collectGarbage: (() => void) | undefined;
let droppedBytes = 0;

interface ArrayKind<Typed> {
  new (buffer: SharedArrayBuffer, offset: number, length: number): Typed;
  BYTES_PER_ELEMENT: number;
}

export function sharedArray<Typed>(Kind: ArrayKind<Typed>, length: number): Typed {
  const bytes = length * Kind.BYTES_PER_ELEMENT;
  // A growable buffer is mapped straight from the system and goes back to it; malloc would keep the pages.
  return new Kind(new SharedArrayBuffer(bytes, { maxByteLength: bytes }), 0, length);
}

/** Counts the bytes of shared arrays that nothing refers to any longer, and collects garbage once they add up. */
export function noteDropped(bytes: number): void {
  droppedBytes += bytes;
  if (droppedBytes < BYTES_BETWEEN_COLLECTIONS) return;
  droppedBytes = 0;
  if (!collectGarbage) {
    setFlagsFromString("--expose-gc");
    collectGarbage = runInNewContext("gc") as () => void;
    setFlagsFromString("--no-expose-gc");
  }
  collectGarbage();
}
