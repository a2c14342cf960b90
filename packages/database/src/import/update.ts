// How an incoming row `i` changes the stored edge `e` with the same id.
import { type SQL, sql } from "drizzle-orm";
import { queryOne, type Tx, write } from "../connection.ts";
import { runsOn } from "../ledger/plan.ts";
import { changes, edges } from "../schema.ts";
import { list } from "../values.ts";
import { isGiven, type NullableField } from "./incoming.ts";

type Values = Record<string, SQL>;

const orStored = (field: string): SQL => sql.raw(`coalesce(i.${field}, e.${field})`);
const ifGiven = (field: NullableField): SQL =>
  sql`case when ${isGiven(field)} then ${sql.raw(`i.${field} else e.${field}`)} end`;

const isReworded = sql`(i.source, i.target, ${orStored("relation")}, ${orStored("fact")})
  <> (e.source, e.target, e.relation, e.fact)`;

/** Whether the edge may no longer say all that those which merged into it say. */
const isWeakened = sql`(${isReworded} or ${ifGiven("t_invalid")} < coalesce(e.t_invalid, 'infinity')) is true`;

/**
 * A file written before or after a merge says nothing new of it. The merge stands while the edge says the same
 * and has the same end; otherwise the survivor may no longer cover it.
 */
const afterMerge = (field: "deleted_at" | "merged_into"): SQL => sql`case
  when e.deleted_at is null or e.merged_into is null or i.deleted_at <> e.deleted_at then ${ifGiven(field)}
  when ${isReworded} or ${ifGiven("t_invalid")} is distinct from e.t_invalid then null
  else ${sql.raw(`e.${field}`)} end`;

const asGiven = {
  source: sql`i.source`,
  target: sql`i.target`,
  relation: orStored("relation"),
  fact: orStored("fact"),
  created_at: orStored("created_at"),
  attributes: orStored("attributes"),
  provenance: orStored("provenance"),
  embedding: ifGiven("embedding"),
  t_valid: ifGiven("t_valid"),
  t_invalid: ifGiven("t_invalid"),
  deleted_at: afterMerge("deleted_at"),
  merged_into: afterMerge("merged_into"),
} satisfies Values;

/** `l` is what the edges that merged into `e` hold. Where one of them is gone, anything may have come from it. */
const keepingInheritance: Values = {
  ...asGiven,
  provenance: sql`case when l.heir is null or i.provenance is null or i.provenance = e.provenance then ${asGiven.provenance}
    else array(select item from unnest(e.provenance || i.provenance) with ordinality as held (item, place)
      where item in (select unnest(i.provenance || case when l.unknown then e.provenance else l.provenance end))
      group by item order by min(place)) end`,
  t_valid: sql`case when e.t_valid < i.t_valid and (l.unknown or e.t_valid = any(l.starts)) then e.t_valid
    else ${asGiven.t_valid} end`,
  embedding: sql`case when coalesce(cardinality(i.embedding), 0) = 0 and (l.unknown or l.vector) then e.embedding
    else ${asGiven.embedding} end`,
};

/** Only for these is it worth searching the whole project for edges that merged into them. */
const mayLoseInheritance = sql`${isWeakened} or i.provenance <> e.provenance or e.t_valid < i.t_valid
  or e.embedding is not null and coalesce(cardinality(${asGiven.embedding}), 0) = 0`;

const differs = (values: Values): SQL =>
  sql`(${list(Object.values(values))}) is distinct from (${sql.raw(
    Object.keys(values)
      .map((name) => `e.${name}`)
      .join(),
  )})`;

export interface Updates {
  updated: number;
  /** Edges that now say something else, or end sooner, than when others merged into them. */
  weakenedSurvivors: number;
}

/** `isStored` narrows `e` to the project, and perhaps further. */
export async function updateStoredEdges(tx: Tx, fingerprint: string, project: string, isStored: SQL): Promise<Updates> {
  // Locking comes first, in a statement of its own, so that the next ones see every merge into these edges.
  // A run never waits for an edge, so waiting for a run cannot deadlock.
  await tx.execute(
    sql`create temporary table differing (id text collate "C", reworded boolean, weakened boolean, may_lose boolean) on commit drop`,
  );
  const locked = await write(
    tx,
    sql`insert into differing select e.id, ${isReworded}, ${isWeakened}, ${mayLoseInheritance}
      from ${edges} e join incoming i on i.id = e.id
      where ${isStored} and ${differs(asGiven)} order by e.id for update of e`,
  );
  if (locked === 0) return { updated: 0, weakenedSurvivors: 0 };
  const assignments = Object.entries(keepingInheritance).map(
    ([name, value]) => sql`${sql.identifier(name)} = ${value}`,
  );
  const { updated, weakenedSurvivors } = await queryOne<Updates>(
    tx,
    sql`with ${legacies(fingerprint, project)}, updated as (
        update ${edges} e set ${list(assignments)}
        from differing d join incoming i on i.id = d.id left join legacies l on l.heir = d.id
        where ${isStored} and e.id = d.id and ${differs(keepingInheritance)}
        returning d.weakened and l.heir is not null as weakened
      ) select count(*)::float8 as updated, count(*) filter (where weakened)::float8 as "weakenedSurvivors" from updated`,
  );
  return { updated: updated + (weakenedSurvivors > 0 ? await reviveUncovered(tx, project) : 0), weakenedSurvivors };
}

/**
 * A merged edge that the file lists as live must not stay behind a survivor that no longer covers it.
 * Returns how many it revived that did not differ otherwise.
 */
async function reviveUncovered(tx: Tx, project: string): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    tx,
    sql`with revived as (
        update ${edges} e set deleted_at = null, merged_into = null from incoming i, differing d, ${edges} s
        where e.project = ${project} and e.id = i.id and i.deleted_at is null and e.deleted_at is not null
          and d.id = e.merged_into and d.weakened and s.project = ${project} and s.id = d.id
          and (d.reworded or s.t_invalid < coalesce(e.t_invalid, 'infinity'))
        returning e.id
      ) select count(*)::float8 as count from revived r where not exists (select from differing where id = r.id)`,
  );
  return count;
}

function legacies(fingerprint: string, project: string): SQL {
  const isAtRisk = (id: SQL): SQL =>
    sql`exists (select from differing where may_lose) and ${id} in (select id from differing where may_lose)`;
  return sql`donors as materialized (
      select id, merged_into as heir, provenance, t_valid, pg_column_size(embedding) > 20 as vector from ${edges}
      where project = ${project} and deleted_at is not null and ${isAtRisk(sql`merged_into`)}
    ), bequests as (
      select heir, item, t_valid, vector, false as unknown from donors, unnest(provenance || null::text) as item
      union all
      select c.survivor_id, null, null, null, true from ${changes} c
      where c.run = any(${runsOn(fingerprint, project)}) and c.state = 'applied' and c.applied_at is not null
        and ${isAtRisk(sql`c.survivor_id`)}
        and not exists (select from donors where id = c.edge_id and heir = c.survivor_id)
    ), legacies as materialized (
      select heir, array_agg(item) as provenance, array_agg(t_valid) as starts, bool_or(vector) as vector,
        bool_or(unknown) as unknown
      from bequests group by heir
    )`;
}
