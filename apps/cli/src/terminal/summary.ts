import type { Change, Notice, Run } from "@compactor/client";
import type { StageCounts } from "@compactor/contract";
import { dollars } from "@compactor/runtime/prices";
import type { Report } from "../remote/report.ts";
import { describeWithMarks } from "./change-marks.ts";
import { describeChange, describeKeptPair } from "./examples.ts";
import { describeFields } from "./fields.ts";
import { inFlagSpelling } from "./flag-spelling.ts";
import { describeWait } from "./progress.ts";
import { count, number } from "./text.ts";

export const TITLES: Record<Change["stage"], string> = {
  node: "One thing under two names",
  exact: "Exact copies",
  stale: "Ended long ago",
  semantic: "Rewordings",
  purge: "Soft-deleted long ago",
  end: "Replaced by a newer fact",
};

const RISKIEST_FIRST: Change["stage"][] = ["end", "semantic", "node", "stale", "exact", "purge"];

/** What a run and a sweep have in common. */
type Counted = Pick<Run, "kind" | "parent_id" | "details"> & {
  result: StageCounts | null;
  input: { dry_run: boolean };
};

export function countsOf({ result, details }: Counted): Record<Change["stage"], number> {
  const { exact_deduped = 0, stale_gc = 0, semantic_merged = 0 } = result ?? {};
  return {
    node: details.nodes_merged,
    exact: exact_deduped,
    stale: stale_gc,
    semantic: semantic_merged,
    purge: details.purged,
    end: details.ended,
  };
}

export const changesIn = (run: Counted): number => Object.values(countsOf(run)).reduce((sum, value) => sum + value);

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

function headline(run: Run): string {
  const { kind, status, input, stage, progress, result } = run;
  const project = `Project ${JSON.stringify(input.project)}`;
  if (!result) {
    const done = progress?.total ? `, ${number(progress.done)} of ${number(progress.total)}` : "";
    return `${project}: ${status}${stage ? ` (${stage}${done})` : ""}.${run.waiting ? ` ${describeWait(run.waiting)}.` : ""}`;
  }
  if (kind === "forget") return `${project}: forgotten.`;
  const isPlan = run.parent_id === null && input.dry_run;
  const ending = { failed: "the run failed; ", canceled: "the run was cancelled; " }[status as string] ?? "";
  if (isPlan && ending) return `${project}: ${ending}its plan is not whole, and nothing was changed (dry run).`;
  return `${project}: ${ending}${describeOutcome(run, input.subject === "nodes", !ending)}`;
}

/** Such as "5 of 120 edges removed." Only work that `isWhole` can say of how many. */
export function describeOutcome(work: Counted, isOnNodes: boolean, isWhole: boolean): string {
  const { kind, parent_id, input, details } = work;
  const isPlan = parent_id === null && input.dry_run;
  if (isOnNodes) {
    const nodes =
      kind === "nodes" && isWhole
        ? `${number(details.nodes_merged)} of ${count(details.nodes_scanned, "node")}`
        : count(details.nodes_merged, "node");
    return `${nodes} ${kind === "undo" ? "brought back" : isPlan ? "would merge (dry run)" : "merged"}.`;
  }
  const gone = changesIn(work) - details.ended - details.nodes_merged;
  const edges = kind === "compact" && isWhole ? `${number(gone)} of ${edgesFound(details)}` : count(gone, "edge");
  const [went, ended] =
    kind === "undo" ? ["brought back", "no longer ended"] : isPlan ? ["would go", "would end"] : ["removed", "ended"];
  const ends = details.ended > 0 ? `, ${number(details.ended)} ${ended}` : "";
  return `${edges} ${went}${ends}${isPlan ? " (dry run)" : ""}.`;
}

function edgesFound({ edges_scanned: all, live_edges: live }: Run["details"]): string {
  return live === all ? count(all, "edge") : `${number(live)} live and ${count(all - live, "soft-deleted edge")}`;
}

