import type { JSX } from "preact";
import { forgetKey, useSession } from "../api/session.ts";
import { ImportPage } from "../import/import-page.tsx";
import { ProjectPage } from "../projects/project-page.tsx";
import { ProjectsPage } from "../projects/projects-page.tsx";
import { ReviewPage } from "../review/review-page.tsx";
import { linkTo, type Route, useRoute } from "../routes.ts";
import { RunPage } from "../runs/run-page.tsx";
import { SchedulePage } from "../schedules/schedule-page.tsx";
import { SchedulesPage } from "../schedules/schedules-page.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { KeyPrompt } from "./key-prompt.tsx";

export function App(): JSX.Element {
  const route = useRoute();
  const { key, isRefused } = useSession();
  const [area = ""] = route.path;
  const section = area.includes("schedule") ? "Schedules" : area === "import" ? "Import" : "Projects";
  const sections = { Projects: linkTo.projects(), Import: linkTo.import(), Schedules: linkTo.schedules() };
  return (
    <>
      <header class="top-bar">
        <a class="brand" href={linkTo.projects()}>
          <img src="icon.svg" alt="" />
          <span>compactor</span>
        </a>
        <Tabs label="Sections" links={sections} current={section} />
        <a href="docs">API</a>
        {key && !isRefused && (
          <button type="button" class="small" onClick={forgetKey}>
            Forget key
          </button>
        )}
      </header>
      {/* Keyed, so that nothing of one project or run lingers in the view of the next. */}
      <main key={JSON.stringify(route.path)}>{isRefused ? <KeyPrompt wasWrong={!!key} /> : viewOf(route)}</main>
    </>
  );
}

function viewOf({ path: [area, name, part], query }: Route): JSX.Element {
  if (!area || (area === "projects" && !name)) return <ProjectsPage query={query} />;
  if (area === "projects" && name && !part) return <ProjectPage project={name} query={query} />;
  if (area === "projects" && name && part === "review") return <ReviewPage project={name} />;
  if (area === "runs" && name) return <RunPage id={name} query={query} />;
  if (area === "import") return <ImportPage key={query.project} initialProject={query.project} />;
  if (area === "schedules") return name ? <SchedulePage name={name} /> : <SchedulesPage query={query} />;
  if (area === "new-schedule") return <SchedulePage />;
  return (
    <Page title="Not found">
      <Empty title="There is no such page">
        Check the address, or go to the <a href={linkTo.projects()}>projects</a>.
      </Empty>
    </Page>
  );
}
