import { type ChangeFilter, type ChangeState, wordsOf } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { holdsWords } from "../read/words.ts";
import { isInChain } from "./chain.ts";

export interface WantedChanges extends ChangeFilter {
  state?: ChangeState;
  edge_id?: string;
  survivor_id?: string;
}

/** Each value that is given must equal its column. */
export function matching(filters: Record<string, string | boolean | undefined>): SQL {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  return sql.join(
    [sql`true`, ...given.map(([column, value]) => sql`${sql.identifier(column)} = ${value}`)],
    sql` and `,
  );
}

/** All the words must be in the dropped edge, or all in its survivor. Unless `shown`, only the ids can hold them. */
export function mentions(q: string | undefined, shown: SQL): SQL {
  const words = wordsOf(q);
  if (words.length === 0) return sql`true`;
  const side = (id: SQL, content: SQL): SQL =>
    holdsWords([id, sql`case when ${shown} then array_to_string(${content}, ' ') end`], words);
  return sql`(${side(sql`edge_id`, sql`content`)} or ${side(sql`survivor_id`, sql`coalesce(survivor_content, content)`)})`;
}

/** A condition on the change `c`. Lists and exclusions share it, so that what is unticked is what was listed. */
export function isWanted(filter: WantedChanges, shown: SQL): SQL {
  const { stage, state, edge_id, survivor_id, excluded, flag, q, max_similarity } = filter;
  const hasFlag = flag === undefined ? sql`true` : flag === "chain" ? isInChain : sql`${flag} = any(flags)`;
  const isUnlike = max_similarity === undefined ? sql`true` : sql`similarity <= ${max_similarity}::real`;
  return sql`(${matching({ stage, state, edge_id, survivor_id, excluded })} and ${hasFlag} and ${isUnlike} and ${mentions(q, shown)})`;
}
