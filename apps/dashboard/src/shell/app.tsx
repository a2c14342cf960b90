import type { JSX } from "preact";
import { messageOf } from "../api/errors.ts";
import { askForKey, signIn, useSession } from "../api/session.ts";
import { reloadAll, useLoad, useOutage } from "../api/use-load.ts";
import { EdgePage } from "../edges/edge-page.tsx";
import { EdgesPage } from "../edges/edges-page.tsx";
import { HistoryPage } from "../edges/history-page.tsx";
import { ImportPage } from "../import/import-page.tsx";
import { ProjectPage } from "../projects/project-page.tsx";
import { ProjectsPage } from "../projects/projects-page.tsx";
import { DecisionsPage } from "../review/decisions-page.tsx";
import { ReviewPage } from "../review/review-page.tsx";
import { linkTo, type Route, useRoute } from "../routes.ts";
import { RunPage } from "../runs/run-page.tsx";
import { SchedulePage } from "../schedules/schedule-page.tsx";
import { SchedulesPage } from "../schedules/schedules-page.tsx";
import { SweepPage } from "../sweeps/sweep-page.tsx";
import { SweepsPage } from "../sweeps/sweeps-page.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { KeyDialog, KeyPage } from "./key-prompt.tsx";
import { TopBar } from "./top-bar.tsx";

const FOR_WRITERS = ["import", "new-schedule"];

const PROJECT_VIEWS = new Map([
  [undefined, ProjectPage],
  ["edges", EdgesPage],
  ["history", HistoryPage],
  ["review", ReviewPage],
  ["decisions", DecisionsPage],
]);

export function App(): JSX.Element {
  const route = useRoute();
  const { caller, isAskingForKey } = useSession();
  const [area = ""] = route.path;

  function content(): JSX.Element {
    if (!caller) return isAskingForKey ? <KeyPage /> : <Connecting />;
    return caller.access === "read" && FOR_WRITERS.includes(area) ? <ReadOnly /> : viewOf(route);
  }
  return (
    <>
      <TopBar area={area} />
      {/* Keyed, so that nothing of one project or run lingers in the view of the next. */}
      <main key={JSON.stringify(route.path)}>
        <Outage />
        {content()}
      </main>
      {caller && isAskingForKey && <KeyDialog />}
    </>
  );
}

function Connecting(): JSX.Element {
  const { key } = useSession();
  const load = useLoad(() => signIn(key), [], { isOnce: true });
  return (
    <div class="page">
      <Loaded load={load} what="the dashboard">
        {() => null}
      </Loaded>
    </div>
  );
}

/** Said once for the whole page, all of which tries again. */
function Outage(): JSX.Element | null {
  const error = useOutage();
  if (!error) return null;
  return (
    <div class="outage">
      <Notice tone="danger">
        <p>{messageOf(error)} What you see may be out of date; this page keeps trying.</p>
        <button type="button" class="small" onClick={reloadAll}>
          Try again
        </button>
      </Notice>
    </div>
  );
}

function ReadOnly(): JSX.Element {
  const change = (
    <button type="button" class="primary" onClick={() => askForKey()}>
      Use another key
    </button>
  );
  return (
    <Page title="Read only" isNarrow>
      <Empty title="Your key may only read" action={change}>
        It takes a write key to start runs, import, decide or schedule.
      </Empty>
    </Page>
  );
}

function viewOf({ path: [area, name, part, id], query }: Route): JSX.Element {
  if (!area || (area === "projects" && !name)) return <ProjectsPage query={query} />;
  if (area === "projects" && name) {
    const View = PROJECT_VIEWS.get(part);
    if (part === "edges" && id) return <EdgePage project={name} id={id} query={query} />;
    if (View) return <View project={name} query={query} />;
  }
  if (area === "runs" && name) return <RunPage id={name} query={query} />;
  if (area === "sweeps") return name ? <SweepPage id={name} query={query} /> : <SweepsPage query={query} />;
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
