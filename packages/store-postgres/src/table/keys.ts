// Ids and projects arrive as text, and are compared in their column's own type and collation, so that its index serves.

import { textArray } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Column } from "./catalog.ts";
import type { TableDescription } from "./description.ts";
import { integerTypes, textTypes } from "./field-types.ts";
import { literal } from "./json-path.ts";
import { escapeRegExp, type Reader, type Slot } from "./slot.ts";

const WITH_DASHES = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/** An MD5 hash, which a program computes to ask for a row, has 32 digits too. So these must show a generated UUID. */
const WITHOUT_DASHES = "[0-9a-f]{12}[1467][0-9a-f]{3}[89ab][0-9a-f]{15}";
export const UUID = `^(?:${WITH_DASHES}|${WITHOUT_DASHES})$`;
/** As a column of the type `uuid` spells it. */
const uuid = new RegExp(`^${WITH_DASHES}$`);

export const isText = (column: Column): boolean => textTypes.includes(column.baseType);

function comparedAs(column: Column): string {
  if (["uuid", "bpchar"].includes(column.baseType)) return column.baseType;
  return isText(column) ? "text" : "bigint";
}

const indexed = (row: Reader, slot: Slot): SQL => (comparedAs(slot) === "text" ? sql`${row(slot)}::text` : row(slot));

export function equals(row: Reader, slot: Slot, text: SQL): SQL {
  if (!slot.sharedKey) return sql`${indexed(row, slot)} = (${text})::${sql.raw(comparedAs(slot))}`;
  const { slot: key, ambiguous, addedPrefix } = slot.sharedKey;
  // For an ordinary name, the planner drops the second condition.
  return sql`(${equals(row, key, sql`regexp_replace(${text}, ${literal(addedPrefix)}, '')`)}
    and (${text} !~ ${literal(ambiguous)} or ${row(slot)} = ${text}))`;
}

export function isIn(row: Reader, slot: Slot, keys: readonly string[]): SQL {
  const possible = textArray(keys.filter((key) => canHold(slot, key)));
  return sql`${indexed(row, slot)} = any(${possible}::${sql.raw(comparedAs(slot))}[])`;
}

/** Only one spelling names a key: else `007` and `7` would be one project with two locks. */
export function canHold({ baseType }: Pick<Column, "baseType">, key: string): boolean {
  if (baseType === "uuid") return uuid.test(key);
  if (!integerTypes.includes(baseType)) return true;
  return /^(0|-?[1-9]\d{0,18})$/.test(key) && BigInt.asIntN(64, BigInt(key)) === BigInt(key);
}

/** Of an id of several columns; none if it is not one. */
export function partsOfId(id: string): string[] {
  try {
    const parts: unknown = JSON.parse(id);
    return Array.isArray(parts) && !id.includes("\\u0000") ? parts.map(String) : [];
  } catch {
    return [];
  }
}

/** A regular expression for the projects within reach, which PostgreSQL and JavaScript read alike. */
export function namespacePattern({ namespaces = ["*"] }: TableDescription): string {
  const patterns = namespaces.map((name) => name.split(/\*+/).map(escapeRegExp).join(".*"));
  return `^(?:${patterns.join("|")})$`;
}
