import type { CompactorClient, Run } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import { changesIn, summarize } from "../terminal/summary.ts";
import { print, printJson } from "../terminal/text.ts";
import { readReport } from "./report.ts";

function nextSteps(run: Run): string[] {
  const { id, kind, input, finished_at, undoable_until, error } = run;
  if (finished_at === null) return [`Follow it with: compactor status ${id} --wait`];
  if (kind === "undo" || !undoable_until || Date.parse(undoable_until) < Date.now()) return [];
  const hasPlan = error?.code === "too_many_changes" || (input.dry_run && changesIn(run) > 0);
  if (!hasPlan && changesIn(run) === 0) return [];
  return [
    `See every change: compactor export --changes ${id}`,
    `${hasPlan ? "Apply" : "Undo"} until ${undoable_until.slice(0, 16).replace("T", " ")} UTC: ` +
      `compactor ${hasPlan ? "apply" : "undo"} ${id}`,
  ];
}

/** A run of a lasting service, with what can be done about it. */
export async function showRun(client: CompactorClient, run: Run, { json, examples }: OutputFlags): Promise<void> {
  if (json) return printJson(run);
  const took = run.result ? `, ${(run.result.duration / 1000).toFixed(1)} s` : "";
  print(...summarize(await readReport(client, run, examples)), "", `Run ${run.id}${took}`, ...nextSteps(run));
}
