import { setFlagsFromString } from "node:v8";

/**
 * By default V8 lets a small heap grow so little that the socket buffers of a long read start a full collection several
 * times a second, which costs as much as the reading.
 */
export function letHeapDouble(): void {
  setFlagsFromString("--heap-growing-percent=100");
}
