import type { KeptReason } from "@compactor/contract";

export const LISTED_PER_REASON = 10_000;

/**
 * Returns a function that accepts only the first kept pairs of each reason. A large group has millions, which nobody
 * would read.
 */
export function listingQuota(): (reason: KeptReason) => boolean {
  const listed = new Map<KeptReason, number>();
  return (reason) => {
    const count = (listed.get(reason) ?? 0) + 1;
    listed.set(reason, count);
    return count <= LISTED_PER_REASON;
  };
}
