import type { Instant } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";

/** Converts PostgreSQL's text for a time in UTC. */
export function toInstant(text: string): Instant;
export function toInstant(text: string | null): Instant | null;
export function toInstant(text: string | null): Instant | null {
  return text?.replace(" ", "T").replace("+00", "Z") ?? null;
}

export const timestamp = (instant: Instant): SQL => sql`${instant}::timestamptz`;

export const textArray = (values: readonly string[]): SQL => sql`${sql.param(values)}::text[]`;

export const integerArray = (values: readonly number[]): SQL => sql`${`{${values.join()}}`}::integer[]`;

export const jsonb = (value: unknown): SQL => sql`${JSON.stringify(value)}::jsonb`;

/** Many rows in one parameter, as the table `v` with the given column definitions. */
export const records = (rows: readonly object[], columns: string): SQL =>
  sql`json_to_recordset(${JSON.stringify(rows)}::json) as v(${sql.raw(columns)})`;

export const list = (items: SQL[]): SQL => sql.join(items, sql`, `);

/** 132 bits of SHA-256. */
export const digest = (text: SQL): SQL => sql`left(encode(sha256(convert_to(${text}, 'UTF8')), 'base64'), 22)`;
