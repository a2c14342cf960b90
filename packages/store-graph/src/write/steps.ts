// The parts of a batch's statement. Each runs once for every one of its `rows`, which its Cypher calls `x`.
import type { Dialect } from "../drivers/driver.ts";
import type { Value } from "../values.ts";

/** Holds if `pattern` finds `e` exactly `found` times (once by default), and the condition `same` is true of it. */
export interface Guard {
  rows: { uuid: string }[];
  pattern: string;
  same: string;
  found?: 0 | 1;
}

export type Guards = Record<string, Guard>;

export type Writes = Record<string, { rows: object[]; clauses: string }>;

export const uuidRow = (uuid: string): { uuid: string } => ({ uuid });

/** A vector is sent as `floats`, and any other value in a vector's property as `other`. */
export const vectorRow = (vector: Value | undefined, { floats }: Dialect): object =>
  vector instanceof Float32Array ? { floats: floats(vector) } : { other: vector ?? null };
