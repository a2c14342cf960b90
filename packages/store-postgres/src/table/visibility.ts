import { DatabaseError, list, query, type Tx, withoutData } from "@compactor/ledger/sql";
import type { Problem } from "@compactor/store";
import { sql } from "drizzle-orm";
import type { Mapping } from "./mapping.ts";
import { Unfit } from "./problems.ts";
import type { Shape } from "./shape.ts";
import { readerOfAlias } from "./slot.ts";

/** Throws `Unfit` if rows would be hidden from a run. Only plans a query, and reads no row. */
export async function requireRowsVisible(tx: Tx, { name, isView }: Shape, { mapped }: Mapping): Promise<void> {
  const deletedAt = isView ? mapped.deleted_at : undefined;
  // With this setting, the plan shows whether the view's own condition excludes all soft-deleted rows.
  if (deletedAt) await tx.execute(sql`set local constraint_exclusion = on`);
  const e = readerOfAlias("e");
  const softDeleted = deletedAt ? sql`${e(deletedAt)} is not null` : sql`true`;
  const lookups = Object.values(mapped).filter(({ lookup }) => lookup);
  const probe = sql`select ${list(lookups.map(e))} from ${sql.raw(name)} e where ${softDeleted}`;
  const plan = await query(tx, sql`explain (format json) ${probe}`).catch((error: unknown) => {
    const cause = withoutData(error);
    const problem = cause instanceof DatabaseError && problems[cause.code]?.(cause);
    throw problem ? new Unfit(name, [problem]) : cause;
  });
  if (!deletedAt || !JSON.stringify(plan).includes('"One-Time Filter":"false"')) return;
  const what = `the view hides the rows in which "${deletedAt.name}" is set, so undo could not find them`;
  throw new Unfit(name, [{ what, fix: "keep this view for your readers, and describe the table under it" }]);
}

const problems: Record<string, (cause: DatabaseError) => Problem> = {
  42501: unreadable,
  42883: ({ message }) => ({
    what: `a key cannot be compared with the other table's (${message})`,
    fix: 'pair columns of one type in "on"',
  }),
};

function unreadable({ message, routine }: DatabaseError): Problem {
  const fix =
    routine === "check_enable_rls"
      ? "ALTER ROLE … BYPASSRLS, for the role in DATABASE_URL or, under a view, for the view's owner"
      : "GRANT USAGE on its schema, and SELECT on it, to the role in DATABASE_URL";
  return { what: `its rows cannot all be read (${message})`, fix };
}
