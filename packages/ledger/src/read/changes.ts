import type {
  Change,
  ChangeCount,
  ChangeStage,
  ChangeState,
  KeptPair,
  KeptReason,
  SurvivorChange,
} from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { decidedBy, endsAt } from "../changes/outcomes.ts";
import { NODE } from "../changes/pair.ts";
import { query, type Tx } from "../connection.ts";
import { changes, keptPairs, runs } from "../schema.ts";
import { textArray } from "../values.ts";
import { summaryFields, timeJson } from "./json.ts";
import { followIndexes, mapSlice, type Paging, type Slice, sliceOf } from "./slices.ts";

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

/** What a change or a kept pair has besides, if it is about nodes. */
export const nodesJson = sql`case when hash = ${NODE} then json_build_object(
  'node', ${node("edge_id", "content")}, 'surviving_node', ${node("survivor_id", "survivor_content")}) end`;

/** A `Change`, from a row that also has `shown`. */
export const changeJson = sql`json_build_object('stage', stage, 'edge_id', edge_id, 'survivor_id', survivor_id, 'state', state,
    'decided_by', ${decidedBy}, 'excluded', excluded, 'ends_at', case when shown then ${timeJson(endsAt)} end,
    'reason', coalesce(skip_reason, ${explanation}),
    'similarity', ${similarity}, 'edge', ${dropped}, 'survivor', ${survivor}, 'blocked_by', blocked_by)`;

/** In plan order. */
export function listChanges(
  tx: Tx,
  run: number,
  {
    stage,
    state,
    edge_id,
    excluded,
  }: { stage?: ChangeStage; state?: ChangeState; edge_id?: string; excluded?: boolean },
  paging: Paging,
): Promise<Slice<Change>> {
  return listPairs(tx, changes, changeJson, run, { stage, state, edge_id, excluded }, paging);
}

/** Says of each change whether the run drops its survivor too. This reads the whole plan. */
export async function followSurvivors(tx: Tx, run: number, listed: Change[]): Promise<Change[]> {
  const rows = await query<SurvivorChange & { edge_id: string }>(
    tx,
    sql`select edge_id, stage, survivor_id from ${changes}
      where run = ${run} and edge_id = any(${textArray(listed.flatMap(({ survivor_id }) => survivor_id ?? []))})
        and stage <> 'end' and (state = 'applied' or state = 'planned' and not excluded)`,
  );
  const dropped = new Map<string | null, SurvivorChange>(rows.map(({ edge_id, ...change }) => [edge_id, change]));
  return listed.map((change) => ({ ...change, survivor_change: dropped.get(change.survivor_id) }));
}

export function countChanges(tx: Tx, run: number): Promise<ChangeCount[]> {
  return query<ChangeCount>(
    tx,
    sql`select stage, state, excluded, count(*)::integer as count from ${changes} where run = ${run}
      group by stage, state, excluded order by min(seq)`,
  );
}

export function listKeptPairs(
  tx: Tx,
  run: number,
  { stage, reason }: { stage?: ChangeStage; reason?: KeptReason },
  paging: Paging,
): Promise<Slice<KeptPair>> {
  const item = sql`json_build_object('stage', stage, 'keep_id', survivor_id, 'drop_id', edge_id, 'reason', reason,
    'explanation', ${explanation}, 'similarity', ${similarity}, 'subject', case hash when ${NODE} then 'nodes' else 'edges' end, 'keep', ${survivor}, 'drop', ${dropped})`;
  return listPairs(tx, keptPairs, item, run, { stage, reason }, paging);
}

async function listPairs<Item>(
  tx: Tx,
  table: typeof changes | typeof keptPairs,
  item: SQL,
  run: number,
  filters: Record<string, string | boolean | undefined>,
  paging: Paging,
): Promise<Slice<Item>> {
  await followIndexes(tx);
  const rows = await query<{ seq: number; item: Item; nodes: object | null }>(
    tx,
    sql`select seq, ${item} as item, ${nodesJson} as nodes from (
      select *, ${showsContent(sql`${run}`)} as shown from ${table}
      where run = (select number from ${runs} where number = ${run} and not pruned) and seq > ${paging.after ?? "0"}::integer and ${matching(filters)}
      order by seq limit ${paging.limit + 1}) pair`,
  );
  const slice = sliceOf(rows, paging, ({ seq }) => seq);
  return mapSlice(slice, (row) => ({ ...row.item, ...row.nodes }));
}

/** Each value that is given must equal its column. */
export function matching(filters: Record<string, string | boolean | undefined>): SQL {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  return sql.join(
    [sql`true`, ...given.map(([column, value]) => sql`${sql.identifier(column)} = ${value}`)],
    sql` and `,
  );
}
