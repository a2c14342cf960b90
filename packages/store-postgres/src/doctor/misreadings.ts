// A preset fits any table with the right columns, yet what matters lies inside their JSON, and a library may spell that
// otherwise in another version. So these checks read a bounded number of rows, and report counts, never a value.
import { queryOne, type Tx } from "@compactor/ledger/sql";
import { error, type Finding, passed, warning } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { namespacePattern, UUID } from "../table/keys.ts";
import { Row } from "../table/row.ts";
import { readerOfAlias } from "../table/slot.ts";

const SAMPLE_ROWS = 50_000;
const OVERRIDE = "check the table's name, and map the right key in the columns of EDGE_TABLE";

/** Counts the rows `e` of a sample for which each condition holds. */
function countIn<Name extends string>(
  tx: Tx,
  table: string,
  conditions: Record<Name, SQL>,
): Promise<Record<Name, number>> {
  const counts = Object.entries<SQL>(conditions).map(
    ([name, holds]) => sql`count(*) filter (where ${holds})::integer as ${sql.identifier(name)}`,
  );
  return queryOne(
    tx,
    sql`select ${sql.join(counts, sql`, `)} from (select * from ${sql.raw(table)} limit ${SAMPLE_ROWS}) e`,
  );
}

export async function findMisreadings(tx: Tx, table: EdgeTable): Promise<Finding[]> {
  if (!table.preset) return [];
  const findings = [...(await inEdges(tx, table)), ...(await inReferences(tx, table))];
  return findings.length > 0
    ? findings
    : [passed("preset", `the preset ${table.preset} reads the rows that were sampled`)];
}

async function inEdges(tx: Tx, table: EdgeTable): Promise<Finding[]> {
  const { name, description, mapped } = table;
  const e = Row.of(table, "e");
  const json = sql`${e.raw("attributes")}::jsonb`;
  const hasKeyLike = (pattern: string): SQL =>
    sql`exists (select from jsonb_each_text(case when jsonb_typeof(${json}) = 'object' then ${json} end)
      where key ~* ${pattern} and value <> '')`;
  const isInReach = sql`${e.project} ~ ${namespacePattern(description)}`;
  const counts = await countIn(tx, name, {
    rows: sql`true`,
    inReach: isInReach,
    withUuid: sql`${isInReach} and ${e.id} ~* ${UUID}`,
    fact: sql`${isInReach} and ${e.contentFields[3]} = ''`,
    project: sql`${e.project} is null and ${hasKeyLike("^(user|agent|run).?id$")}`,
    created_at: sql`${isInReach} and ${e.time("created_at")} is null and ${hasKeyLike("^created")}`,
  });

  const findings = (["fact", "project", "created_at"] as const).flatMap((field) => {
    const what = `rows whose ${field} cannot be read from "${mapped[field]?.name}": ${counts[field]} of ${counts.rows}`;
    return counts[field] > 0 ? error("preset", { what, fix: OVERRIDE }) : [];
  });
  if (counts.rows > 0 && counts.inReach === 0 && counts.project === 0) {
    const problem = description.namespaces
      ? {
          what: `"namespaces" matches none of ${counts.rows} rows`,
          fix: `name some of those in "${mapped.project?.name}"`,
        }
      : { what: `none of ${counts.rows} rows has a project in "${mapped.project?.name}"`, fix: OVERRIDE };
    // In a large table, the memories may all lie beyond the sample.
    findings.push((counts.rows < SAMPLE_ROWS ? error : warning)("preset", problem));
  }
  if (description.uuid_ids_only && counts.withUuid < counts.inReach) {
    const what = `rows that runs pass over, as their key is not a UUID: ${counts.inReach - counts.withUuid} of ${counts.inReach}`;
    findings.push(warning("preset", { what, fix: 'if no program asks for them by key, add "uuid_ids_only": false' }));
  }
  return findings;
}

/** A preset knows every spelling of the list by which a row names memories, so each row must have one of them. */
async function inReferences(tx: Tx, { references }: EdgeTable): Promise<Finding[]> {
  const findings: Finding[] = [];
  const lists = references.filter(({ table, deletesEmpty }) => deletesEmpty && !table.flaw);
  for (const name of new Set(lists.map(({ table }) => table.name))) {
    const slots = lists.flatMap(({ table, slot }) => (table.name === name ? slot : []));
    const values = sql.join(slots.map(readerOfAlias("e")), sql`, `);
    const { unread } = await countIn(tx, name, { unread: sql`num_nonnulls(${values}) = 0` });
    if (unread === 0) continue;
    const what = `rows of ${name} without ${slots.map((slot) => `"${slot.name}"`).join(" or ")}: ${unread}`;
    findings.push(error("preset", { what, fix: 'name the key that lists their memories in "references"' }));
  }
  return findings;
}
