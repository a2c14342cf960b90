// What a run adds to its plan for a reviewer.
import type { ChangeFlag, ChangeStage, FieldDifference } from "@compactor/contract";
import { sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";
import type { RunRow } from "../runs.ts";
import { changes, decisions } from "../schema.ts";
import { records } from "../values.ts";
import type { Range } from "./outcomes.ts";

/** `content` is an edge's source, relation, target and fact, or a node's name and facts. */
export interface PlannedPair {
  seq: number;
  stage: ChangeStage;
  edge_id: string;
  survivor_id: string;
  content: string[];
  survivor_content: string[];
  similarity: number | null;
}

export interface Assessment {
  seq: number;
  risk: number;
  flags: ChangeFlag[];
  differences?: FieldDifference[];
}

/** The words come as JSON. The driver reads an array's text a character at a time, in thirty times its size of memory. */
export function readPlannedPairs(tx: Tx, run: number, stage: ChangeStage, { from, to }: Range): Promise<PlannedPair[]> {
  return query(
    tx,
    sql`select seq, stage, edge_id, survivor_id, to_json(content) as content,
        to_json(coalesce(survivor_content, content)) as survivor_content, nullif(similarity, 'NaN') as similarity
      from ${changes} where run = ${run} and seq between ${from} and ${to} and stage = ${stage}`,
  );
}

export async function recordAssessments(tx: Tx, run: number, range: Range, assessments: Assessment[]): Promise<void> {
  if (assessments.length === 0) return;
  await tx.execute(sql`update ${changes} c set risk = v.risk, flags = v.flags, differences = v.differences
    from ${records(assessments, "seq integer, risk real, flags text[], differences jsonb")}
    where c.run = ${run} and c.seq between ${range.from} and ${range.to} and c.seq = v.seq`);
}

/** Points each merge at the change that drops its survivor. Only a rewording or a person's merge drops a survivor. */
export async function linkChains(tx: Tx, { number: run, project }: RunRow, hasRewordings: boolean): Promise<void> {
  const hasDecided = sql`exists (select from ${decisions} where project = ${project} and verdict = 'duplicate')`;
  await tx.execute(sql`with next as materialized (
      select seq, edge_id from ${changes}
      where (${hasRewordings} or ${hasDecided}) and run = ${run} and (stage = 'semantic' or stage = 'exact' and decided_by = 'person'))
    update ${changes} c set survivor_seq = next.seq from next
    where c.run = ${run} and c.stage in ('exact', 'semantic') and c.survivor_id = next.edge_id and exists (select from next)`);
}
