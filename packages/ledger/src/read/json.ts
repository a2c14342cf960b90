import { type SQL, sql } from "drizzle-orm";

/**
 * A time as the API writes it in JSON. A user's table may write infinity for a time that it lacks, which becomes null.
 */
export const timeJson = (time: SQL): SQL =>
  sql`case when isfinite(${time}) then (to_json(${time} at time zone 'UTC') #>> '{}') || 'Z' end`;

/** The arguments of `json_build_object` for an `EdgeSummary`. */
export function summaryFields(id: SQL, content: SQL[], times: [valid: SQL, invalid: SQL, created: SQL]): SQL {
  const [source, relation, target, fact] = content.map((text) => sql`coalesce(${text}, '')`);
  const [valid, invalid, created] = times.map(timeJson);
  return sql`'id', ${id}, 'source', ${source}, 'relation', ${relation}, 'target', ${target}, 'fact', ${fact},
    't_valid', ${valid}, 't_invalid', ${invalid}, 'created_at', ${created}`;
}
