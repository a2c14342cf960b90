import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { type Dispatch, type StateUpdater, useRef } from "preact/hooks";
import { api, useMayWrite } from "../api/session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { count, number } from "../ui/format.ts";
import { ClaudeProgress } from "./claude-progress.tsx";
import { isAboutNodes, isDryRun, makesPlan } from "./outcome.ts";

export type Cancelling = "no" | "asking" | "sent";

type Step = [label: string, ...activitiesAndPhases: string[]];

function stepsOf(run: Run): Step[] {
  const planning: Step[] =
    run.kind === "nodes"
      ? [["Find and verify names of one thing", "planNodes"]]
      : [
          ["Find exact copies", "exactDedup"],
          ["Find facts that ended long ago", "staleGC"],
        ];
  if (run.kind === "compact" && run.input.tier === 2) {
    if (run.input.end_replaced) planning.unshift(["Look for facts that were replaced", "endReplaced"]);
    const verifying =
      run.input.max_llm_calls === 0 || run.input.max_cost_usd === 0 ? "Estimate the cost" : "Have Claude verify them";
    planning.push(["Find similar pairs", "semanticDedup", "scanPiece", "embed", "scan"], [verifying, "verify"]);
  }
  const persisting = isDryRun(run) ? "Finish the plan" : "Check and apply each change";
  return [
    ["Start on a worker", "beginRun"],
    ...(makesPlan(run) ? planning : [["Read the changes", "copyPlan"] satisfies Step]),
    run.kind === "undo" ? ["Restore the edges", "undoChanges"] : [persisting, "persistCompaction"],
    ["Write the audit", "auditLog"],
  ];
}

interface RunProgressProps {
  run: Run;
  /** Held by the page, which must still answer if the run ends first. */
  cancelling: Cancelling;
  onCancelling: Dispatch<StateUpdater<Cancelling>>;
}

/** The step that a run is at, plus the share of it that is done. Embedding comes before the scan, and has no share. */
function positionOf({ stage, progress }: Run, steps: Step[]): number {
  const { phase, done = 0, total = 0 } = progress ?? {};
  // The search for replaced facts has the same phases, but is one step, whose share is that of its questions.
  const isEnding = stage === "endReplaced";
  const step = steps.findIndex((names) => names.includes((isEnding ? stage : phase) ?? stage ?? ""));
  if (isEnding && phase !== "verify") return step;
  return step + (total > 0 && phase !== "embed" ? Math.min(done / total, 0.99) : 0);
}

export function RunProgress({ run, cancelling, onCancelling: setCancelling }: RunProgressProps): JSX.Element {
  const mayWrite = useMayWrite();
  const steps = stepsOf(run);
  // Between two activities a run names no stage, and an activity that is tried again counts from its start.
  const furthest = useRef(0);
  furthest.current = Math.max(furthest.current, positionOf(run, steps));
  const reached = Math.floor(furthest.current);
  const percent = Math.round(100 * (furthest.current - reached));
  const embedding = run.progress?.phase === "embed" && percent === 0 ? run.progress : undefined;

  return (
    <section class="card stack" aria-label="Progress">
      <ol class="steps">
        {steps.map(([label], place) => (
          <li
            key={label}
            class={place < reached ? "done" : undefined}
            aria-current={place === reached ? "step" : undefined}
          >
            <span>{label}</span>
            {place === reached && embedding && (
              <span class="muted">
                {number(embedding.done)} of {count(embedding.total, "fact")} embedded
              </span>
            )}
            {place === reached && percent > 0 && (
              <>
                <progress aria-label={label} value={percent} max={100} />
                <span class="muted">{percent}%</span>
              </>
            )}
          </li>
        ))}
      </ol>
      <ClaudeProgress run={run} />
      <div class="actions">
        <p class="muted">
          {run.status === "queued" ? "Waiting for a worker to take it up." : "The run goes on if you leave this page."}
        </p>
        {mayWrite && (
          <button type="button" disabled={cancelling === "sent"} onClick={() => setCancelling("asking")}>
            {cancelling === "sent" ? "Stopping…" : "Cancel run"}
          </button>
        )}
      </div>
      {cancelling === "asking" && (
        <Dialog
          title="Cancel this run?"
          confirm="Cancel run"
          dismiss="Let it go on"
          isDestructive
          onConfirm={async () => {
            await api().cancel(run.id);
            setCancelling("sent");
          }}
          onClose={() => setCancelling((now) => (now === "asking" ? "no" : now))}
        >
          <p>{consequenceOfCancelling(run)}</p>
        </Dialog>
      )}
    </section>
  );
}

function consequenceOfCancelling(run: Run): string {
  if (isDryRun(run)) return "It has changed no edge. Verdicts that Claude has given are kept for the next run.";
  const done = isAboutNodes(run) ? "merged" : "removed";
  const rest =
    run.kind === "undo" ? "restored so far stays restored" : `${done} so far stays ${done}, and can be undone`;
  return `It stops after the present batch. What it has ${rest}.`;
}
