// A run stores the fingerprint of its store, in three words: what its description means, which life of the database it
// is, and the table's oid. A name can pass to another table, hence the oid; a restored dump has all new oids, hence the life.
import type { Subject } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";

/** How a graph's begins. It has one word. */
export const GRAPH_FINGERPRINT = "graph:";

/** Whether a plan made under one fingerprint means the same under the other. */
export function isSameTable(one: string, other: string): boolean {
  const [meaning, life, oid] = one.split(" ");
  const [otherMeaning, otherLife, otherOid] = other.split(" ");
  return meaning === otherMeaning && (life !== otherLife || oid === otherOid);
}

/** Restates `isSameTable`, for a stored fingerprint. */
export function isOnTable(stored: SQL, fingerprint: string): SQL {
  const [meaning, life = ""] = fingerprint.split(" ");
  return sql`(${stored} = ${fingerprint}
    or split_part(${stored}, ' ', 1) = ${meaning} and split_part(${stored}, ' ', 2) <> ${life})`;
}

/** The numbers of the runs that may have changed a project's edges, or its nodes, in one table, as an array. */
export const runsOn = (fingerprint: string, project: string, since = 0, subject: Subject = "edges"): SQL =>
  sql`array(select number from compactor.runs where project = ${project} and ${isOnTable(sql`edge_table`, fingerprint)} and number >= ${since}
    and kind <> 'undo' and input -> 'dry_run' = 'false' and coalesce(input ->> 'subject', 'edges') = ${subject})`;
