// Applying and undoing a sweep.

import type { Sweep } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { go, linkTo } from "../routes.ts";
import { listedBefore } from "../runs/aftermath.ts";
import { isInUndoWindow, isUnderWay, minus, type Tally, tallyOf, total } from "../runs/outcome.ts";
import { TallyList } from "../runs/tally-list.tsx";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { count, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { SweepBadge } from "./sweep-summary.tsx";
import { changesIn, isSurvey, outcomeOfSweep, titleOfSweep } from "./wording.ts";

const MOST_LATER_SWEEPS = 500;

/** Newest first. */
const sweepsAfter = ({ id }: Sweep): Promise<Sweep[]> =>
  listedBefore(id, api().sweeps({ limit: 20 }), MOST_LATER_SWEEPS);

export interface Aftermath {
  /** Its applies and undos. */
  followUps: Sweep[];
  /** A later sweep that has changed edges, other than by applying this one. */
  overtaker?: Sweep;
}

export function useAftermath(sweep: Sweep): Aftermath | undefined {
  const { data: later } = useLoad(() => sweepsAfter(sweep), [sweep.id], {
    isChanging: (sweeps) => sweeps.some((one) => one.parent_id === sweep.id && isUnderWay(one)),
  });
  const hasChanged = (one: Sweep): boolean => !isSurvey(one) && one.kind !== "undo" && changesIn(one) > 0;
  return (
    later && {
      followUps: later.filter(({ parent_id }) => parent_id === sweep.id),
      overtaker: isSurvey(sweep) ? later.findLast((one) => one.parent_id !== sweep.id && hasChanged(one)) : undefined,
    }
  );
}

export function AftermathNotices({ followUps, overtaker }: Aftermath): JSX.Element {
  return (
    <>
      {overtaker && (
        <Notice tone="warning">
          <p>
            These plans may be out of date: <a href={linkTo.sweep(overtaker.id)}>a later sweep</a> has changed edges
            since.
          </p>
        </Notice>
      )}
      {followUps.map((followUp) => (
        <Notice key={followUp.id} tone="info">
          <p>
            <a href={linkTo.sweep(followUp.id)}>{titleOfSweep(followUp)}</a> on {moment(followUp.created_at)}:{" "}
            {outcomeOfSweep(followUp)}. <SweepBadge sweep={followUp} />
          </p>
        </Notice>
      ))}
    </>
  );
}

/** A project's own page can untick, apply or undo a part, which the sweep's totals do not show. Hence "up to". */
export function FollowUpBar({ sweep, followUps }: { sweep: Sweep; followUps: Sweep[] }): JSX.Element | null {
  const mayWrite = useMayWrite();
  const isApply = isSurvey(sweep);
  const left = followUps
    .filter(({ kind }) => kind === (isApply ? "apply" : "undo"))
    .map(tallyOf)
    .reduce(minus, tallyOf(sweep));
  const canAct = mayWrite && sweep.kind !== "undo" && isInUndoWindow(sweep) && !followUps.some(isUnderWay);
  if (!canAct || total(left) === 0) return null;
  return (
    <div class="action-bar">
      <div class="actions">
        <p class="muted">
          Can be {isApply ? "applied" : "undone"} until {moment(sweep.undoable_until ?? sweep.created_at)}.
        </p>
        <DialogButton label={isApply ? "Apply all plans…" : "Undo this sweep…"} class={isApply ? "primary" : undefined}>
          <FollowUpDialog sweep={sweep} tally={left} />
        </DialogButton>
      </div>
    </div>
  );
}

function FollowUpDialog({ sweep, tally }: { sweep: Sweep; tally: Tally }): JSX.Element {
  const isApply = isSurvey(sweep);
  const verb = isApply ? "Apply" : "Undo";
  async function start(): Promise<void> {
    const { id } = await (isApply ? api().startSweepApply(sweep.id) : api().startSweepUndo(sweep.id));
    go(linkTo.sweep(id));
  }
  return (
    <Dialog
      title={`${verb} up to ${count(total(tally), "change")}?`}
      confirm={verb}
      isDestructive={isApply}
      onConfirm={start}
    >
      <div>
        <p>In all of this sweep's projects, whatever the page or filter, it will at most:</p>
        <TallyList tally={tally} isAboutNodes={sweep.kind === "nodes"} isUndo={!isApply} />
      </div>
      <p class="muted">
        {isApply
          ? "What was unticked in a project's plan is left out. Each change is checked again first, and can be undone afterwards."
          : "A change stays if its fact has since been corrected or deleted, or if a later run stands in the way."}
      </p>
    </Dialog>
  );
}
