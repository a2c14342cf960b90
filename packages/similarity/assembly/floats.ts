// The loops over float32 rows.

/** The float64 dot product of two float32 rows, added in the same order as `dot` in src/cosine.ts. */
export function dot(a: usize, b: usize, dimensions: usize): f64 {
  const whole = (dimensions & ~3) * 4;
  let low = f64x2.splat(0);
  let high = low;
  for (let at: usize = 0; at < whole; at += 16) {
    low = f64x2.add(low, f64x2.mul(loadTwo(a + at), loadTwo(b + at)));
    high = f64x2.add(high, f64x2.mul(loadTwo(a + at + 8), loadTwo(b + at + 8)));
  }
  const both = f64x2.add(low, high);
  let sum = f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1);
  for (let at = whole; at < dimensions * 4; at += 4) sum += f64(load<f32>(a + at)) * f64(load<f32>(b + at));
  return sum;
}

function loadTwo(at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}

/** Scales a float32 row and rounds it to `width` int16 numbers, padded with zeros. */
export function quantize(row: usize, dimensions: usize, scale: f64, out: usize, width: usize): void {
  const scales = f64x2.splat(scale);
  // Adding 1.5 × 2^52 leaves the nearest integer in the low bits.
  const rounder = f64x2.splat(6755399441055744);
  let i: usize = 0;
  for (; i + 4 <= dimensions; i += 4) {
    const low = f64x2.add(f64x2.mul(loadTwo(row + i * 4), scales), rounder);
    const high = f64x2.add(f64x2.mul(loadTwo(row + i * 4 + 8), scales), rounder);
    v128.store64_lane(out + i * 2, v128.shuffle<i16>(low, high, 0, 4, 8, 12, 0, 4, 8, 12), 0);
  }
  for (; i < dimensions; i++) store<i16>(out + i * 2, i32(nearest(f64(load<f32>(row + i * 4)) * scale)));
  for (; i < width; i++) store<i16>(out + i * 2, 0);
}
