// How an incoming row `i` changes the stored edge `e` with the same id.

import { changes, edges, list, queryOne, runsOn, type Tx, textArray, write } from "@compactor/ledger/sql";
import { FieldRules, timingOf, type Words } from "@compactor/rules";
import type { Updates } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";
import { batchesOf } from "./batches.ts";
import { isGiven, type NullableField } from "./incoming.ts";
import { edgeWithId, reviveUncovered } from "./revive.ts";

type Values = Record<string, SQL>;

const orStored = (field: string): SQL => sql.raw(`coalesce(i.${field}, e.${field})`);
const ifGiven = (field: NullableField): SQL =>
  sql`case when ${isGiven(field)} then ${sql.raw(`i.${field} else e.${field}`)} end`;

const isReworded = sql`(i.source, i.target, ${orStored("relation")}, ${orStored("fact")})
  <> (e.source, e.target, e.relation, e.fact)`;

/** A future start never merges with an earlier one, so the file's future start replaces an inherited one. */
const isPostponed = sql`i.t_valid > now() and i.t_valid > coalesce(e.t_valid, '-infinity')`;

const isDeleted = sql`e.deleted_at is null and i.deleted_at is not null and i.merged_into is null`;

/** Whether the edge may no longer say all that those which merged into it say, its other fields aside. */
const isWeakened = sql`(${isReworded} or ${ifGiven("t_invalid")} < coalesce(e.t_invalid, 'infinity')
  or ${isPostponed} or ${isDeleted}) is true`;

/** What a survivor would have inherited, and can only get from another merge. */
const bringsMore = sql`i.deleted_at is null and (i.t_valid < coalesce(e.t_valid, 'infinity')
  or i.provenance <> e.provenance and exists (select unnest(i.provenance) except select unnest(e.provenance)))`;

/**
 * A file written before or after a merge says nothing new of it. The merge stands while the edge says the same,
 * has the same end and brings nothing more; otherwise the survivor may no longer cover it.
 */
