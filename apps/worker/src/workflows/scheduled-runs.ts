import type { CompactionInput, ScheduleDefinition, Spending } from "@compactor/contract";
import {
  ApplicationFailure,
  ChildWorkflowFailure,
  ParentClosePolicy,
  startChild,
  workflowInfo,
} from "@temporalio/workflow";
import { nodeOptionsOf } from "../node-options.ts";
import { compactionWorkflow } from "./compaction.ts";
import { nodesWorkflow } from "./nodes.ts";
import { exact } from "./pool.ts";
import { stages } from "./proxies.ts";

interface Allowance {
  calls: number;
  /** Counts only if the schedule has a total in dollars. */
  usd: number;
}

interface Ended {
  outcome: "succeeded" | "busy" | "failed";
  spent: Spending;
}

/** Only these never reach a worker of 0.1.0, which cannot tell what a run cost. */
export const tracksDollars = (schedule: ScheduleDefinition): boolean =>
  schedule.skip_unchanged === true || schedule.max_total_cost_usd !== undefined;

export const dollarsIn = ({ cost_usd, reserved_usd = 0 }: Spending): number => exact((cost_usd ?? 0) + reserved_usd);

export function addSpending(sum: Spending, { llm_calls, cost_usd = 0, reserved_usd = 0 }: Spending): void {
  sum.llm_calls += llm_calls;
  if (typeof sum.cost_usd === "number") sum.cost_usd = cost_usd === null ? null : exact(sum.cost_usd + cost_usd);
  if (sum.reserved_usd !== undefined) sum.reserved_usd = exact(sum.reserved_usd + reserved_usd);
}

/** Merging nodes goes first, as it uncovers copies. If it fails, the compaction is still worth making. */
export async function runProject(
  schedule: ScheduleDefinition,
  project: string,
  number: number,
  allowance: Allowance,
): Promise<Ended> {
  const { input, merge_nodes, max_total_cost_usd } = schedule;
  const spent: Spending = { llm_calls: 0, cost_usd: 0, reserved_usd: 0 };
  const limits = (): Pick<CompactionInput, "max_llm_calls" | "max_cost_usd"> => ({
    max_llm_calls: Math.min(input.max_llm_calls, allowance.calls - spent.llm_calls),
    max_cost_usd:
      max_total_cost_usd === undefined
        ? input.max_cost_usd
        : Math.min(input.max_cost_usd ?? Infinity, Math.max(exact(allowance.usd - dollarsIn(spent)), 0)),
  });
  const run = async (...child: Child): Promise<Ended["outcome"]> => {
    const ended = await runChild(schedule, ...child);
    addSpending(spent, ended.spent);
    return ended.outcome;
  };

  const ofNodes = { project, ...nodeOptionsOf(input), ...limits() };
  const first = merge_nodes ? await run(nodesWorkflow, ofNodes, `${number}-nodes`, true) : undefined;
  if (first === "busy") return { outcome: first, spent };
  const asks = input.tier === 2;
  const outcome = await run(compactionWorkflow, { ...input, project, ...(asks && limits()) }, String(number), asks);
  return { outcome: first === "failed" ? first : outcome, spent };
}

type Child = [workflow: typeof compactionWorkflow, input: CompactionInput, suffix: string, asksClaude: boolean];

/** Never throws: one project's fault must not stop the rest. Where its spending is unknown, it spent all it might. */
async function runChild(schedule: ScheduleDefinition, ...[workflow, input, suffix, asksClaude]: Child): Promise<Ended> {
  const nothing = { llm_calls: 0 };
  const mayAsk = asksClaude && input.max_llm_calls !== 0;
  const most = mayAsk ? { llm_calls: Number(input.max_llm_calls), reserved_usd: input.max_cost_usd ?? 0 } : nothing;
  try {
    const child = await startChild(workflow, {
      workflowId: `${workflowInfo().workflowId}-${suffix}`,
      args: [input],
      memo: { requested_by: `schedule:${schedule.name}`, ...(schedule.skip_unchanged && { leaves_baseline: true }) },
      parentClosePolicy: ParentClosePolicy.REQUEST_CANCEL,
    });
    const outcome = await child.result().then(
      () => "succeeded" as const,
      (error) => (wasBusy(error) ? "busy" : "failed"),
    );
    const spent = !mayAsk || outcome === "busy" ? nothing : await readSpent(schedule, child.firstExecutionRunId);
    return { outcome, spent: spent ?? most };
  } catch {
    return { outcome: "failed", spent: most };
  }
}

async function readSpent(schedule: ScheduleDefinition, workflowRunId: string): Promise<Spending | null> {
  if (tracksDollars(schedule)) return stages.readSpending(workflowRunId);
  const llm_calls = await stages.readCallsSpent(workflowRunId);
  return llm_calls === null ? null : { llm_calls };
}

function wasBusy(error: unknown): boolean {
  const cause = error instanceof ChildWorkflowFailure && error.cause;
  return cause instanceof ApplicationFailure && cause.type === "compaction_in_progress";
}
