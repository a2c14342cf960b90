// Rows that no run may merge. A run counts them, so that it can say why it left them and what to try.
import type { Notice } from "@compactor/contract";
import { query, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { UUID } from "../table/keys.ts";
import { TOO_DEEP } from "../table/nesting.ts";
import { Row } from "../table/row.ts";

interface Cause {
  code: string;
  holds: SQL;
  explain(rows: string): string;
}

const EXAMPLES = 5;

/** One notice for each cause. Call it only if some live row is not whole, as it reads the project again. */
export async function explainPassedOver(tx: Tx, { table, project }: Scope): Promise<Notice[]> {
  const e = Row.of(table, "e");
  const causes = causesIn(table, e);
  const which = sql.join(
    causes.map(({ code, holds }) => sql`when ${holds} then ${code}::text`),
    sql` `,
  );
  const found = await query<{ code: string; count: number; ids: string[] | null }>(
    tx,
    sql`select code, count(*)::integer as count, array_agg(left(id, 80) order by id) filter (where place <= ${EXAMPLES} and id is not null) as ids
      from (select *, row_number() over (partition by code order by id) as place from (
        select case ${which} end as code, ${e.id} as id from ${table.sql} e
        where ${e.inProject(project)} and ${e.isLive} and ${e.isWhole} is not true) passed) ranked
      group by code`,
  );
  return causes.flatMap(({ code, explain }) => {
    const { count, ids } = found.find((row) => row.code === code) ?? {};
    const examples = ids ? `, such as ${ids.map((id) => JSON.stringify(id)).join(", ")}` : "";
    return count ? { code, message: explain(`${count}${examples}`) } : [];
  });
}

/** The first that holds is the one that is given. */
function causesIn({ description, mapped }: EdgeTable, e: Row): Cause[] {
  return [
    {
      code: "ids_not_uuids",
      holds: description.uuid_ids_only ? sql`${e.id} !~* ${UUID}` : sql`false`,
      explain: (rows) =>
        `Rows passed over because their key is not a UUID: ${rows}. A program may ask for such a row by its key. ` +
        'If none does, add "uuid_ids_only": false to EDGE_TABLE.',
    },
    {
      code: "nested_too_deeply",
      holds: e.isTooDeep,
      explain: (rows) =>
        `Rows passed over because a field of theirs is ${TOO_DEEP}: ${rows}. Flatten or clear that field.`,
    },
    {
      code: "incomplete_rows",
      holds: sql`true`,
      explain: (rows) =>
        `Rows that cannot merge because they lack an id or ${mapped.source ? "a node" : "a fact"}: ${rows}. ` +
        "If they have one, map it in the columns of EDGE_TABLE.",
    },
  ];
}
