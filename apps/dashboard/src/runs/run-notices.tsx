import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { linkTo } from "../routes.ts";
import { count, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { isInUndoWindow, isUnderWay, outcomeOf } from "./outcome.ts";
import { StatusBadge } from "./status-badge.tsx";

const FOLLOW_UPS_SHOWN = 3;

export function RunNotices({ run, followUps }: { run: Run; followUps: Run[] }): JSX.Element {
  const { status, error, details, undoable_until } = run;
  // These two are told otherwise: by a link, and by the estimate.
  const told = ["changes_skipped", ...(details.estimate ? ["llm_budget_spent"] : [])];
  const unshown = followUps.length - FOLLOW_UPS_SHOWN;
  return (
    <>
      {status === "failed" && <Notice tone="danger">{error?.message ?? "The run failed."}</Notice>}
      {status === "canceled" && (
        <Notice tone="warning">
          The run was cancelled{outcomeOf(run) ? " part of the way" : ", and changed nothing"}.
        </Notice>
      )}
      {run.warnings
        .filter(({ code }) => !told.includes(code))
        .map(({ code, message }) => (
          <Notice key={code} tone="warning">
            {message}
          </Notice>
        ))}
      {details.skipped > 0 && (
        <Notice tone="neutral">
          <p>{count(details.skipped, "change was", "changes were")} skipped.</p>
          <a href={linkTo.run(run.id, { state: "skipped" })}>See which, and why</a>
        </Notice>
      )}
      {followUps.slice(0, FOLLOW_UPS_SHOWN).map((followUp) => (
        <FollowUp key={followUp.id} run={followUp} />
      ))}
      {unshown > 0 && (
        <p class="muted">
          {count(unshown, "earlier one is", "earlier ones are")} among{" "}
          <a href={linkTo.project(run.input.project)}>the project's runs</a>.
        </p>
      )}
      {undoable_until && run.kind !== "undo" && !isInUndoWindow(run) && (
        <Notice tone="neutral">The time to apply or undo this run ended on {moment(undoable_until)}.</Notice>
      )}
    </>
  );
}

function FollowUp({ run }: { run: Run }): JSX.Element {
  const isApply = run.kind === "apply";
  const outcome = outcomeOf(run);
  return (
    <Notice tone="info">
      <p>
        {isApply ? "This plan was applied" : "An undo was started"} on {moment(run.created_at)}
        {outcome && `: ${outcome}`}. {run.status !== "succeeded" && <StatusBadge run={run} />}
      </p>
      <a href={linkTo.run(run.id)}>
        {!isApply
          ? "Open the undo"
          : outcome && !isUnderWay(run)
            ? "Open the apply run to undo it"
            : "Open the apply run"}
      </a>
    </Notice>
  );
}
