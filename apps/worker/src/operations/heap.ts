import { setFlagsFromString } from "node:v8";

/**
 * Left to itself, V8 gives a calm heap so little room that the socket buffers of a long read start a full collection
 * several times a second, which costs as much as the reading.
 */
export function letHeapDouble(): void {
  setFlagsFromString("--heap-growing-percent=100");
}
