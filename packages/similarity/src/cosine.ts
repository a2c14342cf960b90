/**
 * The dot product in float64, where products of float32 numbers are exact and can neither overflow nor vanish. The
 * kernel's `dot` adds in this same order, so that both scans agree to the last bit.
 */
export function dot(a: Float32Array, b: Float32Array): number {
  const whole = a.length & ~3;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let i = 0; i < whole; i += 4) {
    sum0 += (a[i] as number) * (b[i] as number);
    sum1 += (a[i + 1] as number) * (b[i + 1] as number);
    sum2 += (a[i + 2] as number) * (b[i + 2] as number);
    sum3 += (a[i + 3] as number) * (b[i + 3] as number);
  }
  let sum = sum0 + sum2 + (sum1 + sum3);
  for (let i = whole; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

export function cosine(product: number, squaredLengthA: number, squaredLengthB: number): number {
  return product / Math.sqrt(squaredLengthA * squaredLengthB);
}
