import type { Blocker } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import type { Run } from "../fence.ts";
import { runsOn } from "../fingerprint.ts";
import type { RunRow } from "../runs.ts";
import { changes, runs } from "../schema.ts";
import { standingNodeMerges } from "./changes.ts";

const movedEdges = sql`jsonb_path_query_array(move, '$.edges[*].id')`;

/**
 * The common table `blocked`: each change of the run `parent` whose undo must wait, with the last run that it waits for.
 * A merge of nodes waits for any change of an edge that it moved; any change waits for a merge or a removal of its node.
 */
function blockedIn(parent: number, run: RunRow): SQL {
  const { edge_table, project } = run;
  const later = standingNodeMerges(edge_table, project, parent + 1);
  const each = (kind: string, ids: SQL): SQL => sql`${kind} || jsonb_array_elements_text(${ids}) as key`;
  const edgesChanged = each("edge ", sql`to_jsonb(array[edge_id, survivor_id])`);
  const [own, others] =
    run.input.subject === "nodes"
      ? [
          sql`select seq, ${each("edge ", movedEdges)} from ${changes} where run = ${parent} union all
            select seq, ${each("node ", sql`to_jsonb(array[edge_id, survivor_id])`)} from ${changes} where run = ${parent}`,
          sql`select run, ${edgesChanged} from ${changes} where run = any(${runsOn(edge_table, project, parent + 1)})
            and state = 'applied' and applied_at is not null union all
            select run, 'node ' || edge_id from ${changes} where run = any(${runsOn(edge_table, project, parent + 1, "nodes")})
            and state = 'applied' and applied_at is not null`,
        ]
      : [
          sql`select seq, ${edgesChanged} from ${changes} where run = ${parent} union all
            select seq, ${each("node ", sql`to_jsonb(array[content[1], content[3], survivor_content[1], survivor_content[3]])`)}
            from ${changes} where run = ${parent}`,
          // A change shows its nodes by name, and two entities may have the same.
          sql`select run, 'node ' || content[1] from ${later} and content[1] <> survivor_content[1]`,
        ];
  return sql`later as materialized (select run, ${each("edge ", movedEdges)} from ${later} union all ${others}),
    blocked as (
      select seq, max(run) as run from (${own}) own join later using (key) where exists (select from later) group by seq)`;
}

/** The runs that an undo of this one, or of its change of one edge, would have to wait for. Newest first. */
export function listBlockers(tx: Tx, run: RunRow, edgeId?: string): Promise<Blocker[]> {
  return query(
    tx,
    sql`with ${blockedIn(run.number, run)}
      select r.id as compaction_id, c.stage, count(*)::integer as count
      from blocked b join ${runs} r on r.number = b.run join ${changes} c on c.run = ${run.number} and c.seq = b.seq
      where c.state = 'applied' and c.applied_at is not null and ${edgeId === undefined ? sql`true` : sql`c.edge_id = ${edgeId}`}
      group by r.id, r.number, c.stage order by r.number desc`,
  );
}

/** Skips the part of an undo that must wait for a later run's, and returns those runs, newest first. */
export async function skipBlocked(tx: Tx, run: Run): Promise<string[]> {
  const rows = await query<{ id: string }>(
    tx,
    sql`with ${blockedIn(Number(run.ancestors[0]), run)}, skipped as (
        update ${changes} c set state = 'skipped', skip_reason = 'later_change', blocked_by = r.id
        from blocked b join ${runs} r on r.number = b.run
        where c.run = ${run.number} and c.seq = b.seq and c.state = 'planned' returning r.id, r.number
      )
      select id from skipped group by id, number order by number desc`,
  );
  return rows.map(({ id }) => id);
}
