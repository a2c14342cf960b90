import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/errors.ts";
import { api } from "../api/session.ts";
import { reloadAll } from "../api/use-load.ts";
import { go, linkTo } from "../routes.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { count, moment, number } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { isAboutNodes, isPartialPlan, type Tally, total } from "./outcome.ts";
import { TallyList } from "./tally-list.tsx";
import { KeepApartField, TickAllDialog } from "./untick-dialogs.tsx";
import type { Ticks } from "./use-ticks.ts";

interface ApplyBarProps {
  run: Run;
  ticked: Tally;
  unticked: number;
  ticks: Ticks;
  isOvertaken: boolean;
}

export function ApplyBar({ run, ticked, unticked, ticks, isOvertaken }: ApplyBarProps): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const [keepsApart, setKeepsApart] = useState(false);
  const changes = count(total(ticked), "change");

  function ask(): void {
    setAsking(true);
    // Someone else may have ticked or unticked since the page was read.
    void reloadAll();
  }
  async function apply(): Promise<void> {
    if (keepsApart && unticked > 0) {
      await api({ isLong: true }).changeExclusions(run.id, { add_matching: { excluded: true }, keep_apart: true });
    }
    const { id } = await api().startApply(run.id, { expected_changes: total(ticked) });
    go(linkTo.run(id));
  }

  return (
    <>
      {ticks.error && <Notice tone="danger">Your last tick or untick was not stored. {messageOf(ticks.error)}</Notice>}
      <div class="actions">
        <p role="status">
          {unticked > 0 ? (
            <a href={linkTo.run(run.id, { state: "unticked" })}>{number(unticked)} unticked.</a>
          ) : (
            <span class="muted">Untick what should stay.</span>
          )}{" "}
          <span class="muted optional">The plan holds until {moment(run.undoable_until ?? run.created_at)}.</span>
        </p>
        {unticked > 0 && (
          <DialogButton label="Tick all…" disabled={ticks.isSaving}>
            <TickAllDialog run={run} unticked={unticked} />
          </DialogButton>
        )}
        <button type="button" class="primary" disabled={total(ticked) === 0} aria-busy={ticks.isSaving} onClick={ask}>
          Apply {changes}…
        </button>
      </div>
      {isAsking && (
        <Dialog
          title={`Apply ${changes}?`}
          confirm="Apply"
          isDestructive
          isReady={!ticks.isSaving && total(ticked) > 0}
          onConfirm={apply}
          onClose={() => setAsking(false)}
        >
          <div>
            <p>
              This applies every ticked change, whatever the page or filter. In{" "}
              <bdi class="name">{run.input.project}</bdi> it will:
            </p>
            <TallyList tally={ticked} isAboutNodes={isAboutNodes(run)} />
          </div>
          {ticks.error && <Notice tone="danger">Your last tick or untick was not stored.</Notice>}
          {isPartialPlan(run) && <Notice tone="warning">The run stopped early, so its plan may not be whole.</Notice>}
          {isOvertaken && (
            <Notice tone="warning">A later run has changed this project, so fewer of these may be left to make.</Notice>
          )}
          {unticked > 0 && (
            <>
              <p>
                {count(unticked, "unticked change is", "unticked changes are")} left out. Your next dry run starts with
                the same unticks, but a run that does not ask may make them.
              </p>
              <KeepApartField value={keepsApart} onValue={setKeepsApart} />
            </>
          )}
          <p class="muted">
            Each change is checked again first, and skipped if its edges have changed. Afterwards you can undo one
            change or all, until the undo window closes.
          </p>
        </Dialog>
      )}
    </>
  );
}
