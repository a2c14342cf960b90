import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { count } from "../ui/format.ts";
import { type Stat, Stats } from "../ui/stats.tsx";
import { isDryRun, outcomeOf, tallyOf, total, verbOf } from "./outcome.ts";

export function RunTotals({ run }: { run: Run }): JSX.Element | null {
  if (!outcomeOf(run)) return null;
  const { kind, input, details } = run;
  const tally = tallyOf(run);
  const note = (done: string, isOff = false): string => {
    if (isOff) return "not looked for";
    return kind === "undo" ? "restored" : isDryRun(run) ? `to be ${done}` : done;
  };
  const isUnasked = details.estimate !== undefined && tally.semantic === 0;
  const whole = kind === "compact" ? `of ${count(details.edges_scanned, "edge")}` : "in all";
  const stats: Stat[] = [
    { label: isDryRun(run) ? "Edges that would go" : `Edges ${verbOf(run)}`, value: total(tally), note: whole },
    { label: "Exact copies", value: tally.exact, note: note("merged") },
    { label: "Ended long ago", value: tally.stale, note: note("erased", input.stale_after_days === null) },
    {
      label: "Rewordings",
      value: tally.semantic,
      note: isUnasked ? "Claude was not asked" : note("merged", input.tier === 1),
    },
  ];
  if (tally.purge > 0) stats.push({ label: "Purged", value: tally.purge, note: note("erased") });
  return <Stats stats={stats} />;
}
