import { digest, type Tx, toInstant } from "@compactor/ledger/sql";
import type { Mark, MarksWanted } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import { copyOut, textAt } from "../edges/binary-copy.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";

export async function readMarks(
  tx: Tx,
  table: EdgeTable,
  project: string,
  wanted: MarksWanted,
  onMark: (mark: Mark) => void,
): Promise<void> {
  const e = Row.of(table, "e");
  const rest = digest(sql`row(${e.content}, ${e.time("created_at")}, ${e.traits})::text`);
  const columns = [e.id, e.start, e.end, e.time("deleted_at"), rest, ...vectorMarks(table, e, wanted)];
  const texts = columns.map((column) => sql`coalesce((${column})::text, '')`);
  const statement = sql`select ${sql.join(texts, sql`, `)} from ${table.sql} e where ${e.inProject(project)}`;
  await copyOut(tx, statement, (row) =>
    onMark({
      id: textAt(row, 0),
      t_valid: toInstant(textAt(row, 1) || null),
      t_invalid: toInstant(textAt(row, 2) || null),
      deleted_at: toInstant(textAt(row, 3) || null),
      rest: textAt(row, 4),
      vectorVersion: textAt(row, 5),
      vector: textAt(row, 6),
    }),
  );
}

/**
 * A row's `xmin` and `ctid` stand in for its vector, which spares reading that, unless the table is a view or the
 * vector lies in another table.
 */
function vectorMarks(table: EdgeTable, e: Row, { vectors, exactFor }: MarksWanted): [version: SQL, exact: SQL] {
  if (!vectors || !table.mapped.embedding) return [sql`null`, sql`null`];
  const ifCompared = (mark: SQL): SQL => sql`case when ${e.isLive} and ${e.hasVector} then ${mark} end`;
  const exact = ifCompared(sql`sha256(array_send(${e.raw("embedding")}::real[]))`);
  const isWanted = sql`${e.id} in (select json_array_elements_text(${JSON.stringify(exactFor)}::json))`;
  const isElsewhere = table.isView || table.mapped.embedding.lookup;
  return [isElsewhere ? exact : ifCompared(sql`concat(e.xmin, e.ctid)`), sql`case when ${isWanted} then ${exact} end`];
}
