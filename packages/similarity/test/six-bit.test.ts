import { expect, test } from "vitest";
import { syntheticVectors } from "../../../bench/vectors.ts";
import { cosine, dot } from "../src/cosine.ts";
import { SixBitCodec } from "../src/index.ts";

test.for([1, 2, 7, 768])(
  "a six-bit copy of %i numbers misses its vector by the small angle that it reports",
  (dimensions) => {
    const codec = new SixBitCodec(dimensions);
    const data = new Uint8Array(5 + codec.bytes);
    for (const vector of syntheticVectors({ count: 20, dimensions, isotropic: true })) {
      const lopsided = vector.map((value, place) => (place === 0 ? -0.7 : value / 2));
      for (const given of [
        vector,
        lopsided,
        vector.map((value) => value * 1e30),
        vector.map((value) => value * 1e-30),
      ]) {
        const angle = codec.encode(given, data, 5);
        const copy = codec.decode(data, 5);
        expect(cosine(dot(given, copy), dot(given, given), dot(copy, copy))).toBeCloseTo(Math.cos(angle), 12);
        expect(angle).toBeLessThan(0.08);
      }
    }
  },
);
