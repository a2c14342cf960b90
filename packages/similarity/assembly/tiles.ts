// The loops over int16 rows. `width` and `head` count numbers and are multiples of 8. A panel holds the heads of 16
// rows, interleaved two numbers at a time, so that one instruction advances the dot products of four rows.

/** Packs rows into panels, filling the last one with zero rows. */
export function pack(rows: usize, count: usize, width: usize, head: usize, panels: usize): void {
  for (let row: usize = 0; row < ((count + 15) & ~15); row++) {
    const out = panels + (row & ~15) * head * 2 + (row & 15) * 4;
    for (let i: usize = 0; i < head; i += 2) {
      store<i32>(out + i * 32, row < count ? load<i32>(rows + (row * width + i) * 2) : 0);
    }
  }
}

/** Writes −|head|²/2 for each row, and for the rows that fill the last panel a number too low to pass any limit. */
export function writeBiases(rows: usize, count: usize, width: usize, head: usize, biases: usize): void {
  for (let row: usize = 0; row < ((count + 15) & ~15); row++) {
    store<i32>(biases + row * 4, row < count ? -(squaredLength(rows + row * width * 2, head) >> 1) : i32.MIN_VALUE);
  }
}

/** Writes bias + dot product, as int32, for each row and each of `columns` packed rows. Both counts are padded. */
export function multiply(
  rows: usize,
  count: usize,
  width: usize,
  panels: usize,
  biases: usize,
  columns: usize,
  out: usize,
): void {
  for (let row: usize = 0; row < count; row += 2) {
    const a = rows + row * width * 2;
    sweep(a, a + width * 2, width, panels, biases, 0, columns, 0, 0, out + row * columns * 4, false);
  }
}

/**
 * Lists, as `row << 16 | column`, the pairs within the radius, and returns how many. Heads are compared first, by
 * |a − b|² ≤ r² ⇔ a·b − |b|²/2 ≥ (|a|² − r²)/2; the few that pass are compared at full width.
 */
export function sift(
  rows: usize,
  rowCount: usize,
  columns: usize,
  columnCount: usize,
  width: usize,
  head: usize,
  panels: usize,
  biases: usize,
  squaredRadius: i32,
  aboveDiagonal: bool,
  hits: usize,
  out: usize,
): usize {
  let found: usize = 0;
  for (let row: usize = 0; row < rowCount; row += 2) {
    const a = rows + row * width * 2;
    const b = a + width * 2;
    const limitA = ((squaredLength(a, head) - squaredRadius) >> 1) - 1;
    const limitB = row + 1 < rowCount ? ((squaredLength(b, head) - squaredRadius) >> 1) - 1 : i32.MAX_VALUE;
    const from = aboveDiagonal ? row & ~15 : 0;
    const end = sweep(a, b, head, panels, biases, from, columnCount, limitA, limitB, hits, true);
    // One bit a turn: the end of an inner loop over each mask would often be mispredicted.
    for (let hit = hits; hit < end; ) {
      const mask = load<u32>(hit, 4);
      const bit = usize(ctz(mask));
      const first = row + (bit >> 4);
      const second = load<usize>(hit) + (bit & 15);
      const rest = mask & (mask - 1);
      store<u32>(hit, rest, 4);
      hit += usize(rest === 0) << 3;
      if (aboveDiagonal && second <= first) continue;
      const distance =
        head < width ? squaredDistance(rows + first * width * 2, columns + second * width * 2, width) : 0;
      store<usize>(out + found * 4, (first << 16) | second);
      found += usize(distance <= squaredRadius);
    }
  }
  return found;
}

/**
 * Multiplies two rows by one panel after another, in eight registers. When sifting, it writes each panel's first
 * column and a bit for each sum above its row's limit, skipping empty masks; otherwise it writes the sums.
 */
function sweep(
  a: usize,
  b: usize,
  head: usize,
  panels: usize,
  biases: usize,
  from: usize,
  to: usize,
  limitA: i32,
  limitB: i32,
  out: usize,
  sifting: bool,
): usize {
  let panel = panels + from * head * 2;
  for (let column = from; column < to; column += 16) {
    let a0 = v128.load(biases + column * 4, 0);
    let a1 = v128.load(biases + column * 4, 16);
    let a2 = v128.load(biases + column * 4, 32);
    let a3 = v128.load(biases + column * 4, 48);
    let b0 = a0;
    let b1 = a1;
    let b2 = a2;
    let b3 = a3;
    let at: usize = 0;
    do {
      const x = v128.load32_splat(a + at);
      const y = v128.load32_splat(b + at);
      const p0 = v128.load(panel, 0);
      a0 = i32x4.add(a0, i32x4.dot_i16x8_s(x, p0));
      b0 = i32x4.add(b0, i32x4.dot_i16x8_s(y, p0));
      const p1 = v128.load(panel, 16);
      a1 = i32x4.add(a1, i32x4.dot_i16x8_s(x, p1));
      b1 = i32x4.add(b1, i32x4.dot_i16x8_s(y, p1));
      const p2 = v128.load(panel, 32);
      a2 = i32x4.add(a2, i32x4.dot_i16x8_s(x, p2));
      b2 = i32x4.add(b2, i32x4.dot_i16x8_s(y, p2));
      const p3 = v128.load(panel, 48);
      a3 = i32x4.add(a3, i32x4.dot_i16x8_s(x, p3));
      b3 = i32x4.add(b3, i32x4.dot_i16x8_s(y, p3));
      panel += 64;
      at += 4;
    } while (at < head * 2);
    if (sifting) {
      const mask = above(a0, a1, a2, a3, i32x4.splat(limitA)) | (above(b0, b1, b2, b3, i32x4.splat(limitB)) << 16);
      // Always written and kept only if needed: a branch here would often be mispredicted.
      store<usize>(out, column);
      store<i32>(out, mask, 4);
      out += usize(mask !== 0) << 3;
    } else {
      storeFour(out + column * 4, a0, a1, a2, a3);
      storeFour(out + (to + column) * 4, b0, b1, b2, b3);
    }
  }
  return out;
}

function above(s0: v128, s1: v128, s2: v128, s3: v128, limit: v128): i32 {
  const low = i16x8.narrow_i32x4_s(i32x4.gt_s(s0, limit), i32x4.gt_s(s1, limit));
  const high = i16x8.narrow_i32x4_s(i32x4.gt_s(s2, limit), i32x4.gt_s(s3, limit));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

function storeFour(out: usize, s0: v128, s1: v128, s2: v128, s3: v128): void {
  v128.store(out, s0, 0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
}

function squaredLength(row: usize, width: usize): i32 {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < width * 2; at += 16) {
    const part = v128.load(row + at);
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(part, part));
  }
  return total(sums);
}

function squaredDistance(a: usize, b: usize, width: usize): i32 {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < width * 2; at += 16) {
    const gap = i16x8.sub_sat_s(v128.load(a + at), v128.load(b + at));
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(gap, gap));
  }
  return total(sums);
}

function total(sums: v128): i32 {
  const halves = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}