function section(title: string, total: number, shown: Change[], describe = describeChange): string[] {
  if (total === 0) return [];
  const more = shown.length > 0 && total > shown.length ? [`… and ${number(total - shown.length)} more`] : [];
  return ["", `${title}: ${number(total)}`, ...indent([...shown.flatMap(describe), ...more])];
}

type Usage = Pick<Run["details"], "input_tokens" | "output_tokens" | "cost_usd">;

function describeUsage(requests: number, { input_tokens, output_tokens, cost_usd }: Usage, model?: string): string {
  const cost = typeof cost_usd === "number" ? dollars(cost_usd) : "at an unknown price";
  const tokens = `${number(input_tokens)} tokens in and ${number(output_tokens)} out`;
  return `${count(requests, "request")}, ${tokens}, ${cost}${model ? ` with ${model}` : ""}`;
}

export function describeTier2({ kind, details }: Counted): string[] {
  const { candidate_pairs, set_aside, estimate, llm_calls, cached_verdicts, reserved_usd } = details;
  const changed = details.replacements
    ? ` In ${count(details.replacements.candidate_pairs, "pair")}, a fact may have replaced another.`
    : "";
  const found = `${kind === "nodes" ? "The run" : "Tier 2"} found ${count(candidate_pairs, "similar pair")}; its rules keep ${number(set_aside)} apart.${changed}`;
  if (!estimate) {
    const cached = cached_verdicts > 0 ? `; ${count(cached_verdicts, "verdict")} from the cache` : "";
    const open = reserved_usd > 0 ? `; up to ${dollars(reserved_usd)} more for requests without a reply` : "";
    return [found, `Claude: ${describeUsage(llm_calls, details, details.model)}${open}${cached}.`];
  }
  const { pairs, requests } = estimate;
  const about = describeUsage(requests, estimate, details.model);
  return pairs === 0
    ? [found]
    : [found, `It would ask Claude about up to ${count(pairs, "pair")}: about ${about}, thinking included.`];
}

function histogram({ details: { estimate, similarity_histogram = [] } }: Run): string[] {
  const bins = estimate ? similarity_histogram.filter(({ pairs }) => pairs > 0) : [];
  return bins.map(({ above, up_to, pairs }) => `  cosine ${above.toFixed(2)} to ${up_to.toFixed(2)}: ${number(pairs)}`);
}

export const describeWarnings = (warnings: Notice[]): string[] =>
  warnings.map(({ message }) => `warning: ${inFlagSpelling(message)}`);

/** What went and why, for a person. */
export function summarize({ run, changes, skipped, kept, hasMoreKept }: Report, ofImport: Notice[] = []): string[] {
  const counts = countsOf(run);
  const isPlan = run.input.dry_run;
  const stages = isPlan ? RISKIEST_FIRST : (Object.keys(TITLES) as Change["stage"][]);
  const ranTier2 = run.parent_id === null && run.input.tier === 2 && run.status === "succeeded";
  const notes = [
    ...(ranTier2 ? [...describeTier2(run), ...histogram(run)] : []),
    ...describeFields(run),
    ...describeWarnings([...ofImport, ...run.warnings.filter(({ code }) => code !== "changes_skipped")]),
    ...(run.error && run.status === "failed" ? [`error: ${inFlagSpelling(run.error.message)}`] : []),
  ];
  const keptLines = [...kept.flatMap(describeKeptPair), ...(hasMoreKept ? ["… and more"] : [])];
  return [
    headline(run),
    ...stages.flatMap((stage) =>
      section(
        stage === "purge" && run.input.subject === "nodes" ? "Emptied by an earlier merge" : TITLES[stage],
        counts[stage],
        changes.filter((change) => change.stage === stage),
        isPlan ? describeWithMarks : describeChange,
      ),
    ),
    ...section("Skipped", run.details.skipped, skipped),
    ...(kept.length > 0 ? ["", "Alike, but kept", ...indent(keptLines)] : []),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}
