import type { ChangeCount, Run } from "@compactor/client";
import type { JSX } from "preact";
import { count, number } from "../ui/format.ts";
import { type Stat, Stats } from "../ui/stats.tsx";
import {
  isAboutNodes,
  isDryRun,
  isInUndoWindow,
  outcomeOf,
  type Tally,
  tallyOf,
  tallyWhere,
  total,
} from "./outcome.ts";

function edgesFound({ edges_scanned: all, live_edges: live }: Run["details"]): string {
  return live === all ? count(all, "edge") : `${number(live)} live and ${number(all - live)} soft-deleted`;
}

interface RunTotalsProps {
  run: Run;
  counts: ChangeCount[];
  isOvertaken: boolean;
}

/** What the run did or planned; for a plan that is still open, what is ticked. Each note tells of later runs. */
export function RunTotals({ run, counts, isOvertaken }: RunTotalsProps): JSX.Element | null {
  if (!outcomeOf(run)) return null;
  const { kind, input, details } = run;
  const undone = tallyWhere(counts, ({ state }) => state === "undone");
  const ticked = tallyWhere(counts, ({ state, excluded }) => state === "planned" && !excluded);
  const unticked = total(tallyWhere(counts, ({ state, excluded }) => state === "planned" && excluded));
  const isUnapplied = total(ticked) + unticked >= total(tallyOf(run));
  const isOpenPlan = isDryRun(run) && isUnapplied && isInUndoWindow(run) && !isOvertaken;
  const tally = isOpenPlan ? ticked : tallyOf(run);
  const besides = isOpenPlan && unticked > 0 ? `; ${number(unticked)} more unticked` : "";

  function note(stage: keyof Tally, done: string): string {
    if (kind === "undo") return stage === "end" ? "no longer ended" : "restored";
    if (isDryRun(run)) return isOpenPlan ? `to be ${done}` : "were planned";
    if (undone[stage] === 0) return done;
    return `${done}, then ${undone[stage] >= tally[stage] ? "" : `${number(undone[stage])} `}undone`;
  }
  function headline(): Stat {
    const gone = total(tally) - tally.end;
    const back = total(undone) - undone.end;
    const whole = kind === "compact" ? `of ${edgesFound(details)}` : "in all";
    if (kind === "undo") return { label: "Edges restored", value: gone, note: whole };
    if (isDryRun(run))
      return { label: isOpenPlan ? "Edges that would go" : "Edges planned to go", value: gone, note: whole + besides };
    if (back === 0) return { label: "Edges removed", value: gone, note: whole };
    return {
      label: "Edges still removed",
      value: Math.max(gone - back, 0),
      note: `${number(back)} restored by an undo`,
    };
  }

  const isUnasked = details.estimate !== undefined && tallyOf(run).semantic === 0;
  const off = "not looked for";
  if (isAboutNodes(run)) {
    const asked = details.estimate && tally.node === 0 ? "Claude was not asked" : note("node", "merged");
    const ofNodes: Stat[] = [{ label: "Nodes under another name", value: tally.node, note: asked + besides }];
    if (tally.purge > 0) ofNodes.push({ label: "Empty nodes", value: tally.purge, note: note("purge", "removed") });
    const found = {
      label: "Pairs that look alike",
      value: details.candidate_pairs,
      note: `among ${count(details.nodes_scanned, "node")}`,
    };
    return <Stats stats={kind === "nodes" ? [...ofNodes, found] : ofNodes} />;
  }
  const stats: Stat[] = [
    headline(),
    { label: "Exact copies", value: tally.exact, note: note("exact", "merged") },
    {
      label: "Ended long ago",
      value: tally.stale,
      note: input.stale_after_days === null ? off : note("stale", "erased"),
    },
    {
      label: "Rewordings",
      value: tally.semantic,
      note: input.tier === 1 ? off : isUnasked ? "Claude was not asked" : note("semantic", "merged"),
    },
  ];
  if (tally.end > 0) stats.push({ label: "Replaced facts", value: tally.end, note: note("end", "ended") });
  if (tally.purge > 0) stats.push({ label: "Purged", value: tally.purge, note: note("purge", "erased") });
  return <Stats stats={stats} />;
}
