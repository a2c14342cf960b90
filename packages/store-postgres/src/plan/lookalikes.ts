import { query, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import { isMergeable } from "../edges/mergeable.ts";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";

const SEPARATORS = " ._-\t\n\v\f\r";
const WIDE_SPACES = "[\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff]";
const NOT_ASCII = "[^\\x01-\\x7f]+";

/**
 * An expression that is equal for texts that fold alike, and for a few others. PostgreSQL's idea of case depends on its
 * locale, so characters outside ASCII are only counted.
 */
function outlineOf(text: SQL): SQL {
  // One `translate` would take several times as long as all these.
  const bare = (ascii: SQL): SQL =>
    [...SEPARATORS].reduce((rest, separator) => sql`replace(${rest}, ${separator}, '')`, sql`lower(${ascii})`);
  return sql`case when octet_length(${text}) = length(${text}) or getdatabaseencoding() <> 'UTF8' then ${bare(text)} else (
    select ${bare(sql`ascii`)} || repeat('?', length(composed) - length(ascii))
    from regexp_replace(normalize(${text}, nfc), ${WIDE_SPACES}, '', 'g') composed,
      regexp_replace(composed, ${NOT_ASCII}, '', 'g') ascii) end`;
}

/** A fact that is a JSON document never folds: programs read its keys and values. */
export async function readLookalikes(tx: Tx, scope: Scope): Promise<string[][]> {
  if (scope.table.mapped.fact?.baseType.startsWith("json")) return [];
  const e = Row.of(scope.table, "e");
  const [source, relation, target, fact] = e.contentFields;
  const sets = await query<{ ids: string[] }>(
    tx,
    sql`select array_agg(id) as ids from (
        select ${e.id} as id, hashtextextended(${fact}, hashtextextended(${relation}, 0)) as spelling,
          hashtextextended(${outlineOf(sql`(${relation} || ' ' || ${fact})`)},
            hashtextextended(${source}, hashtextextended(${target}, 0))) as outline
        from ${scope.table.sql} e where ${isMergeable(scope, e)} order by outline
      ) outlined group by outline having min(spelling) <> max(spelling) order by outline`,
  );
  return sets.map(({ ids }) => ids);
}
