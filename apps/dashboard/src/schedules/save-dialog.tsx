import type { ScheduleInput } from "@compactor/client";
import type { JSX } from "preact";
import { useLoad } from "../api/use-load.ts";
import { WorkList } from "../options/work-list.tsx";
import { hasEdges } from "../projects/names.ts";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyProjects } from "./schedule-health.tsx";
import { cronInWords, projectsInWords, zoneOf } from "./wording.ts";

/** The newest names are the last, and the likeliest to be mistyped. */
const NAMES_CHECKED = 10;

export type FilledSchedule = ScheduleInput & Required<Pick<ScheduleInput, "time_zone" | "input">>;

interface SaveDialogProps {
  name: string;
  schedule: FilledSchedule;
  onSave(): Promise<void>;
  onClose(): void;
}

async function findEmpty(projects: ScheduleInput["projects"]): Promise<string[]> {
  const names = projects === "all" ? [] : projects.slice(-NAMES_CHECKED);
  const filled = await Promise.all(names.map(hasEdges));
  return names.filter((_, place) => !filled[place]);
}

export function SaveDialog({ name, schedule, onSave, onClose }: SaveDialogProps): JSX.Element {
  const { cron, time_zone, projects, input } = schedule;
  const empty = useLoad(() => findEmpty(projects), [], { isOnce: true });
  return (
    <Dialog
      title={`Save the schedule ${name}?`}
      confirm="Save"
      isDestructive={!input.dry_run}
      onConfirm={onSave}
      onClose={onClose}
    >
      <div>
        <p>
          {cronInWords(cron) ?? <code>{cron}</code>} ({zoneOf(cron, time_zone)}), in{" "}
          <bdi class="name">{projectsInWords(projects)}</bdi>, it will{" "}
          {input.dry_run ? "change nothing, but plan this" : "do this without asking"}:
        </p>
        <WorkList work={schedule} />
      </div>
      <EmptyProjects names={empty.data} />
    </Dialog>
  );
}
