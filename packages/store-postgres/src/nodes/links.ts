import { query, type Tx, textArray } from "@compactor/ledger/sql";
import type { Ends, Link } from "@compactor/rules";
import { type SQL, sql } from "drizzle-orm";
import { statementColumns } from "../edges/mergeable.ts";
import { batchesOf } from "../import/batches.ts";
import type { Scope } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";

type Source = Pick<Scope, "table" | "project">;

interface LinkRow extends Ends {
  relation: string;
  fact: string;
  traits: string;
}

function linkReader(table: EdgeTable): (row: LinkRow) => Link {
  const readTraits = traitsReader(table);
  return ({ id, source, target, relation, fact, traits }) => ({
    id,
    source: { id: source, name: source },
    target: { id: target, name: target },
    relation,
    fact,
    traits: readTraits(traits),
  });
}

/** The project's live edges, or only those of some nodes. */
export async function readLinks(
  tx: Tx,
  { table, project }: Source,
  nodes: string[] | "all",
  onLink: (link: Link) => void,
): Promise<void> {
  const e = Row.of(table, "e");
  const linkOf = linkReader(table);
  const isEnd = (field: "source" | "target", names: string[]): SQL =>
    sql`${e.text(field)} in (select unnest(${textArray(names)}))`;
  const isWanted = nodes === "all" ? sql`true` : sql`(${isEnd("source", nodes)} or ${isEnd("target", nodes)})`;
  const links = sql`select ${statementColumns(e)} from ${table.sql} e where ${e.inProject(project)} and ${e.isLive} and ${isWanted}`;
  for await (const rows of batchesOf<LinkRow>(tx, links)) for (const row of rows) onLink(linkOf(row));
}

export interface LockedLink extends Ends {
  link: Link;
  hash: string;
  live: boolean;
}

/** Locks the edges that it can. `busy` lists those that another transaction holds. */
export async function lockLinksWithoutWaiting(
  tx: Tx,
  { table, project }: Source,
  ids: string[],
): Promise<{ locked: Map<string, LockedLink>; busy: Set<string> }> {
  const e = Row.of(table, "e");
  const linkOf = linkReader(table);
  const among = (wanted: string[]): SQL =>
    sql`from ${table.sql} e where ${e.inProject(project)} and ${e.hasIdIn(wanted)}`;
  // SKIP LOCKED: waiting could deadlock the user's writer.
  const rows = await query<LinkRow & LockedLink>(
    tx,
    sql`select ${statementColumns(e)}, ${e.hash} as hash, ${e.isLive} as live ${among(ids)} for update skip locked`,
  );
  const locked = new Map(rows.map((row) => [row.id, { ...row, link: linkOf(row) }]));
  const absent = ids.filter((id) => !locked.has(id));
  const busy = absent.length === 0 ? [] : await query<{ id: string }>(tx, sql`select ${e.id} as id ${among(absent)}`);
  return { locked, busy: new Set(busy.map(({ id }) => id)) };
}
