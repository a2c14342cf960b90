import type { Change, Run } from "@compactor/client";
import { api } from "../api/session.ts";
import { followUpsOf, isDryRun, isInUndoWindow, type Tally, tallyOf, tallyOfStages } from "./outcome.ts";

/** How far to read in search of a run's follow-ups, and of its unapplied changes. */
const [MOST_RUNS, MOST_CHANGES] = [2000, 10_000];

/** What has become of a run that has ended. */
export interface Aftermath {
  /** Its applies and undos, newest first. */
  followUps: Run[];
  /** What applying it would do, if it can be applied. */
  unapplied?: { tally: Tally; isWhole: boolean };
}

export async function loadAftermath(run: Run): Promise<Aftermath> {
  const followUps = run.kind === "undo" ? [] : followUpsOf(run, await runsAfter(run));
  return { followUps, unapplied: await findUnapplied(run, followUps) };
}

async function runsAfter({ id, input }: Run): Promise<Run[]> {
  const later: Run[] = [];
  for await (const run of api().runs({ project: input.project, limit: 100 })) {
    if (run.id === id || later.length === MOST_RUNS) break;
    later.push(run);
  }
  return later;
}

async function findUnapplied(run: Run, followUps: Run[]): Promise<Aftermath["unapplied"]> {
  if (run.kind !== "compact" || !isInUndoWindow(run)) return undefined;
  if (followUps.some(({ kind, status }) => kind === "apply" && status === "succeeded")) return undefined;
  if (run.status === "succeeded" && !isDryRun(run)) return undefined;
  if (run.status === "succeeded" && followUps.length === 0) return { tally: tallyOf(run), isWhole: true };

  // Something ended early, so no result says what is left.
  const stages: Change["stage"][] = [];
  for await (const { stage } of api().changes(run.id, { state: "planned", limit: 1000 })) {
    if (stages.length === MOST_CHANGES) return { tally: tallyOfStages(stages), isWhole: false };
    stages.push(stage);
  }
  return { tally: tallyOfStages(stages), isWhole: true };
}
