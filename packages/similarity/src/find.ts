import type { Pairs } from "./pairs.ts";
import { plainScan } from "./plain-scan.ts";
import { checkRequest, type ScanRequest } from "./request.ts";

/** All pairs whose float64 cosine is strictly above the threshold. Throws `TooManyPairs` early past `maxPairs`. */
export async function findSimilarPairs(request: ScanRequest): Promise<Pairs> {
  checkRequest(request);
  request.signal?.throwIfAborted();
  const pairs = plainScan(request);
  request.onProgress?.(1);
  return pairs;
}
