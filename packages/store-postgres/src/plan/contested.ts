// The planned copies that the newest of their group might not be allowed to take. All others pass the rules for certain.
import type { Instant } from "@compactor/contract";
import { changes, type Tx, toInstant } from "@compactor/ledger/sql";
import { type Copy, isRelative, Timeline, type Words } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { type CopyRow, copyOut, integerAt, textAt } from "../edges/binary-copy.ts";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";
import { readTimelineOf } from "./timeline.ts";

export interface Contested {
  seq: number;
  copy: Copy;
  newest: Copy;
}

/** Among the changes after `last`, in plan order. */
export async function readContestedCopies(
  tx: Tx,
  scope: Scope,
  last: number,
  onCopy: (contested: Contested, timeline: Timeline) => void,
): Promise<void> {
  const { table, project, run, policy } = scope;
  const isNew = sql`c.run = ${run} and c.seq > ${last}`;
  const relative = policy.keepEvents ? await findRelativeWords(tx, isNew) : [];
  // Without a start to pass on, what lies between two copies matters only to `keep_history`.
  const datesMatter = policy.keepHistory ? sql`true` : sql`c.t_valid is distinct from c.survivor_t_valid`;
  const labels = sql`select content[1], content[2] from ${changes} c where ${isNew} and ${datesMatter}`;
  const timeline = table.mapped.relation ? await readTimelineOf(tx, scope, labels) : new Timeline();

  const d = Row.of(table, "d");
  const s = Row.of(table, "s");
  const hasOnlyAttributes = table.isBuiltIn && table.others.length + table.matchAlso.length === 0;
  const fieldsDiffer = hasOnlyAttributes ? sql`d.attributes <> s.attributes` : sql`${d.traits} <> ${s.traits}`;
  const statement = sql`select c.seq, c.hash, c.content[1], c.content[2], c.content[3], c.content[4],
      c.edge_id, c.t_valid::text, c.t_invalid::text, c.created_at::text, ${d.traits},
      c.survivor_id, c.survivor_t_valid::text, c.survivor_t_invalid::text, c.survivor_created_at::text, ${s.traits}
    from ${changes} c join ${table.sql} d on ${d.id} = c.edge_id join ${table.sql} s on ${s.id} = c.survivor_id
    where ${isNew} and ${d.inProject(project)} and ${s.inProject(project)} and (
      ${datesMatter} or ${fieldsDiffer}
      or coalesce(c.survivor_t_invalid, 'infinity') < coalesce(c.t_invalid, 'infinity')
      or c.hash in (select json_array_elements_text(${JSON.stringify(relative)}::json))
      or c.hash in (select keep_hash from compactor.decisions where project = ${project}))
    order by c.seq`;
  const readTraits = traitsReader(table);
  const copyAt = (row: CopyRow, first: number, words: Pick<Copy, "hash" | keyof Words>): Copy => ({
    id: textAt(row, first),
    t_valid: timeAt(row, first + 1),
    t_invalid: timeAt(row, first + 2),
    created_at: timeAt(row, first + 3),
    traits: readTraits(textAt(row, first + 4)),
    ...words,
  });
  await copyOut(tx, statement, (row) => {
    const words = { hash: textAt(row, 1), ...wordsAt(row, 2) };
    onCopy({ seq: integerAt(row, 0), copy: copyAt(row, 6, words), newest: copyAt(row, 11, words) }, timeline);
  });
}

/** The hashes of the undated copies that have a word of relative time. Between dated ones, the starts decide. */
async function findRelativeWords(tx: Tx, isNew: SQL): Promise<string[]> {
  const hashes = new Set<string>();
  const statement = sql`select hash, content[1], content[2], content[3], content[4] from ${changes} c
    where ${isNew} and t_valid is null and survivor_t_valid is null`;
  await copyOut(tx, statement, (row) => {
    if (isRelative(wordsAt(row, 1))) hashes.add(textAt(row, 0));
  });
  return [...hashes];
}

const timeAt = (row: CopyRow, field: number): Instant | null => toInstant(textAt(row, field) || null);

const wordsAt = (row: CopyRow, first: number): Words => ({
  source: textAt(row, first),
  relation: textAt(row, first + 1),
  target: textAt(row, first + 2),
  fact: textAt(row, first + 3),
});
