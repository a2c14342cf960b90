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

interface ScheduleProps {
  schedule: Schedule;
}

export function ScheduleActions({ schedule }: ScheduleProps): JSX.Element | null {
  const { name, paused, running } = schedule;
  const { isBusy, error, perform } = useAction();
  if (!useMayWrite()) return null;
  const toggle = (): Promise<void> => (paused ? api().resumeSchedule(name) : api().pauseSchedule(name)).then(reloadAll);
  const verb = paused ? "Resume" : "Pause";
  return (
    <div class="actions">
      <DialogButton
        class="small"
        disabled={running}
        aria-label={`Fire ${name}`}
        dialog={(close) => <FireDialog schedule={schedule} onClose={close} />}
      >
        Fire…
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
      <DialogButton
        class="small"
        aria-label={`Delete ${name}`}
        dialog={(close) => <DeleteDialog schedule={schedule} onClose={close} />}
      >
        Delete…
      </DialogButton>
      <ErrorNotice error={error} />
    </div>
  );
}

function FireDialog({ schedule, onClose }: ScheduleProps & { onClose(): void }): JSX.Element {
  const { name, projects, input } = schedule;
  async function fire(): Promise<void> {
    go(linkTo.sweep((await api().fireSchedule(name)).id));
  }
  return (
    <Dialog
      title={`Fire the schedule ${name} now?`}
      confirm="Fire"
      isDestructive={!input.dry_run}
      onConfirm={fire}
      onClose={onClose}
    >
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

function DeleteDialog({ schedule: { name, projects }, onClose }: ScheduleProps & { onClose(): void }): JSX.Element {
  return (
    <Dialog
      title={`Delete the schedule ${name}?`}
      confirm="Delete"
      isDestructive
      onConfirm={() => api().deleteSchedule(name)}
      onClose={onClose}
    >
      <p>
        It will start no more runs in {projectsInWords(projects)}, and a firing that is under way is stopped. Its past
        sweeps and runs stay.
      </p>
    </Dialog>
  );
}
