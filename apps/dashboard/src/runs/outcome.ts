import type { Change, ChangeCount, Run, Sweep } from "@compactor/client";
import { isDeep } from "../options/draft.ts";
import { count, number } from "../ui/format.ts";

export type Tally = Record<Change["stage"], number>;

const tallyBy = (of: (stage: keyof Tally) => number): Tally => ({
  node: of("node"),
  exact: of("exact"),
  stale: of("stale"),
  semantic: of("semantic"),
  purge: of("purge"),
  end: of("end"),
});

export const noChanges: Tally = tallyBy(() => 0);
export const plus = (a: Tally, b: Tally): Tally => tallyBy((stage) => a[stage] + b[stage]);
export const minus = (a: Tally, b: Tally): Tally => tallyBy((stage) => Math.max(a[stage] - b[stage], 0));
export const total = (tally: Tally): number => Object.values(tally).reduce((sum, changes) => sum + changes);

export const tallyOfOne = (change: Change): Tally => tallyBy((stage) => Number(stage === change.stage));

export const tallyWhere = <Kind extends Pick<ChangeCount, "stage" | "count">>(
  counts: Kind[],
  test: (kind: Kind) => boolean,
): Tally =>
  tallyBy((stage) => counts.reduce((sum, one) => sum + (one.stage === stage && test(one) ? one.count : 0), 0));

/** What a run or sweep removed; for a dry run, would remove; for an undo, restored. */
export function tallyOf({ result, details }: Run | Sweep): Tally {
  const { exact_deduped: exact = 0, stale_gc: stale = 0, semantic_merged: semantic = 0 } = result ?? {};
  return { exact, stale, semantic, purge: details.purged, end: details.ended, node: details.nodes_merged };
}

/** What a run is, as far as a change of it tells. */
type Sort = Pick<Run, "kind"> & { input: Pick<Run["input"], "dry_run"> };

export const makesPlan = ({ kind }: Sort): boolean => kind === "compact" || kind === "nodes";
export const isAboutNodes = ({ input }: Run): boolean => input.subject === "nodes";
export const isDryRun = (run: Sort): boolean => makesPlan(run) && run.input.dry_run;
export const isUnderWay = (run: Run | Sweep | null): boolean => run?.finished_at === null;
export const isInUndoWindow = ({ undoable_until }: Run | Sweep): boolean =>
  Date.parse(undoable_until ?? "") > Date.now();

/** A compaction that stopped before it changed anything may have stopped before its plan was whole. */
export function isPartialPlan(run: Run): boolean {
  const { status, error } = run;
  const hasStopped = status === "canceled" || (status === "failed" && error?.code !== "too_many_changes");
  return makesPlan(run) && hasStopped && total(tallyOf(run)) === 0;
}

/** The applies and undos of a run, among `runs`. */
export const followUpsOf = ({ id }: Run, runs: Run[]): Run[] => runs.filter(({ parent_id }) => parent_id === id);

/** What a run itself removed, less what has been undone. */
export function stillApplied(run: Run, runs: Run[]): Tally {
  if (isDryRun(run) || run.kind === "undo") return noChanges;
  const undos = followUpsOf(run, runs).filter(({ kind }) => kind === "undo");
  return undos.map(tallyOf).reduce(minus, tallyOf(run));
}

/** The first of `runs`, newest first, that changed the project after this plan was made, other than by applying it. */
export function overtakerOf(plan: Run, runs: Run[]): Run | undefined {
  const isLater = ({ created_at }: Run): boolean => Date.parse(created_at) > Date.parse(plan.created_at);
  return runs.findLast((run) => isLater(run) && run.parent_id !== plan.id && total(stillApplied(run, runs)) > 0);
}

export const depthOf = (input: Parameters<typeof isDeep>[0]): string => (isDeep(input) ? "deep" : `tier ${input.tier}`);

/** A limit on requests or dollars left pairs unjudged. An estimate, which is a dry run, is meant to. */
export const isCutShort = ({ warnings, details, input }: Run): boolean =>
  !(details.estimate && input.dry_run) && warnings.some(({ code }) => code === "llm_budget_spent");

export function titleOf(run: Sort): string {
  const [compact, nodes] = isDryRun(run) ? ["Dry run", "Dry run on nodes"] : ["Compaction", "Merge of nodes"];
  return { compact, nodes, apply: "Apply", undo: "Undo", forget: "Deletion" }[run.kind];
}

function verbOf(run: Run): string {
  return run.kind === "undo" ? "restored" : isDryRun(run) ? "planned to go" : "removed";
}

function endVerbOf(run: Run): string {
  return run.kind === "undo" ? "no longer ended" : isDryRun(run) ? "planned to end" : "ended";
}

/** Such as "12 edges removed, 1 ended". Empty for a run that has no result to speak of. */
export function outcomeOf(run: Run): string {
  const tally = tallyOf(run);
  if (run.kind === "forget" || (total(tally) === 0 && run.status !== "succeeded")) return "";
  if (isAboutNodes(run)) {
    const merged = run.kind === "undo" ? "restored" : isDryRun(run) ? "planned to merge" : "merged";
    return `${count(tally.node, "node")} ${merged}${tally.purge > 0 ? `, ${number(tally.purge)} empty ${verbOf(run)}` : ""}`;
  }
  const gone = total(tally) - tally.end;
  if (gone === 0 && tally.end > 0) return `${count(tally.end, "edge")} ${endVerbOf(run)}`;
  return `${count(gone, "edge")} ${verbOf(run)}${tally.end > 0 ? `, ${number(tally.end)} ${endVerbOf(run)}` : ""}`;
}

/** What later runs have made of it, such as "applied, then undone". Empty if nothing. */
export function fateOf(run: Run, runs: Run[]): string {
  const applies = followUpsOf(run, runs).filter(({ kind }) => kind === "apply");
  const doers = isDryRun(run) || run.kind === "undo" ? applies : [run, ...applies];
  const done = total(doers.map(tallyOf).reduce(plus, noChanges));
  const left = total(doers.map((one) => stillApplied(one, runs)).reduce(plus, noChanges));
  const undone = left === done ? "" : left === 0 ? "undone" : `${number(done - left)} undone`;
  const applied = applies.some((apply) => total(tallyOf(apply)) > 0) ? `${number(done)} applied` : "";
  if (isDryRun(run) && !applied && total(tallyOf(run)) > 0 && overtakerOf(run, runs)) return "overtaken by a later run";
  return [applied, undone].filter(Boolean).join(", then ");
}
