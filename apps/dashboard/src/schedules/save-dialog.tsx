import type { ScheduleInput } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { go, linkTo } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";
import { count } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { cronInWords, projectsInWords } from "./wording.ts";

interface SaveDialogProps {
  name: string;
  schedule: Required<ScheduleInput>;
  isNew: boolean;
  onClose(): void;
}

async function isListed(name: string): Promise<boolean> {
  for await (const other of api().schedules()) if (other.name >= name) return other.name === name;
  return false;
}

/** Temporal lists a new schedule a moment after it has stored it. */
async function untilListed(name: string): Promise<void> {
  for (let tries = 0; tries < 10 && !(await isListed(name).catch(() => true)); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}

export function SaveDialog({ name, schedule, isNew, onClose }: SaveDialogProps): JSX.Element {
  const { cron, time_zone, projects, input, max_total_llm_calls } = schedule;
  const budget = input.max_llm_calls === 0 ? 0 : max_total_llm_calls;
  const replaces = useLoad(async () => isNew && isListed(name), []);

  async function save(): Promise<void> {
    await api().putSchedule(name, schedule);
    await untilListed(name);
    go(linkTo.schedules());
  }

  return (
    <Dialog
      title={`Save the schedule ${name}?`}
      confirm="Save"
      isDestructive={!input.dry_run}
      isReady={replaces.data !== undefined}
      onConfirm={save}
      onClose={onClose}
    >
      <div>
        <p>
          {cronInWords(cron) ?? cron} ({time_zone}), in <bdi class="name">{projectsInWords(projects)}</bdi>, it will{" "}
          {input.dry_run ? "change nothing, but plan to" : "do this without asking"}:
        </p>
        <ul>
          <li>merge exact copies</li>
          {input.tier === 2 && <li>merge rewordings, with at most {count(budget, "request")} to Claude</li>}
          {input.stale_after_days && <li>erase facts that ended over {count(input.stale_after_days, "day")} ago</li>}
          {input.purge_after_days && <li>erase edges that merged over {count(input.purge_after_days, "day")} ago</li>}
        </ul>
      </div>
      {replaces.data && <Notice tone="warning">A schedule of this name exists. Saving replaces it.</Notice>}
      <ErrorNotice error={replaces.error} onRetry={replaces.reload} />
    </Dialog>
  );
}
