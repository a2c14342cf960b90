// A fact that a file lists as live must afterwards be live: itself, or in a survivor that still says it.
import { type Instant, parseCompactionInput, type RunInput } from "@compactor/contract";
import { changes, edges, query, runs, runsOn, type Tx, textArray, toInstant, write } from "@compactor/ledger/sql";
import {
  coversInTime,
  type DatedEdge,
  isAsJudged,
  MergeChains,
  type Policy,
  policyOf,
  type Traits,
  timingOf,
  type Words,
} from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";
import { batchesOf } from "./batches.ts";

/** A merged edge beside its survivor, as both are now. */
interface Merge {
  id: string;
  survivor_id: string;
  survivor_is_merged: boolean;
  /** The run that made it, unless it came from a file or from another program. */
  run: number | null;
  /** The survivor is live or merged, and has the same words, or both still have those that the run merged. */
  words_hold: boolean;
  /** Of the merged edge. */
  words: Words;
  t_valid: Instant | null;
  t_invalid: Instant | null;
  created_at: Instant | null;
  survivor_t_valid: Instant | null;
  survivor_t_invalid: Instant | null;
  survivor_created_at: Instant | null;
  interrupted: boolean | null;
  /** Whether Claude or a person decided the merge, and the starts that they saw. */
  is_judged: boolean | null;
  judged_t_valid: Instant | null;
  judged_survivor_t_valid: Instant | null;
  /** Both are null if their attributes are equal. */
  traits: string | null;
  survivor_traits: string | null;
}

const isMerged = (alias: string): SQL =>
  sql.raw(`(${alias}.deleted_at is not null and ${alias}.merged_into is not null)`);

const hasSameWords = sql`(e.source, e.target, e.relation, e.fact) = (s.source, s.target, s.relation, s.fact)`;

/** These hold under any rules. Whether undated copies do depends on their words, which may say "today". */
const isPlainlyCovered = sql`s.deleted_at is null and ${hasSameWords} and e.attributes = s.attributes
  and e.t_invalid is not distinct from s.t_invalid and s.t_valid = e.t_valid`;

/** `offset 0` makes it a look-up by key, so that a small import does not read a large project. */
export const edgeWithId = (project: string, id: SQL): SQL =>
  sql`lateral (select * from ${edges} where project = ${project} and id = ${id} offset 0)`;

/** Revives the merged edges in the file that no live edge covers, and adds them to `rewritten`. */
export async function reviveUncovered(tx: Tx, table: EdgeTable, project: string, isStored: SQL): Promise<void> {
  if ((await collectDoubtful(tx, table, project, isStored)) === 0) return;
  const policyOfRun = await readPolicies(tx, table, project);
  const chains = new MergeChains();
  const readTraits = traitsReader(table);
  for await (const merges of batchesOf<Merge>(tx, doubtfulWithRuns(table, project))) {
    for (const merge of merges) {
      if (!holds(merge, policyOfRun(merge.run), readTraits)) chains.breakAt(merge.id);
      else if (merge.survivor_is_merged) chains.link(merge.id, merge.survivor_id);
    }
  }
  const ids = chains.findUncovered();
  if (ids.length === 0) return;
  await tx.execute(sql`with revived as (
      update ${edges} e set deleted_at = null, merged_into = null from incoming i
      where e.project = ${project} and e.id = any(${textArray(ids)}) and ${isMerged("e")}
        and i.id = e.id and i.deleted_at is null
      returning e.id
    ) insert into rewritten select id, false from revived`);
}

const NO_FIELDS: Traits = { match: "", fields: new Map(), hasSentence: true };

function holds(merge: Merge, policy: Policy, readTraits: (text: string) => Traits): boolean {
  const sideOf = (side: "" | "survivor_"): DatedEdge => {
    const traits = merge[`${side}traits`];
    return {
      t_valid: toInstant(merge[`${side}t_valid`]),
      t_invalid: toInstant(merge[`${side}t_invalid`]),
      created_at: toInstant(merge[`${side}created_at`]),
      traits: traits ? readTraits(traits) : NO_FIELDS,
    };
  };
  const edge = sideOf("");
  const survivor = sideOf("survivor_");
  if (!merge.words_hold || !policy.fields.agree(edge.traits, survivor.traits)) return false;
  const judged = { keep: toInstant(merge.judged_survivor_t_valid), drop: toInstant(merge.judged_t_valid) };
  const isJudged = merge.is_judged === true && isAsJudged(survivor, edge, judged);
  const around = { timing: timingOf(merge.words), isInterrupted: merge.interrupted === true, isJudged };
  return coversInTime(survivor, edge, around, policy);
}

