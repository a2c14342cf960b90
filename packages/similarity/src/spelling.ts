const BITS = 10;
export const SPELLING_DIMENSIONS = 2 ** BITS;

const SHORTEST_RUN = 3;
const LONGEST_RUN = 4;

/**
 * A vector whose cosine with another says how alike two texts are spelled, in any language and with no model. Each run of
 * 3 or 4 characters is hashed to one of its numbers. The hash also gives a sign, so that collisions cancel out.
 */
export function spellingOf(text: string): Float32Array {
  const words = ` ${text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim()} `;
  const vector = new Float32Array(SPELLING_DIMENSIONS);
  for (let start = 0; start + SHORTEST_RUN <= words.length; start++) {
    // FNV-1a, then one round of mixing, since FNV's high bits hardly depend on the last character.
    let hash = 0x811c9dc5;
    for (let length = 1; length <= LONGEST_RUN && start + length <= words.length; length++) {
      hash = Math.imul(hash ^ words.charCodeAt(start + length - 1), 0x01000193);
      if (length < SHORTEST_RUN) continue;
      const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
      const place = mixed >>> (32 - BITS);
      vector[place] = Number(vector[place]) + (mixed & (1 << (31 - BITS)) ? -1 : 1);
    }
  }
  return vector;
}
