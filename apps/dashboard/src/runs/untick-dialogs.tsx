import type { Change, ChangeFilter, Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { CheckField } from "../ui/fields.tsx";
import { count } from "../ui/format.ts";
import { ErrorNotice } from "../ui/notice.tsx";

export function KeepApartField(props: { value: boolean; onValue(value: boolean): void }): JSX.Element {
  return (
    <CheckField
      label="Keep these pairs apart for good"
      hint="Stores a decision for each, so that no later run merges them. An erasure has no pair, and is only unticked."
      {...props}
    />
  );
}

export function UntickMatchingDialog({ run, filter }: { run: Run; filter: ChangeFilter }): JSX.Element {
  const [keep_apart, setKeepApart] = useState(false);
  const add_matching = { ...filter, excluded: false };
  const { data: total, error } = useLoad(async () => {
    const ticked = api({ isLong: true }).changes(run.id, { ...add_matching, state: "planned", limit: 1 });
    return (await ticked.page()).total;
  }, []);
  return (
    <Dialog
      title={total === undefined ? "Untick all that match?" : `Untick ${count(total, "change")}?`}
      confirm="Untick"
      isReady={!!total}
      onConfirm={() => api({ isLong: true }).changeExclusions(run.id, { add_matching, keep_apart })}
    >
      <p>This unticks every change that matches the filters and is still ticked, on all pages.</p>
      <KeepApartField value={keep_apart} onValue={setKeepApart} />
      <ErrorNotice error={error} />
    </Dialog>
  );
}

export function KeepApartButton({ run, change }: { run: Run; change: Change }): JSX.Element {
  return (
    <DialogButton label="Keep apart…" class="small" aria-label={`Keep apart ${change.node?.name ?? change.edge_id}`}>
      <Dialog
        title="Keep these apart for good?"
        confirm="Keep apart"
        onConfirm={() => api().changeExclusions(run.id, { add: [change.edge_id], keep_apart: true })}
      >
        <p>
          This unticks the change, and any other between the same two wordings. No later run merges them until one of
          them changes, or you withdraw the decision on the project's Decisions tab.
        </p>
      </Dialog>
    </DialogButton>
  );
}

export function TickAllDialog({ run, unticked }: { run: Run; unticked: number }): JSX.Element {
  return (
    <Dialog
      title={`Tick ${count(unticked, "unticked change")} again?`}
      confirm="Tick all"
      isDestructive
      onConfirm={() => api({ isLong: true }).changeExclusions(run.id, { remove_matching: {} })}
    >
      <p>
        This forgets every untick in this plan, whoever made it and whatever the filters. A pair that was kept apart for
        good stays apart: the apply skips it.
      </p>
    </Dialog>
  );
}
