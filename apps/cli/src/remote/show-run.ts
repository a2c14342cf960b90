import type { CompactorClient, Run } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import { summarize } from "../terminal/summary.ts";
import { minute, print, printJson } from "../terminal/text.ts";
import { readReport } from "./report.ts";

async function nextSteps(client: CompactorClient, run: Run): Promise<string[]> {
  const { id, kind, input, finished_at, undoable_until, status, error } = run;
  if (finished_at === null) return [`Follow it with: compactor status ${id} --wait`];
  if (kind === "undo" || !undoable_until || Date.parse(undoable_until) < Date.now()) return [];
  const isPlan = error?.code === "too_many_changes" || (input.dry_run && status === "succeeded");
  const { items } = await client.changes(id, { state: isPlan ? "planned" : "applied", limit: 1 }).page();
  if (items.length === 0) return [];
  const step = isPlan ? "apply" : "undo";
  return [
    `See every change: compactor export --changes ${id}`,
    `Until ${minute(undoable_until)} UTC: compactor ${step} ${id}`,
  ];
}

/** A run of a lasting service, with what can be done about it. */
export async function showRun(client: CompactorClient, run: Run, { json, examples }: OutputFlags): Promise<void> {
  if (json) return printJson(run);
  const took = run.result ? `, ${(run.result.duration / 1000).toFixed(1)} s` : "";
  const [report, steps] = await Promise.all([readReport(client, run, examples), nextSteps(client, run)]);
  print(...summarize(report), "", `Run ${run.id}${took}`, ...steps);
}
