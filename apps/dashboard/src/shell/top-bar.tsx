import type { JSX } from "preact";
import { askForKey, forgetKey, useSession } from "../api/session.ts";
import { linkTo } from "../routes.ts";
import { Tabs } from "../ui/tabs.tsx";

const SECTIONS = new Map([
  ["sweeps", "Sweeps"],
  ["import", "Import"],
  ["schedules", "Schedules"],
  ["new-schedule", "Schedules"],
]);

export function TopBar({ area }: { area: string }): JSX.Element {
  const { key, caller } = useSession();
  const isReader = caller?.access === "read";
  const section = SECTIONS.get(area) ?? "Projects";
  const sections = {
    Projects: linkTo.projects(),
    Sweeps: linkTo.sweeps(),
    ...(!isReader && { Import: linkTo.import() }),
    Schedules: linkTo.schedules(),
  };
  return (
    <header class="top-bar">
      <a class="brand" href={linkTo.projects()}>
        <img src="icon.svg" alt="" />
        <span>compactor</span>
      </a>
      <Tabs label="Sections" links={sections} current={section} />
      <a href="docs">API</a>
      {key && caller && (
        <div class="actions">
          {isReader && <span class="badge neutral">Read only</span>}
          <button type="button" class="small" onClick={() => askForKey()}>
            Change key
          </button>
          <button type="button" class="small" onClick={forgetKey}>
            Forget key
          </button>
        </div>
      )}
    </header>
  );
}
