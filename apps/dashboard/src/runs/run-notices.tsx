import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useMayWrite } from "../api/session.ts";
import { linkTo } from "../routes.ts";
import { count, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import type { Aftermath } from "./aftermath.ts";
import { isInUndoWindow, isPartialPlan, isUnderWay, outcomeOf, tallyWhere, total } from "./outcome.ts";
import { RunLink, WithRunLinks } from "./run-link.tsx";
import { StatusBadge, wentWell } from "./status-badge.tsx";

const FOLLOW_UPS_SHOWN = 3;

export function RunNotices({ run, followUps, counts, overtaker }: Aftermath & { run: Run }): JSX.Element {
  const { status, error, details, undoable_until } = run;
  const mayWrite = useMayWrite();
  // These two are told otherwise: by a link, and by the estimate.
  const told = ["changes_skipped", ...(details.estimate ? ["llm_budget_spent"] : [])];
  const unshown = followUps.length - FOLLOW_UPS_SHOWN;
  const inState = (wanted: string): number => total(tallyWhere(counts, ({ state }) => state === wanted));
  const undone = inState("undone");
  const applied = inState("applied");
  return (
    <>
      {run.kind !== "undo" && undone > 0 && (
        <Notice tone="warning">
          {applied === 0 ? "All that was applied has" : count(undone, "change has", "changes have")} since been undone.
        </Notice>
      )}
      {overtaker && (
        <Notice tone="warning">
          <p>
            This plan is out of date: the <RunLink id={overtaker.id} /> has changed the project since. Some of these
            changes may be made already. Plan again to see what is left.
          </p>
        </Notice>
      )}
      {status === "failed" && <Notice tone="danger">{error?.message ?? "The run failed."}</Notice>}
      {status === "canceled" && (
        <Notice tone="warning">
          The run was cancelled{outcomeOf(run) ? " part of the way" : ", and changed nothing"}.
        </Notice>
      )}
      {isPartialPlan(run) && inState("planned") > 0 && (
        <Notice tone="warning">Below is only what it had planned by then. Plan again to get a whole plan.</Notice>
      )}
      {run.warnings
        .filter(({ code }) => !told.includes(code))
        .map(({ code, message }) => (
          <Notice key={code} tone={code === "exclusions_carried_over" ? "info" : "warning"}>
            {code === "later_change" ? <WithRunLinks text={message} /> : message}
          </Notice>
        ))}
      {details.skipped > 0 && (
        <Notice tone="neutral">
          <p>{count(details.skipped, "change was", "changes were")} skipped.</p>
          <a href={linkTo.run(run.id, { state: "skipped" })}>See which, and why</a>
        </Notice>
      )}
      {followUps.slice(0, FOLLOW_UPS_SHOWN).map((followUp) => (
        <FollowUp key={followUp.id} run={followUp} mayUndo={mayWrite && applied > 0} />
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

function FollowUp({ run, mayUndo }: { run: Run; mayUndo: boolean }): JSX.Element {
  const isApply = run.kind === "apply";
  const outcome = outcomeOf(run);
  return (
    <Notice tone="info">
      <p>
        {!isApply
          ? "An undo was started"
          : run.status === "succeeded"
            ? "This plan was applied"
            : "An apply was started"}{" "}
        on {moment(run.created_at)}
        {outcome && `: ${outcome}`}. {!wentWell(run) && <StatusBadge run={run} />}
      </p>
      <a href={linkTo.run(run.id)}>
        {!isApply
          ? "Open the undo"
          : mayUndo && outcome && !isUnderWay(run) && isInUndoWindow(run)
            ? "Open the apply run to undo it"
            : "Open the apply run"}
      </a>
    </Notice>
  );
}
