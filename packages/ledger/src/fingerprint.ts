// A run stores the fingerprint of its store. A table's has three words: a digest of what its description means, one
// that tells this database from a restored copy of it, and the table's oid. The oid is there because a name can pass to
// another table. The second word is there because a restored dump has all new oids, which then prove nothing.
import type { Subject } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";

/**
 * How a graph's fingerprint begins. Its words are the graph's name, its server's id, and its server's address. The last two
 * are missing if the server gave no id, or if 0.1.0 made the run.
 */
export const GRAPH_FINGERPRINT = "graph:";

/** Whether a plan made under one fingerprint means the same under the other. */
export function isSameTable(one: string, other: string): boolean {
  if (one.startsWith(GRAPH_FINGERPRINT)) return isSameGraph(one, other);
  const [meaning, life, oid] = one.split(" ");
  const [otherMeaning, otherLife, otherOid] = other.split(" ");
  return meaning === otherMeaning && (life !== otherLife || oid === otherOid);
}

/** A server that has moved keeps its id, and one that was rebuilt from an export keeps its address. */
function isSameGraph(one: string, other: string): boolean {
  const [name, server, address] = one.split(" ");
  const [otherName, otherServer, otherAddress] = other.split(" ");
  return name === otherName && (!server || !otherServer || server === otherServer || address === otherAddress);
}

/** Restates `isSameTable`, for a stored fingerprint. */
export function isOnTable(stored: SQL, fingerprint: string): SQL {
  if (fingerprint.startsWith(GRAPH_FINGERPRINT)) return isOnGraph(stored, fingerprint);
  const [meaning, life = ""] = fingerprint.split(" ");
  return sql`(${stored} = ${fingerprint}
    or split_part(${stored}, ' ', 1) = ${meaning} and split_part(${stored}, ' ', 2) <> ${life})`;
}

function isOnGraph(stored: SQL, fingerprint: string): SQL {
  const [name, server, address] = fingerprint.split(" ");
  const isOnServer = server
    ? sql`split_part(${stored}, ' ', 2) in ('', ${server}) or split_part(${stored}, ' ', 3) = ${address}`
    : sql`true`;
  return sql`(split_part(${stored}, ' ', 1) = ${name} and (${isOnServer}))`;
}

/** The numbers of the runs that may have changed a project's edges, or its nodes, in one table, as an array. */
export const runsOn = (fingerprint: string, project: string, since = 0, subject: Subject = "edges"): SQL =>
  sql`array(select number from compactor.runs where project = ${project} and ${isOnTable(sql`edge_table`, fingerprint)} and number >= ${since}
    and kind <> 'undo' and input -> 'dry_run' = 'false' and coalesce(input ->> 'subject', 'edges') = ${subject})`;
