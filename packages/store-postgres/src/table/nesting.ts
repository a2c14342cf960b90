// Plain SQL can nest JSON far deeper than an import may, and deeper than JavaScript can write it out again.
import { type SQL, sql } from "drizzle-orm";
import { literal } from "./json-path.ts";
import type { Reader, Slot } from "./slot.ts";

const DEEPEST = 500;
export const TOO_DEEP = `nested more than ${DEEPEST} levels deep`;

/** Whether any of the slots holds JSON that is nested too deeply. It is never null. */
export function isTooDeep(row: Reader, slots: (Slot | undefined)[]): SQL {
  const each = slots.flatMap((slot) => {
    if (!slot?.baseType.startsWith("json")) return [];
    const value = row(slot);
    // The type `json` can hold a NUL, which `jsonb` refuses.
    const json = slot.baseType === "jsonb" ? value : sql`replace(${value}::text, ${"\\u0000"}, ${"\\u0001"})::jsonb`;
    // Each level takes two bytes or more, so most values need not be read.
    return sql`case when pg_column_size(${value}) >= ${sql.raw(String(2 * DEEPEST))} or pg_column_compression(${value}) is not null
      then ${json} @? ${literal(`strict $.**{${DEEPEST + 1}}`)} end`;
  });
  return sql`((${sql.join([...each, sql`false`], sql` or `)}) is true)`;
}
