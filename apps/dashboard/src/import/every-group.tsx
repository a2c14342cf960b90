import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOutage } from "../api/errors.ts";
import { useLoad } from "../api/use-load.ts";
import { hasEdges } from "../projects/names.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { count, number } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/states.tsx";
import type { Outcome } from "./outcomes.tsx";
import { hasUngrouped, type Preview, upload } from "./upload.ts";

/** The service lists no more. */
const MOST_GROUPS = 1000;
const NAMES_SHOWN = 12;

interface EveryGroupProps {
  preview: Preview;
  onImported(outcomes: Outcome[]): void;
}

export function EveryGroup({ disabled, ...props }: EveryGroupProps & { disabled: boolean }): JSX.Element {
  if (props.preview.groups.length >= MOST_GROUPS) {
    return (
      <p class="muted">
        For this many groups, use <code>compactor import FILE</code>.
      </p>
    );
  }
  return (
    <DialogButton label="Import every group…" disabled={disabled}>
      <GroupsDialog {...props} />
    </DialogButton>
  );
}

const listed = (names: string[]): string => names.slice(0, NAMES_SHOWN).join(", ") + (names[NAMES_SHOWN] ? ", …" : "");

function GroupsDialog({ preview, onImported }: EveryGroupProps): JSX.Element {
  const { project, file, options, groups, result } = preview;
  const takesUngrouped = hasUngrouped(preview) && !groups.includes(project);
  const wanted = takesUngrouped ? [...groups, ""] : groups;
  const existing = useLoad(() => filterExisting(wanted.map((group) => group || project)), [], { isOnce: true });
  const [reached, setReached] = useState(0);
  const isOpen = useRef(true);
  useLayoutEffect(() => () => Object.assign(isOpen, { current: false }), []);

  /** A group that is refused holds up no other. An outage, or closing the dialog, leaves the rest for later. */
  async function importAll(): Promise<void> {
    const outcomes: Outcome[] = [];
    for (const group of wanted) {
      const outcome: Outcome = { project: group || project };
      const goesOn = isOpen.current && !outcomes.some(({ error }) => isOutage(error));
      outcomes.push(outcome);
      if (!goesOn) continue;
      setReached(outcomes.length);
      await upload(outcome.project, { file, options: { ...options, group } }).then(
        (result) => Object.assign(outcome, { result }),
        (error) => Object.assign(outcome, { error }),
      );
    }
    onImported(outcomes);
  }

  return (
    <Dialog
      title={`Import ${count(groups.length, "group")}?`}
      confirm="Import"
      isDestructive={!!existing.data?.length}
      isReady={existing.data !== undefined}
      onConfirm={importAll}
    >
      <p>
        Each goes into the project of its own name: <bdi class="name">{listed(groups)}</bdi>.
      </p>
      {hasUngrouped(preview) && (
        <p>
          Rows that name no group {takesUngrouped ? "go into" : "are left out, as they must not mix with the group"}{" "}
          <bdi class="name">{project}</bdi>.
        </p>
      )}
      {result.skipped > 0 && <p>Bad rows left out: {number(result.skipped)}.</p>}
      <Loaded load={existing} what="projects">
        {(names) =>
          names.length > 0 && (
            <Notice tone="warning">
              <p>
                There are edges in <bdi class="name">{listed(names)}</bdi> already. A row with the id of a stored edge
                overwrites that edge. An import cannot be undone.
              </p>
            </Notice>
          )
        }
      </Loaded>
      <p role="status">{reached > 0 && `Importing ${number(reached)} of ${number(wanted.length)}.`}</p>
    </Dialog>
  );
}

async function filterExisting(projects: string[]): Promise<string[]> {
  const existing: string[] = [];
  for (const project of projects) if (await hasEdges(project)) existing.push(project);
  return existing;
}
