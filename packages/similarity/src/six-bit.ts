import { dot } from "./cosine.ts";

const LEVELS = 64;
/** The table that finds a number's level has this many entries for each multiple of a typical number's size. */
const STEPS = 32;

/**
 * Encodes a vector's direction in six bits for each number. The levels lie further apart the larger they are, since
 * some models keep much of every vector in a few numbers.
 */
export class SixBitCodec {
  readonly bytes: number;
  readonly #values: Float32Array;
  readonly #levels: Uint8Array;
  readonly #decoded: Float32Array;

  constructor(readonly dimensions: number) {
    this.bytes = 3 * Math.ceil(dimensions / 4);
    this.#decoded = new Float32Array(4 * Math.ceil(dimensions / 4));
    const middle = (LEVELS - 1) / 2;
    const reach = Math.ceil(Math.sqrt(dimensions)) + 1;
    const gap = Math.asinh(reach) / middle;
    this.#values = Float32Array.from({ length: LEVELS }, (_, level) => Math.sinh(gap * (level - middle)));
    this.#levels = Uint8Array.from({ length: 2 * reach * STEPS }, (_, step) =>
      Math.round(middle + Math.asinh((step + 0.5) / STEPS - reach) / gap),
    );
  }

  /** Encodes a vector that `Vectors` would accept. Returns the angle between it and its decoded copy. */
  encode(vector: Float32Array, into: Uint8Array, at: number): number {
    const values = this.#values;
    const levels = this.#levels;
    const length = Math.sqrt(dot(vector, vector));
    const scale = (STEPS * Math.sqrt(this.dimensions)) / length;
    const zero = levels.length / 2;
    let product = 0;
    let squares = 0;
    for (let i = 0, end = at; i < vector.length; end += 3) {
      let four = 0;
      for (let shift = 0; shift < 24 && i < vector.length; shift += 6, i++) {
        const level = levels[((vector[i] as number) * scale + zero) | 0] as number;
        const value = values[level] as number;
        product += value * (vector[i] as number);
        squares += value * value;
        four |= level << shift;
      }
      into[end] = four;
      into[end + 1] = four >> 8;
      into[end + 2] = four >> 16;
    }
    return Math.acos(Math.min(product / length / Math.sqrt(squares), 1));
  }

  /** Returns the copy in an array that the next call overwrites. */
  decode(from: Uint8Array, at: number): Float32Array {
    const values = this.#values;
    const decoded = this.#decoded;
    for (let i = 0, next = at; i < decoded.length; i += 4, next += 3) {
      const four = (from[next] as number) | ((from[next + 1] as number) << 8) | ((from[next + 2] as number) << 16);
      decoded[i] = values[four & 63] as number;
      decoded[i + 1] = values[(four >> 6) & 63] as number;
      decoded[i + 2] = values[(four >> 12) & 63] as number;
      decoded[i + 3] = values[four >> 18] as number;
    }
    return decoded.subarray(0, this.dimensions);
  }
}

/** A pair above `threshold` stays above this when one of the two is turned by up to `angle`. */
export const widenThreshold = (threshold: number, angle: number): number =>
  Math.cos(Math.acos(threshold) + angle + 1e-5);
