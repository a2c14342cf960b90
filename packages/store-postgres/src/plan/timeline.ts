import { records, type Tx, toInstant } from "@compactor/ledger/sql";
import { isHolderName, type Placed, Timeline, type Traits } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { copyOut, textAt } from "../edges/binary-copy.ts";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";

/** Equal for the spellings of a label that the rules take for one. */
const plainLabel = (relation: SQL): SQL => sql`translate(lower(${relation}), ' _-', '')`;

/** For merges among these edges. */
export function readTimeline(tx: Tx, scope: Scope, edges: Placed[]): Promise<Timeline> {
  const labelled = edges.filter(({ relation }) => relation !== "");
  if (labelled.length === 0) return Promise.resolve(new Timeline());
  const wanted = labelled.map(({ source, relation }) => ({ source, relation }));
  return readTimelineOf(tx, scope, sql`select * from ${records(wanted, "source text, relation text")}`);
}

/** `wanted` selects sources and relations. An edge that has merged into another still shows when its value began. */
export async function readTimelineOf(tx: Tx, { table, project, policy }: Scope, wanted: SQL): Promise<Timeline> {
  const labels = sql`select distinct source collate "C", ${plainLabel(sql`relation collate "C"`)} as label
    from (${wanted}) wanted (source, relation) where relation <> ''`;
  const e = Row.of(table, "e");
  const [source, relation, target] = e.contentFields;
  const readTraits = traitsReader(table);
  // Any other column in `match_also` could describe the target, and so differ for the very edge that lies between.
  const matchIsOwner = table.matchAlso.every(({ name }) => isHolderName(name));
  // A million rows pass through here, so each owner goes by a number, and each text of traits is read once.
  const numbers = new Map<string, string>();
  const ownerOf = (traits: Traits): string => {
    const owner = `${matchIsOwner ? traits.match : ""} ${policy.fields.holderOf(traits)}`;
    if (!numbers.has(owner)) numbers.set(owner, String(numbers.size));
    return String(numbers.get(owner));
  };
  const known = new WeakMap<Traits, string>();
  const ownerIn = (text: string): string => {
    const traits = readTraits(text);
    if (!known.has(traits)) known.set(traits, ownerOf(traits));
    return String(known.get(traits));
  };
  const timeline = new Timeline(({ traits }) => ownerOf(traits));
  const statement = sql`select ${source}, ${relation}, ${target}, coalesce(${e.start}, ${e.time("created_at")})::text, ${e.traits}
    from ${table.sql} e join (${labels}) w on w.source = ${source} and w.label = ${plainLabel(relation)}
    where ${e.inProject(project)} and ${e.isWhole} and (${e.isLive} or ${e.raw("merged_into")} is not null)`;
  await copyOut(tx, statement, (row) =>
    timeline.add({
      source: textAt(row, 0),
      relation: textAt(row, 1),
      target: textAt(row, 2),
      began: toInstant(textAt(row, 3) || null),
      owner: ownerIn(textAt(row, 4)),
    }),
  );
  return timeline;
}