/** Fills the table `doubtful` with the file's merged edges that need a closer look, and the rest of their chains. */
async function collectDoubtful(tx: Tx, table: EdgeTable, project: string, isStored: SQL): Promise<number> {
  const e = Row.of(table, "e");
  const s = Row.of(table, "s");
  const columns = sql`e.id, e.deleted_at, e.merged_into as survivor_id, ${isMerged("s")} as survivor_is_merged,
    s.id is not null and (s.deleted_at is null or ${isMerged("s")}) as survivor_stands,
    case when not ${hasSameWords} then array[${e.hash}, ${s.hash}] end as hashes,
    ${e.start} as t_valid, ${e.end} as t_invalid, ${s.start} as survivor_t_valid, ${s.end} as survivor_t_invalid,
    e.created_at, s.created_at as survivor_created_at, e.source, e.relation, e.target, e.fact,
    case when e.attributes <> s.attributes then ${e.traits} end as traits,
    case when e.attributes <> s.attributes then ${s.traits} end as survivor_traits`;
  const survivor = sql`left join ${edgeWithId(project, sql`e.merged_into`)} s on true`;
  const count = await write(
    tx,
    sql`create temporary table doubtful on commit drop as
      select ${columns} from (
        select e.* from ${edges} e join incoming i on i.id = e.id
        where ${isStored} and ${isMerged("e")} and i.deleted_at is null offset 0
      ) e ${survivor} where (${isPlainlyCovered}) is not true`,
  );
  if (count === 0) return 0;
  await tx.execute(sql`with recursive onward (id) as (
      select survivor_id from doubtful where survivor_is_merged
      union
      select e.merged_into from onward o, ${edgeWithId(project, sql`o.id`)} e where ${isMerged("e")}
    ) insert into doubtful select ${columns}
    from (select id from onward except select id from doubtful) o cross join ${edgeWithId(project, sql`o.id`)} e ${survivor}
    where ${isMerged("e")}`);
  return count;
}

const doubtfulWithRuns = (table: EdgeTable, project: string): SQL => sql`
  select d.id, d.survivor_id, d.survivor_is_merged, c.run::float8,
    d.survivor_stands and (d.hashes is null or d.hashes = array[c.hash, c.survivor_hash]) as words_hold,
    d.t_valid, d.t_invalid, d.survivor_t_valid, d.survivor_t_invalid, d.traits, d.survivor_traits,
    d.created_at, d.survivor_created_at, c.interrupted,
    json_build_object('source', d.source, 'relation', d.relation, 'target', d.target, 'fact', d.fact) as words,
    c.t_valid as judged_t_valid, c.survivor_t_valid as judged_survivor_t_valid,
    -- Past the undo window the ledger no longer knows which starts were judged, so the rules alone decide.
    (c.stage = 'semantic' or c.decided_by = 'person') and c.content is not null as is_judged
  from doubtful d left join ${changes} c on c.run = any(${runsOn(table.fingerprint, project)}) and c.state = 'applied'
    and c.edge_id = d.id and c.survivor_id = d.survivor_id and c.applied_at = d.deleted_at`;

/** A merge is judged as its own run would judge it today; one of no run, by the defaults. */
async function readPolicies(tx: Tx, table: EdgeTable, project: string): Promise<(run: number | null) => Policy> {
  const now = new Date().toISOString();
  const rows = await query<{ number: number; input: RunInput }>(
    tx,
    sql`select number::float8, input from ${runs} where number = any(${runsOn(table.fingerprint, project)})`,
  );
  const policies = new Map<number | null, Policy>(rows.map(({ number, input }) => [number, policyOf(input, now)]));
  const byDefault = policyOf(parseCompactionInput({ project }), now);
  return (run) => policies.get(run) ?? byDefault;
}
