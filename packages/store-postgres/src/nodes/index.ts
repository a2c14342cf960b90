import {
  type Database,
  type HashChange,
  type Range,
  type Run,
  readNodeMergesToUndo,
  readPlannedNodeMerges,
  type Tx,
} from "@compactor/ledger/sql";
import { type Ends, type Link, moveBack, moveForward } from "@compactor/rules";
import { checkNodeMerges, type NodeStore, recordNodesMerged, recordNodesSplit, type Skip } from "@compactor/store";
import { enterTable } from "../edges/lock.ts";
import { moveLocked } from "../edges/write.ts";
import { type Scope, scopeOf } from "../scope.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { textTypes } from "../table/field-types.ts";
import { keysOf } from "../table/mapping.ts";
import type { Slot } from "../table/slot.ts";
import { type LockedLink, lockLinksWithoutWaiting, readLinks } from "./links.ts";

/** In a table a node is no more than a name on its edges, so a merge renames those. */
export function nodesIn(database: Database, table: EdgeTable): NodeStore | string {
  const obstacle = obstacleIn(table);
  if (obstacle) return `The nodes of ${table.name} cannot merge: ${obstacle}.`;
  return {
    readLinksOf: (project, ...wanted) => database.longTransaction((tx) => readLinks(tx, { table, project }, ...wanted)),
    forRun(run, { readLong, write }) {
      const scope = scopeOf(table, run);
      return {
        readLinks: (onLink) => readLong((tx) => readLinks(tx, scope, "all", onLink)),
        applyBatch: (range, lastTry) => write((tx) => mergeNodes(tx, scope, run, range, lastTry)),
        undoBatch: (range, lastTry) => write((tx) => splitNodes(tx, scope, run, range, lastTry)),
      };
    },
  };
}

/** The slot, and all that it is made from or found by. */
const usedBy = (slot: Slot): Slot[] => [slot, ...keysOf(slot).flatMap(usedBy)];

function obstacleIn({ mapped, matchAlso, description }: EdgeTable): string | undefined {
  const used = [...Object.values(mapped), ...matchAlso].flatMap(usedBy);
  for (const field of ["source", "target"] as const) {
    const slot = mapped[field];
    if (!slot) return "its memories are plain sentences, and join no nodes";
    if (slot.lookup) return `their names lie in ${slot.lookup.table}, and its edges hold only keys`;
    if (!textTypes.includes(slot.baseType)) return `"${slot.name}" is ${slot.type}, so it holds ids and not names`;
    if (slot.read || !slot.writable)
      return `"${slot.name}" is no plain column, so no run could give an edge another ${field}`;
    if (used.filter(({ name }) => name === slot.name).length > 1) {
      return `"${slot.name}" serves as more than the ${field}, and a merge would change that too`;
    }
  }
  return description.uuid_ids_only ? "a node merges whole, and uuid_ids_only puts some edges out of reach" : undefined;
}

/** Applies a batch of node merges. An edge that a writer adds after the read keeps the old name until the next run. */
async function mergeNodes(tx: Tx, scope: Scope, run: Run, range: Range, lastTry: boolean): Promise<number> {
  const planned = await readPlannedNodeMerges(tx, run.number, range);
  if (planned.length === 0) return 0;
  await enterTable(tx, scope);
  const dropped = new Set(planned.map(({ drop }) => drop.id));
  const links: Link[] = [];
  await readLinks(tx, scope, [...dropped, ...planned.map(({ keep }) => keep.id)], (link) => links.push(link));
  const moving = new Set(links.filter((link) => link.id !== null && endsOf(link).some((id) => dropped.has(id))));
  const { locked, busy } = await lockLinksWithoutWaiting(
    tx,
    scope,
    [...moving].map(({ id }) => id),
  );

  const live = [...locked.values()].filter((edge) => edge.live);
  const now = [...links.filter((link) => !moving.has(link) || busy.has(link.id)), ...live.map(({ link }) => link)];
  const held = new Set(links.filter(({ id }) => busy.has(id)).flatMap(endsOf));
  const waiting = planned.filter(({ drop }) => held.has(drop.id));
  const { cleared, skips } = await checkNodeMerges(tx, run, without(planned, waiting), now);
  const { ends, made } = moveForward(cleared, live);
  const shifts = await move(tx, scope, ends, locked);
  await recordNodesMerged(tx, run, range, { merges: made, shifts, skips: [...skips, ...givenUp(waiting, lastTry)] });
  return lastTry ? 0 : waiting.length;
}

async function splitNodes(tx: Tx, scope: Scope, run: Run, range: Range, lastTry: boolean): Promise<number> {
  const made = await readNodeMergesToUndo(tx, run, range);
  await enterTable(tx, scope);
  const ids = new Set(made.flatMap(({ move }) => move.edges.map(({ id }) => id)));
  const { locked, busy } = await lockLinksWithoutWaiting(tx, scope, [...ids]);
  const waiting = made.filter(({ move }) => move.edges.some(({ id }) => busy.has(id)));
  const merges = without(made, waiting);
  const { ends, strayed } = moveBack(merges, locked);
  const shifts = await move(tx, scope, ends, locked);
  await recordNodesSplit(tx, run, range, { merges, shifts, strayed, skips: givenUp(waiting, lastTry) });
  return lastTry ? 0 : waiting.length;
}

async function move(tx: Tx, scope: Scope, ends: Ends[], locked: Map<string, LockedLink>): Promise<HashChange[]> {
  const changed = ends.map(({ id, source, target }) => {
    const edge = locked.get(id) as LockedLink;
    const ifOther = (name: string, now: string): string | null => (name === now ? null : name);
    return { id, source: ifOther(source, edge.source), target: ifOther(target, edge.target), live: edge.live };
  });
  return (await moveLocked(tx, scope, changed)).map(({ id, hash }) => ({
    id,
    was: String(locked.get(id)?.hash),
    is: hash,
  }));
}

const endsOf = ({ source, target }: Link): string[] => [source.id, target.id];

const without = <Item>(items: Item[], others: Item[]): Item[] => items.filter((item) => !others.includes(item));

const givenUp = (waiting: { seq: number }[], lastTry: boolean): Skip[] =>
  lastTry ? waiting.map(({ seq }) => ({ seq, reason: "busy" })) : [];
