import type { Change, ChangeStage, ChangeState, ProjectChange } from "@compactor/contract";
import { sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import { changes, runs } from "../schema.ts";
import { changeJson, matching, nodesJson } from "./changes.ts";
import { timeJson } from "./json.ts";
import { followIndexes, mapSlice, type Paging, type Slice, sliceOf } from "./slices.ts";
import { holdsWords } from "./words.ts";

export interface HistoryFilter {
  project: string;
  /** All in the dropped edge, or all in its survivor. Past a run's undo window, only the ids are left to hold them. */
  words: string[];
  edge_id?: string;
  survivor_id?: string;
  stage?: ChangeStage;
  state?: ChangeState;
}

const LAST_SEQ = 2 ** 31 - 1;

/** The changes of all of a project's runs, newest first. */
export async function listProjectChanges(
  tx: Tx,
  { project, words, edge_id, survivor_id, stage, state }: HistoryFilter,
  paging: Paging,
): Promise<Slice<ProjectChange>> {
  const [lastRun, lastSeq] = paging.after?.split(" ") ?? [];
  const [inDropped, inSurvivor] = [
    [sql`edge_id`, sql`content`],
    [sql`survivor_id`, sql`coalesce(survivor_content, content)`],
  ].map(([id, content]) =>
    holdsWords([sql`${id}`, sql`case when shown then array_to_string(${content}, ' ') end`], words),
  );
  const isReached =
    lastRun === undefined
      ? sql`true`
      : sql`number <= (select number from ${runs} where id = ${lastRun}::uuid and project = ${project})`;
  await followIndexes(tx);
  // The range in place of equality ties the planner to the project's index.
  const rows = await query<{
    seq: number;
    change: Change;
    nodes: object | null;
    run: Omit<ProjectChange, keyof Change>;
  }>(
    tx,
    sql`select seq, ${changeJson} as change, ${nodesJson} as nodes, json_build_object('compaction_id', id, 'run_kind', kind,
        'dry_run', input -> 'dry_run', 'run_created_at', ${timeJson(sql`began`)}) as run
      from (
        select number, id, kind, input, created_at as began, coalesce(undoable_until > now(), true) as shown from ${runs}
        where project >= ${project} and project <= ${project} and not pruned and ${isReached} order by project desc, number desc
      ) r, lateral (
        select * from ${changes}
        where run = number and seq < case id when ${lastRun ?? null}::uuid then ${lastSeq ?? 0}::integer else ${LAST_SEQ} end
          and ${matching({ edge_id, survivor_id, stage, state })} and (${inDropped} or ${inSurvivor})
        order by seq desc limit ${paging.limit + 1}
      ) c limit ${paging.limit + 1}`,
  );
  const slice = sliceOf(rows, paging, ({ run, seq }) => `${run.compaction_id} ${seq}`);
  return mapSlice(slice, ({ change, nodes, run }) => ({ ...change, ...nodes, ...run }));
}
