// A change and a kept pair as the API shows them, from a row `c` that also has `shown`.
import { type SQL, sql } from "drizzle-orm";
import { isInChain, restOfChain } from "../changes/chain.ts";
import { decidedBy, endsAt } from "../changes/outcomes.ts";
import { NODE } from "../changes/pair.ts";
import { runs } from "../schema.ts";
import { summaryFields, timeJson } from "./json.ts";

/** Content is hidden as soon as the undo window closes, a little before a worker removes it. */
export const showsContent = (run: SQL): SQL =>
  sql`(select coalesce(undoable_until > now(), true) from ${runs} where number = ${run})`;

function summary(id: SQL, content: SQL, prefix: "" | "survivor_"): SQL {
  const time = (name: string): SQL => sql.raw(prefix + name);
  const fields = summaryFields(
    id,
    [1, 2, 3, 4].map((place) => sql`(${content})[${sql.raw(String(place))}]`),
    [time("t_valid"), time("t_invalid"), time("created_at")],
  );
  return sql`case when shown and hash <> ${NODE} and content is not null and ${id} is not null then json_build_object(${fields}) end`;
}

const dropped = summary(sql`edge_id`, sql`content`, "");
const survivor = summary(sql`survivor_id`, sql`coalesce(survivor_content, content)`, "survivor_");
const explanation = sql`case when shown then explanation end`;
const similarity = sql`nullif(similarity, 'NaN')`;

const node = (id: string, content: string): SQL =>
  sql.raw(`case when shown and ${content} is not null
    then json_build_object('id', ${id}, 'name', ${content}[1], 'facts', ${content}[2:]) end`);

/** The fields that only some changes and kept pairs have. */
const nodes = sql`json_build_object(
  'node', ${node("edge_id", "content")}, 'surviving_node', ${node("survivor_id", "survivor_content")})`;

const chain = sql`(
  select json_build_object('last_survivor_id', survivor_id, 'last_survivor', ${survivor}, 'survivor_change',
    first_value(json_build_object('stage', stage, 'survivor_id', survivor_id)) over (order by depth))
  from ${restOfChain} rest order by depth desc limit 1)`;

export const changeExtras = sql`case when hash = ${NODE} then ${nodes} when survivor_seq is not null then ${chain} end`;
export const keptPairExtras = sql`case when hash = ${NODE} then ${nodes} end`;

/**
 * What the row's own run did. Later runs report back to `state`, but only the run that carried a change out has
 * `applied_at`, and nothing reports to an undo. A run that only planned skips nothing but the deletes that would cascade.
 */
const stateThen = sql`case when applied_at is not null then 'applied'
  when run_kind = 'undo' then case skip_reason when 'partly_restored' then 'undone' else state end
  when state = 'skipped' and (not is_dry or skip_reason = 'would_cascade') then 'skipped' else 'planned' end`;

/** The columns of `runs` that a change's row needs besides its own. */
export const runFacts = sql`kind as run_kind, input -> 'dry_run' = 'true' as is_dry, coalesce(undoable_until > now(), true) as shown`;

export const changeJson = sql`json_build_object('stage', stage, 'edge_id', edge_id, 'survivor_id', survivor_id, 'state', state,
    'state_then', ${stateThen}, 'decided_by', ${decidedBy}, 'excluded', excluded,
    'ends_at', case when shown then ${timeJson(endsAt)} end, 'reason', coalesce(skip_reason, ${explanation}),
    'similarity', ${similarity}, 'edge', ${dropped}, 'survivor', ${survivor}, 'blocked_by', blocked_by,
    'flags', coalesce(flags, '{}') || case when ${isInChain} then array['chain'] end,
    'differences', coalesce(case when shown then differences end, '[]'))`;

export const keptPairJson = sql`json_build_object('stage', stage, 'keep_id', survivor_id, 'drop_id', edge_id, 'reason', reason,
    'explanation', ${explanation}, 'similarity', ${similarity},
    'subject', case hash when ${NODE} then 'nodes' else 'edges' end, 'keep', ${survivor}, 'drop', ${dropped})`;
