import type { Change, Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { EdgeSide } from "../pairs/edge-side.tsx";
import { NodeSide } from "../pairs/node-side.tsx";
import { go, linkTo } from "../routes.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { CheckField } from "../ui/fields.tsx";
import { count, moment } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { isAboutNodes, minus, type Tally, tallyOfOne, tallyWhere, total } from "./outcome.ts";
import { RunLink } from "./run-link.tsx";
import { TallyList } from "./tally-list.tsx";

export function UndoBar({ run, applied }: { run: Run; applied: Tally }): JSX.Element {
  return (
    <div class="actions">
      <p class="muted">Can be undone until {moment(run.undoable_until ?? run.created_at)}.</p>
      <DialogButton label={`Undo ${count(total(applied), "change")}…`}>
        <UndoDialog run={run} tally={applied} />
      </DialogButton>
    </div>
  );
}

export function UndoOne({ run, change }: { run: Run; change: Change }): JSX.Element {
  return (
    <DialogButton label="Undo…" class="small" aria-label={`Undo ${change.node?.name ?? change.edge_id}`}>
      <UndoDialog run={run} tally={tallyOfOne(change)} change={change} />
    </DialogButton>
  );
}

interface UndoDialogProps {
  run: Run;
  tally: Tally;
  /** Without it, the whole run. */
  change?: Change;
}

function UndoDialog({ run, tally: applied, change }: UndoDialogProps): JSX.Element {
  const load = useLoad(() => api({ isLong: true }).blockers(run.id, { edge_id: change?.edge_id }), []);
  const blockers = load.data ?? [];
  const blocked = tallyWhere(blockers, () => true);
  const tally = minus(applied, blocked);
  const hasMerges = applied.exact + applied.semantic + applied.node > 0;
  const [keepApart, setKeepApart] = useState(hasMerges && change !== undefined);
  const [force, setForce] = useState(false);
  const canForce = change !== undefined && change.node === undefined && change.stage !== "end";

  async function undo(): Promise<void> {
    const edge_ids = change && [change.edge_id];
    const { id } = await api().startUndo(run.id, { edge_ids, keep_apart: keepApart, force });
    go(linkTo.run(id));
  }

  return (
    <Dialog
      title={load.data ? `Undo ${count(total(tally), "change")}?` : "Undo?"}
      confirm="Undo"
      isReady={!!load.data && total(tally) > 0}
      onConfirm={undo}
    >
      <ErrorNotice error={load.error} />
      {load.data && total(tally) > 0 && (
        <div>
          <p>
            In <bdi class="name">{run.input.project}</bdi> this will:
          </p>
          <TallyList tally={tally} isAboutNodes={isAboutNodes(run)} isUndo />
          {!force && (
            <p class="muted">Each is checked first, and skipped if its fact has since been corrected or deleted.</p>
          )}
        </div>
      )}
      {blockers.length > 0 && (
        <Notice tone="warning">
          <div>
            <p>
              {count(total(blocked), "change")} cannot be undone yet, as later runs changed the same edges or nodes.
              First undo, in this order:
            </p>
            <ul>
              {[...new Set(blockers.map(({ compaction_id }) => compaction_id))].map((id) => (
                <li key={id}>
                  the <RunLink id={id} />
                </li>
              ))}
            </ul>
          </div>
        </Notice>
      )}
      {change && (
        <div class="pair">
          {change.node !== undefined ? (
            <NodeSide label="Comes back" fate="open" id={change.edge_id} node={change.node} />
          ) : (
            <EdgeSide
              label={change.stage === "end" ? "Holds again" : "Comes back"}
              fate="open"
              id={change.edge_id}
              edge={change.edge}
            />
          )}
        </div>
      )}
      {hasMerges && (
        <CheckField
          label="Keep apart from now on"
          hint="Otherwise the next run may merge them again."
          value={keepApart}
          onValue={setKeepApart}
        />
      )}
      {canForce && (
        <CheckField
          label="Restore it whatever has changed since"
          hint="Otherwise it stays away if the fact has since been corrected, ended or deleted."
          value={force}
          onValue={setForce}
        />
      )}
      {tally.end > 0 && (
        <p class="muted">
          No later run ends the fact again. If a person decided on its end, that decision is withdrawn.
        </p>
      )}
      {tally.stale > 0 && <p class="muted">The next run erases ended facts again, unless its options say otherwise.</p>}
    </Dialog>
  );
}
