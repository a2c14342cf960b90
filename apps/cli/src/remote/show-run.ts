import type { ChangeCount, CompactorClient, Run } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import { summarize } from "../terminal/summary.ts";
import { count, minute, print, printJson } from "../terminal/text.ts";
import { readReport } from "./report.ts";

const sum = (counts: ChangeCount[]): number => counts.reduce((all, { count }) => all + count, 0);

/** What has become of a run's changes since it ended, and what can still be done with them. */
async function nextSteps(client: CompactorClient, run: Run): Promise<string[]> {
  const { id, kind, input, finished_at, undoable_until, status, error } = run;
  if (finished_at === null) return [`Follow it with: compactor status ${id} --wait`];
  if (kind === "undo") return [];
  const counts = await client.countChanges(id);
  const inState = (wanted: ChangeCount["state"]): ChangeCount[] => counts.filter(({ state }) => state === wanted);
  const applied = sum(inState("applied"));
  const undone = sum(inState("undone"));
  const excluded = sum(inState("planned").filter((one) => one.excluded));
  const isPlan = error?.code === "too_many_changes" || (input.dry_run && status === "succeeded");
  const since = [
    ...(isPlan && applied > 0 ? [`Applied since: ${count(applied, "change")}.`] : []),
    ...(undone > 0 ? [`Undone since: ${count(undone, "change")}.`] : []),
    ...(excluded > 0 ? [`Left out of every apply: ${count(excluded, "change")}.`] : []),
  ];
  const open = isPlan ? sum(inState("planned")) - excluded : input.dry_run ? 0 : applied;
  if (open === 0 || !undoable_until || Date.parse(undoable_until) < Date.now()) return since;
  return [
    ...since,
    ...(isPlan ? [`Read the riskiest: compactor changes ${id}`] : []),
    `See every change: compactor export --changes ${id}`,
    `Until ${minute(undoable_until)} UTC: compactor ${isPlan ? "apply" : "undo"} ${id}`,
  ];
}

/** A run of a lasting service, with what can be done about it. */
export async function showRun(client: CompactorClient, run: Run, { json, examples }: OutputFlags): Promise<void> {
  if (json) return printJson(run);
  const took = run.result ? `, ${(run.result.duration / 1000).toFixed(1)} s` : "";
  const [report, steps] = await Promise.all([readReport(client, run, examples), nextSteps(client, run)]);
  print(...summarize(report), "", `Run ${run.id}${took}`, ...steps);
}
