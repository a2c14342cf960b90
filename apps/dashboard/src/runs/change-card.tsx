import type { Change, Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { EdgeSide } from "../pairs/edge-side.tsx";
import { STAGES, STATES, similarityOf, whySkipped } from "../pairs/wording.ts";
import { day } from "../ui/format.ts";
import type { Tone } from "../ui/notice.tsx";
import type { Unticked } from "./use-unticked.ts";

const TONES: Record<Change["state"], Tone> = {
  planned: "neutral",
  applied: "good",
  skipped: "warning",
  undone: "info",
};

interface ChangeCardProps {
  run: Run;
  change: Change;
  unticked?: Unticked;
  action?: ComponentChildren;
}

export function ChangeCard({ run, change, unticked, action }: ChangeCardProps): JSX.Element {
  const { stage, state, edge_id, edge, survivor_id, survivor, similarity } = change;
  const isUnticked = unticked?.stages.has(edge_id) ?? false;
  const isDropped = !isUnticked && (state === "planned" || state === "applied");
  const label = labelOf(change, isDropped);
  const heading = <h3>{STAGES[stage]}</h3>;
  return (
    <article class="pair" aria-label={`Change of ${edge_id}`}>
      <header>
        {unticked ? (
          <label class="check">
            <input
              type="checkbox"
              aria-label={`${STAGES[stage]}: drop ${edge_id}`}
              checked={!isUnticked}
              onChange={() => unticked.toggle(change)}
            />
            {heading}
          </label>
        ) : (
          heading
        )}
        {stage === "semantic" && similarity !== null && <span class="muted">{similarityOf(similarity)}</span>}
        <span class={`badge ${isUnticked ? "warning" : TONES[state]}`}>{isUnticked ? "Unticked" : STATES[state]}</span>
        {action}
      </header>
      <div class="sides">
        <EdgeSide label={label} fate={isDropped ? "dropped" : "open"} id={edge_id} edge={edge} other={survivor} />
        {survivor_id === null ? (
          <p class="side muted">{whyErased(change)} Nothing takes its place.</p>
        ) : (
          <EdgeSide label="Kept" fate={isDropped ? "kept" : "open"} id={survivor_id} edge={survivor} other={edge} />
        )}
      </div>
      <Reason run={run} change={change} />
    </article>
  );
}

function whyErased({ stage, edge }: Change): string {
  if (stage === "purge") return "It merged into another edge long ago.";
  return `It stopped being true ${edge?.t_invalid ? `on ${day(edge.t_invalid)}` : "long ago"}.`;
}

function labelOf({ state, survivor_id }: Change, isDropped: boolean): string {
  if (!isDropped) return state === "undone" ? "Restored" : "Left as is";
  if (state === "planned") return survivor_id === null ? "To be erased" : "To be dropped";
  return survivor_id === null ? "Erased" : "Dropped";
}

function Reason({ run, change }: { run: Run; change: Change }): JSX.Element | null {
  const { stage, state, reason, similarity } = change;
  if (state === "skipped") return <footer>{whySkipped(reason)}</footer>;
  if (stage !== "semantic") return null;
  if (reason !== null) {
    return (
      <footer>
        <strong>Claude:</strong> <bdi>{reason}</bdi>
      </footer>
    );
  }
  if (similarity !== null) return <footer>Confirmed by Claude, whose reason is no longer kept.</footer>;
  // A decided merge has no similarity; but without a threshold, nor need any other.
  const doubt = run.input.similarity_threshold === null ? ", or by Claude, whose reason is no longer kept" : "";
  return <footer>Decided in review{doubt}.</footer>;
}