const afterMerge = (field: "deleted_at" | "merged_into"): SQL => sql`case
  when e.deleted_at is null or e.merged_into is null or i.deleted_at <> e.deleted_at then ${ifGiven(field)}
  when ${isReworded} or ${ifGiven("t_invalid")} is distinct from e.t_invalid or ${bringsMore} then null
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
  provenance: sql`case when l.survivor is null or i.provenance is null or i.provenance = e.provenance then ${asGiven.provenance}
    else array(select item from unnest(e.provenance || i.provenance) with ordinality as held (item, place)
      where item in (select unnest(i.provenance || case when l.unknown then e.provenance else l.provenance end))
      group by item order by min(place)) end`,
  t_valid: sql`case when (${asGiven.t_valid} is null or e.t_valid < i.t_valid and i.t_valid <= now() and not d.moves_event)
    and (l.unknown or e.t_valid = any(l.starts)) then e.t_valid else ${asGiven.t_valid} end`,
  created_at: sql`case when e.created_at > i.created_at and (l.unknown or e.created_at = any(l.recorded))
    then e.created_at else ${asGiven.created_at} end`,
  embedding: sql`case when coalesce(cardinality(i.embedding), 0) = 0 and (l.unknown or l.vector) then e.embedding
    else ${asGiven.embedding} end`,
};

/** Only for these is it worth searching the whole project for edges that merged into them. */
const mayLoseInheritance = sql`i.provenance <> e.provenance or e.created_at > i.created_at
  or e.t_valid < coalesce(${asGiven.t_valid}, 'infinity')
  or e.embedding is not null and coalesce(cardinality(${asGiven.embedding}), 0) = 0`;

const differs = (values: Values): SQL =>
  sql`(${list(Object.values(values))}) is distinct from (${sql.raw(
    Object.keys(values)
      .map((name) => `e.${name}`)
      .join(),
  )})`;

/** `isStored` narrows `e` to the project, and perhaps further. */
export async function updateStoredEdges(tx: Tx, table: EdgeTable, project: string, isStored: SQL): Promise<Updates> {
  // Locking comes first, in a statement of its own, so that the next ones see every merge into these edges.
  // A run never waits for an edge, so waiting for a run cannot deadlock.
  await tx.execute(sql`create temporary table differing (
    id text collate "C", weakened boolean, may_lose boolean, new_attributes boolean,
    new_start boolean, moves_event boolean default false) on commit drop`);
  await tx.execute(sql`create temporary table rewritten (id text collate "C", weakened boolean) on commit drop`);
  const locked = await write(
    tx,
    sql`insert into differing select e.id, ${isWeakened}, ${mayLoseInheritance}, i.attributes <> e.attributes,
        e.t_valid <> i.t_valid
      from ${edges} e join incoming i on i.id = e.id
      where ${isStored} and ${differs(asGiven)} order by e.id for update of e`,
  );
  if (locked > 0) {
    await markChangedFields(tx, table, project);
    await markMovedEvents(tx, table, project);
    await rewriteLocked(tx, table, project, isStored);
  }
  await reviveUncovered(tx, table, project, isStored);
  return queryOne<Updates>(
    tx,
    sql`select count(distinct id)::float8 as updated, count(*) filter (where weakened)::float8 as "weakenedSurvivors"
      from rewritten`,
  );
}

/** Marks as weakened the edges that get other values in fields that must agree. */
async function markChangedFields(tx: Tx, table: EdgeTable, project: string): Promise<void> {
  const rules = new FieldRules();
  const readTraits = traitsReader(table);
  const beforeAndAfter = sql`select d.id, ${Row.of(table, "e").traits} as before, ${Row.of(table, "n").traits} as after
    from differing d join incoming i on i.id = d.id, ${edgeWithId(project, sql`d.id`)} e,
      jsonb_populate_record(e::${edges}, jsonb_build_object('attributes', i.attributes)) n
    where d.new_attributes and not d.weakened`;
  const ids: string[] = [];
  for await (const rows of batchesOf<{ id: string; before: string; after: string }>(tx, beforeAndAfter)) {
    for (const { id, before, after } of rows) if (!rules.agree(readTraits(before), readTraits(after))) ids.push(id);
  }
  if (ids.length > 0) await tx.execute(sql`update differing set weakened = true where id = any(${textArray(ids)})`);
}

/** A state keeps an earlier start that it inherited. An event that the file dates otherwise happened then, and takes that date. */
async function markMovedEvents(tx: Tx, table: EdgeTable, project: string): Promise<void> {
  const redated = sql`select e.id, e.source, e.relation, e.target, e.fact
    from differing d join incoming i on i.id = d.id, ${edgeWithId(project, sql`d.id`)} e
    where d.new_start and not exists (
      -- The file only repeats the start that the edge had before a merge gave it another.
      select from ${changes} c where c.survivor_id = d.id and c.run = any(${runsOn(table.fingerprint, project)})
        and c.offered is not null and c.state = 'applied' and (c.inherited #>> '{t_valid,from}')::timestamptz = i.t_valid)`;
  const ids: string[] = [];
  for await (const rows of batchesOf<Words & { id: string }>(tx, redated)) {
    for (const row of rows) if (timingOf(row) !== "lasting") ids.push(row.id);
  }
  if (ids.length === 0) return;
  await tx.execute(sql`update differing set moves_event = true, weakened = true where id = any(${textArray(ids)})`);
}

async function rewriteLocked(tx: Tx, table: EdgeTable, project: string, isStored: SQL): Promise<void> {
  const assignments = Object.entries(keepingInheritance).map(
    ([name, value]) => sql`${sql.identifier(name)} = ${value}`,
  );
  await tx.execute(sql`with ${inheritedBySurvivors(table.fingerprint, project)}, updated as (
      update ${edges} e set ${list(assignments)}
      from differing d join incoming i on i.id = d.id left join inheritance l on l.survivor = d.id
      where ${isStored} and e.id = d.id and ${differs(keepingInheritance)}
      returning e.id, d.weakened and l.survivor is not null
    ) insert into rewritten select * from updated`);
}

function inheritedBySurvivors(fingerprint: string, project: string): SQL {
  const atRisk = sql`select id from differing where weakened or may_lose`;
  const isAtRisk = (id: SQL): SQL => sql`exists (${atRisk}) and ${id} in (${atRisk})`;
  return sql`merged as materialized (
      select id, merged_into as survivor, provenance, t_valid, created_at, pg_column_size(embedding) > 20 as vector from ${edges}
      where project = ${project} and deleted_at is not null and ${isAtRisk(sql`merged_into`)}
    ), offers as (
      select survivor, item, t_valid, created_at, vector, false as unknown from merged, unnest(provenance || null::text) as item
      union all
      select c.survivor_id, null, null, null, null, true from ${changes} c
      where c.run = any(${runsOn(fingerprint, project)}) and c.state = 'applied' and c.applied_at is not null
        and c.stage in ('exact', 'semantic') and ${isAtRisk(sql`c.survivor_id`)}
        and not exists (select from merged where id = c.edge_id and survivor = c.survivor_id)
    ), inheritance as materialized (
      select survivor, array_agg(item) as provenance, array_agg(t_valid) as starts,
        array_agg(created_at) as recorded, bool_or(vector) as vector, bool_or(unknown) as unknown
      from offers group by survivor
    )`;
}
