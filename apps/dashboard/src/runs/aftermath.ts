import type { ChangeCount, Listing, Run } from "@compactor/client";
import { api } from "../api/session.ts";
import { isInUndoWindow, makesPlan, overtakerOf } from "./outcome.ts";

/** How far to read in search of the follow-ups of a page of runs. */
const MOST_RUNS = 2000;

/** What has become of a run that has ended. */
export interface Aftermath {
  /** Its applies and undos, newest first. */
  followUps: Run[];
  counts: ChangeCount[];
  /** For a plan that can still be applied: a later run that has changed the project. */
  overtaker?: Run;
}

/** The counts are read last, so that they are no older than a follow-up that is seen to have ended. */
export async function loadAftermath(run: Run): Promise<Aftermath> {
  const followUps =
    run.kind === "undo" ? [] : await api().runs({ project: run.input.project, parent_id: run.id }).all();
  const counts = await api().countChanges(run.id);
  const isOpen = makesPlan(run) && isInUndoWindow(run) && counts.some(({ state }) => state === "planned");
  return { followUps, counts, overtaker: isOpen ? overtakerOf(run, await runsAfter(run)) : undefined };
}

/** What a list that has the newest first holds before the item with this id. */
export async function listedBefore<Item extends { id: string }>(
  id: string,
  list: Listing<Item>,
  most: number,
): Promise<Item[]> {
  const later: Item[] = [];
  for await (const item of list) {
    if (item.id === id || later.length === most) break;
    later.push(item);
  }
  return later;
}

export const runsAfter = ({ id, input }: Run): Promise<Run[]> =>
  listedBefore(id, api().runs({ project: input.project, limit: 100 }), MOST_RUNS);
