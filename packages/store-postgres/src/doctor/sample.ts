// Checks that read rows. They read a bounded number, and report names and counts, never a value.

import { list, queryOne, type Tx } from "@compactor/ledger/sql";
import { FieldRules, fieldsOf } from "@compactor/rules";
import { error, type Finding, passed, warning } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";

const SAMPLE_ROWS = 50_000;
const MOST_GROUPS = 1000;

/** The first rows that a scan meets. Rows picked at random would seldom include both of two copies. */
const sampleOf = (table: EdgeTable): SQL => sql`(select * from ${table.sql} limit ${SAMPLE_ROWS})`;

const among = (rows: number): string =>
  `among ${rows < SAMPLE_ROWS ? "all" : "the first"} ${rows.toLocaleString("en-US")} rows`;

export async function findRepeatedIds(tx: Tx, table: EdgeTable): Promise<Finding[]> {
  if (table.hasUniqueIds) return [];
  const e = Row.of(table, "e");
  const { rows, repeated } = await queryOne<{ rows: number; repeated: number }>(
    tx,
    sql`select sum(rows)::integer as rows, count(*) filter (where rows > 1 and id is not null)::integer as repeated
      from (select ${e.project}, ${e.id} as id, count(*) as rows from ${sampleOf(table)} e group by 1, 2) ids`,
  );
  if (repeated === 0) return [];
  const what = `values of "${table.mapped.id.name}" that repeat within a project, ${among(rows)}: ${repeated}`;
  return [error("id", { what, fix: "map id to a column that is unique within a project" })];
}

/** A column that is ignored, or is bookkeeping by its name, keeps no rows apart. Yet it may be what tells them apart. */
export async function findDifferingColumns(tx: Tx, table: EdgeTable): Promise<Finding[]> {
  const rules = new FieldRules({}, table.fieldChoice);
  const mustAgree = (name: string): boolean =>
    !rules.agree(
      { match: "", hasSentence: true, fields: fieldsOf([[name, 1]]) },
      { match: "", hasSentence: true, fields: new Map() },
    );
  const unmapped = table.others.filter(({ name }) => !mustAgree(name));
  if (unmapped.length === 0) return [];

  const e = Row.of(table, "e");
  const key = sql`row(${e.project}, ${e.hash}, ${e.match})::text`;
  const differs = unmapped.map((column) => sql`count(distinct md5(row(${e.unclaimed(column)})::text)) > 1`);
  const counts = unmapped.map((_, place) => sql`count(*) filter (where differs[${place + 1}])`);
  const { rows, groups, differing } = await queryOne<{ rows: number; groups: number; differing: number[] }>(
    tx,
    sql`with sample as materialized ${sampleOf(table)},
      copies as (
        select ${key} from sample e where ${e.isLive} and ${e.isWhole} group by 1 having count(*) > 1 limit ${MOST_GROUPS}
      ), compared as (
        select ${key}, array[${list(differs)}] as differs from sample e
        where ${e.isLive} and ${e.isWhole} and ${key} in (table copies) group by 1
      )
      select (select count(*) from sample)::integer as rows, count(*)::integer as groups,
        to_json(array[${list(counts)}]) as differing from compared`,
  );
  const loss = table.mapped.deleted_at ? "" : ", and the older rows' values go when the undo window closes";
  const findings = unmapped.flatMap(({ name }, place) => {
    if (!differing[place]) return [];
    return warning("match_also", {
      what: `"${name}" differs within ${differing[place]} of ${groups} groups of exact copies ${among(rows)}`,
      fix: `if it tells facts or owners apart, add it to match_also; otherwise these merge${loss}`,
    });
  });
  if (findings.length > 0) return findings;
  return [passed("match_also", `no column that is taken for bookkeeping differs between exact copies, ${among(rows)}`)];
}
