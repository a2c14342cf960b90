import type { Sweep } from "@compactor/client";
import { type Tally, tallyOf, total } from "../runs/outcome.ts";
import { STATUSES, type Status } from "../runs/status-badge.tsx";
import { count, dollars } from "../ui/format.ts";

export type Outcome = keyof Sweep["outcomes"];

/** Those that need a person come first. */
export const OUTCOMES: Record<Outcome, Status> = {
  failed: ["Failed", "danger"],
  cut_short: ["Cut short", "warning"],
  busy: ["Busy", "warning"],
  canceled: ["Cancelled", "warning"],
  running: ["Running", "info"],
  waiting: ["Waiting", "neutral"],
  done: ["Done", "good"],
  unchanged: ["Unchanged", "neutral"],
};

export const isSurvey = ({ parent_id, input }: Sweep): boolean => parent_id === null && input.dry_run;

export const projectsIn = ({ outcomes }: Sweep): number => Object.values(outcomes).reduce((sum, some) => sum + some);

export function titleOfSweep(sweep: Sweep): string {
  const [compact, nodes] = isSurvey(sweep) ? ["Survey", "Survey of nodes"] : ["Sweep", "Sweep of nodes"];
  return { compact, nodes, apply: "Apply of a sweep", undo: "Undo of a sweep" }[sweep.kind];
}

/** The service says `succeeded` once every project has had its turn, however they fared. */
export function statusOfSweep({ status, kind, outcomes, details }: Sweep): Status {
  if (status !== "succeeded") return STATUSES[status];
  if (outcomes.failed > 0) return ["Ended with failures", "danger"];
  if (outcomes.cut_short > 0) return OUTCOMES.cut_short;
  const hasLeftWork = outcomes.busy + outcomes.canceled > 0 || (kind === "undo" && details.skipped > 0);
  return hasLeftWork ? ["Partly done", "warning"] : STATUSES.succeeded;
}

export const verbOf = (sweep: Sweep): string =>
  sweep.kind === "undo" ? "restored" : isSurvey(sweep) ? "planned to go" : "removed";

export const edgesIn = ({ exact, stale, semantic, purge }: Tally): number => exact + stale + semantic + purge;

export const changesIn = (sweep: Sweep): number => total(tallyOf(sweep));

export const costOf = ({ details: { cost_usd } }: Sweep): string => (cost_usd === null ? "Unknown" : dollars(cost_usd));

/** Such as "12 edges removed in 3 projects". */
export function outcomeOfSweep(sweep: Sweep): string {
  const tally = tallyOf(sweep);
  const nodes = tally.node > 0 ? ` and ${count(tally.node, "node")}` : "";
  return `${count(edgesIn(tally), "edge")}${nodes} ${verbOf(sweep)} in ${count(projectsIn(sweep), "project")}`;
}
