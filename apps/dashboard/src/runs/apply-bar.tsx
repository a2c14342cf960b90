import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { go, linkTo } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";
import { count, moment, number } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { minus, type Tally, tallyOfStages, total } from "./outcome.ts";
import { TallyList } from "./tally-list.tsx";
import type { Unticked } from "./use-unticked.ts";

interface ApplyBarProps {
  run: Run;
  tally: Tally;
  /** False if the plan is longer than was counted. */
  isWhole: boolean;
  unticked: Unticked;
}

export function ApplyBar({ run, tally, isWhole, unticked }: ApplyBarProps): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const leftOut = unticked.stages.size;
  const ticked = minus(tally, tallyOfStages([...unticked.stages.values()]));
  const changes = `${isWhole ? "" : "over "}${count(total(ticked), "change")}`;

  async function apply(): Promise<void> {
    const { id } = await api().startApply(run.id, { exclude_edge_ids: [...unticked.stages.keys()] });
    go(linkTo.run(id));
  }

  return (
    <div class="actions">
      <p role="status">
        {leftOut > 0 ? (
          <strong>{number(leftOut)} unticked.</strong>
        ) : (
          <span class="muted">Untick what should stay.</span>
        )}{" "}
        <span class="muted optional">The plan holds until {moment(run.undoable_until ?? run.created_at)}.</span>
      </p>
      {leftOut > 0 && (
        <button type="button" onClick={unticked.clear}>
          Tick all
        </button>
      )}
      <button type="button" class="primary" disabled={total(ticked) === 0} onClick={() => setAsking(true)}>
        Apply {changes}…
      </button>
      {isAsking && (
        <Dialog
          title={`Apply ${changes}?`}
          confirm="Apply"
          isDestructive
          onConfirm={apply}
          onClose={() => setAsking(false)}
        >
          <div>
            <p>
              This applies the whole plan, whatever the page or filter. In <bdi class="name">{run.input.project}</bdi>{" "}
              it will:
            </p>
            <TallyList
              tally={ticked}
              verbOf={(stage) => (stage === "stale" || stage === "purge" ? "erase" : "merge")}
            />
          </div>
          {!isWhole && <Notice tone="warning">The plan is longer than this: only its start was counted.</Notice>}
          {leftOut > 0 && (
            <p>
              {count(leftOut, "unticked change is", "unticked changes are")} left out. A later run may plan the same
              again.
            </p>
          )}
          <p class="muted">
            Each change is checked again first, and skipped if its edges have changed. Afterwards you can undo one
            change or all, until the undo window closes.
          </p>
        </Dialog>
      )}
    </div>
  );
}
