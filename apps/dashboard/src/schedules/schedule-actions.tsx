import type { Schedule } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { reloadAll } from "../api/use-load.ts";
import { WorkList } from "../options/work-list.tsx";
import { go, linkTo } from "../routes.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { ErrorNotice } from "../ui/notice.tsx";
import { projectsInWords } from "./wording.ts";

export function ScheduleActions({ schedule }: { schedule: Schedule }): JSX.Element | null {
  const { name, paused, running } = schedule;
  const { isBusy, error, perform } = useAction();
  if (!useMayWrite()) return null;
  const toggle = (): Promise<void> => (paused ? api().resumeSchedule(name) : api().pauseSchedule(name)).then(reloadAll);
  const verb = paused ? "Resume" : "Pause";
  return (
    <div class="actions">
      <DialogButton label="Fire…" class="small" disabled={running} aria-label={`Fire ${name}`}>
        <FireDialog schedule={schedule} />
      </DialogButton>
      <button
        type="button"
        class="small"
        aria-label={`${verb} ${name}`}
        aria-busy={isBusy}
        onClick={() => perform(toggle)}
      >
        {verb}
      </button>
      <DialogButton label="Delete…" class="small" aria-label={`Delete ${name}`}>
        <DeleteDialog schedule={schedule} />
      </DialogButton>
      <ErrorNotice error={error} />
    </div>
  );
}

function FireDialog({ schedule }: { schedule: Schedule }): JSX.Element {
  const { name, projects, input } = schedule;
  async function fire(): Promise<void> {
    go(linkTo.sweep((await api().fireSchedule(name)).id));
  }
  return (
    <Dialog title={`Fire the schedule ${name} now?`} confirm="Fire" isDestructive={!input.dry_run} onConfirm={fire}>
      <div>
        <p>
          In <bdi class="name">{projectsInWords(projects)}</bdi>, it will{" "}
          {input.dry_run ? "change nothing, but plan this" : "do this without asking"}:
        </p>
        <WorkList work={schedule} />
      </div>
    </Dialog>
  );
}

function DeleteDialog({ schedule: { name, projects } }: { schedule: Schedule }): JSX.Element {
  return (
    <Dialog
      title={`Delete the schedule ${name}?`}
      confirm="Delete"
      isDestructive
      onConfirm={() => api().deleteSchedule(name)}
    >
      <p>
        It will start no more runs in {projectsInWords(projects)}, and a firing that is under way is stopped. Its past
        sweeps and runs stay.
      </p>
    </Dialog>
  );
}
