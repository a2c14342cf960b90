import type { Change, ProjectChange } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { matching, mentions, type WantedChanges } from "../changes/filter.ts";
import { NODE } from "../changes/pair.ts";
import { query, type Tx } from "../connection.ts";
import { changes, runs } from "../schema.ts";
import { textArray } from "../values.ts";
import { changeExtras, changeJson, runFacts } from "./change-json.ts";
import { timeJson } from "./json.ts";
import { changesNear } from "./places.ts";
import { followIndexes, mapSlice, type Paging, queryPage, type Slice, sliceOf } from "./slices.ts";

export interface HistoryFilter extends Pick<WantedChanges, "q" | "edge_id" | "survivor_id" | "stage" | "state"> {
  project: string;
  /** Edges that hold `q`. A merge of nodes that moved one of them is found too, although it records only their ids. */
  movedIds?: string[];
}

const LAST_SEQ = 2 ** 31 - 1;

/** The changes of all of a project's runs, newest first. Call `notePlaces` before a search by id. */
export function listProjectChanges(tx: Tx, filter: HistoryFilter, paging: Paging): Promise<Slice<ProjectChange>> {
  const { project, q, edge_id, survivor_id, stage, state, movedIds = [] } = filter;
  const id = edge_id ?? survivor_id;
  const isWanted = sql`${matching({ edge_id, survivor_id, stage, state })} and (${mentions(q, sql`shown`)} or ${moves(movedIds)})`;
  return listInRuns(tx, project, sql`${id === undefined ? changes : changesNear(id)} c where ${isWanted}`, paging);
}

/** What each run did to the edge, and the merges of nodes that moved it, newest first. Call `notePlaces` first. */
export function listStepsOfEdge(tx: Tx, project: string, id: string, paging: Paging): Promise<Slice<ProjectChange>> {
  const steps = sql`(
    select * from ${changesNear(id)} c where not r.is_on_nodes and hash <> ${NODE} and edge_id = ${id}
    union all select * from ${changes} c where r.is_on_nodes and run = r.number and ${moves([id])})`;
  return listInRuns(tx, project, sql`${steps} c where true`, paging);
}

/** The edge that took this one in, by the last merge that was not undone. Call `notePlaces` first. */
export async function findLastSurvivor(tx: Tx, project: string, id: string): Promise<string | undefined> {
  await followIndexes(tx);
  const [merge] = await query<{ survivor_id: string }>(
    tx,
    sql`select survivor_id from ${runs} r, lateral ${changesNear(id)} c
      where r.project = ${project} and r.input -> 'dry_run' = 'false' and edge_id = ${id} and stage in ('exact', 'semantic')
        and state = 'applied' and applied_at is not null
      order by r.project desc, r.number desc limit 1`,
  );
  return merge?.survivor_id;
}

export async function hasMergedNodes(tx: Tx, project: string): Promise<boolean> {
  const found = sql`select from ${runs} where project = ${project} and coalesce(input ->> 'subject', 'edges') = 'nodes'
    and input -> 'dry_run' = 'false' limit 1`;
  return (await query(tx, found)).length > 0;
}

/** Whether the change `c` of the run `r` moved one of the edges, or moved it back. An undo's parent holds the record. */
function moves(ids: string[]): SQL {
  if (ids.length === 0) return sql`false`;
  const undoneMove = sql`(select move from ${changes} where run = (select number from ${runs} where id = r.parent_id) and seq = c.seq)`;
  return sql`(stage = 'node' and
    jsonb_path_query_array(case run_kind when 'undo' then ${undoneMove} else move end, '$.edges[*].id') ?| ${textArray(ids)})`;
}

/** `wanted` is a table `c` of changes with a condition, both of which may read the run `r`. */
async function listInRuns(tx: Tx, project: string, wanted: SQL, paging: Paging): Promise<Slice<ProjectChange>> {
  const [lastRun, lastSeq] = paging.after?.split(" ") ?? [];
  const isReached =
    lastRun === undefined
      ? sql`true`
      : sql`number <= (select number from ${runs} where id = ${lastRun}::uuid and project = ${project})`;
  await followIndexes(tx);
  // The range in place of equality ties the planner to the project's index.
  const rows = await queryPage<{
    seq: number;
    change: Change;
    extras: object | null;
    run: Omit<ProjectChange, keyof Change>;
  }>(
    tx,
    sql`select seq, ${changeJson} as change, ${changeExtras} as extras, json_build_object('compaction_id', id,
        'run_kind', run_kind, 'dry_run', is_dry, 'run_created_at', ${timeJson(sql`began`)}) as run
      from (
        select number, id, parent_id, created_at as began, ${runFacts},
          coalesce(input ->> 'subject', 'edges') = 'nodes' as is_on_nodes
        from ${runs}
        where project >= ${project} and project <= ${project} and not pruned and ${isReached} order by project desc, number desc
      ) r, lateral (
        select c.* from ${wanted}
          and run = r.number and seq < case id when ${lastRun ?? null}::uuid then ${lastSeq ?? 0}::integer else ${LAST_SEQ} end
        order by seq desc limit ${paging.limit + 1}
      ) c limit ${paging.limit + 1}`,
  );
  const slice = sliceOf(rows, paging, ({ run, seq }) => `${run.compaction_id} ${seq}`);
  return mapSlice(slice, ({ change, extras, run }) => ({ ...change, ...extras, ...run }));
}
