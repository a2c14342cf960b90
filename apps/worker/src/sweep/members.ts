import {
  beginSweepIfQueued,
  DatabaseError,
  holdIfNotStopped,
  insertFollowUpMembers,
  insertMembers,
  putUnfinishedFirst,
  type Slice,
  type SweepRow,
  type Work,
} from "@compactor/ledger";
import { requireSameTable, requireSweep } from "@compactor/runs";
import { Failure } from "@compactor/runtime";
import { type EdgeStore, nodesOf, requireFit } from "@compactor/store";
import { faultOf } from "../run/faults.ts";
import type { Services } from "../services.ts";

const LISTED_AT_ONCE = 2000;
const COUNTED_AT_ONCE = 100;
const TIMED_OUT = "57014";

/** Stores the projects of a sweep in the ledger, a page at a time. Safe to repeat. */
export async function listMembers(services: Services, id: string, signal: AbortSignal): Promise<void> {
  const { database, limits } = services;
  const sweep = await database.transaction((tx) => beginSweepIfQueued(tx, id).then(() => requireSweep(tx, id)));
  if (sweep.ending) return;
  const store = await services.store.open(database);
  requireSameTable(sweep, store.fingerprint, "Sweep");
  if (sweep.parent_id !== null) {
    const insert = unlessStopped(id, (tx) => insertFollowUpMembers(tx, sweep));
    return database.longTransaction(insert, { signal });
  }

  const { input, merge_nodes, nodes_only } = sweep.definition;
  if (merge_nodes || nodes_only) nodesOf(store);
  requireFit(store, input);
  let place = 0;
  for await (const projects of projectsOf(sweep, store)) {
    signal.throwIfAborted();
    const isLarge = await areLarge(store, projects, limits.smallProjectEdges);
    const members = projects.map((project, at) => ({ project, place: place++, is_large: isLarge[at] ?? true }));
    await database.transaction(unlessStopped(id, (tx) => insertMembers(tx, id, members)));
  }
  if (sweep.schedule !== null) await database.longTransaction((tx) => putUnfinishedFirst(tx, sweep), { signal });
}

/**
 * A project that joined a sweep after its end would wait for ever, so the insert is rolled back then. The check comes
 * last, so that a long insert does not hold up a cancel.
 */
function unlessStopped(id: string, insert: Work<void>): Work<void> {
  return async (tx) => {
    await insert(tx);
    if (!(await holdIfNotStopped(tx, id))) throw new Failure("sweep_ended", `Sweep ${id} has been stopped.`);
  };
}

/** A named project gets its run even if it has no edges, so that a misspelt name shows as a warning. */
async function* projectsOf({ definition: { projects } }: SweepRow, store: EdgeStore): AsyncGenerator<string[]> {
  let after: string | undefined;
  do {
    const { items, next }: Slice<string> =
      projects === "all"
        ? await store.listProjects("all", { after, limit: LISTED_AT_ONCE }, true)
        : { items: projects, next: null };
    for (let start = 0; start < items.length; start += COUNTED_AT_ONCE)
      yield items.slice(start, start + COUNTED_AT_ONCE);
    after = next ?? undefined;
  } while (after !== undefined);
}

/** Projects that cannot be counted pass for large. Each then gets a workflow, and the one at fault a run that says why. */
async function areLarge(store: EdgeStore, projects: string[], mostEdges: number): Promise<boolean[]> {
  try {
    return (await store.countEdgesIfFew(projects, null, mostEdges)).map((counts) => counts === null);
  } catch (error) {
    if (faultOf(error).isOutage && !(error instanceof DatabaseError && error.code === TIMED_OUT)) throw error;
    return projects.map(() => true);
  }
}
