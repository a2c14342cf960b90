import type { Schedule } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { depthOf } from "../runs/outcome.ts";
import { moment } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Paged, SHORT_PAGE_SIZE } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { LastFiring } from "./last-firing.tsx";
import { ScheduleActions } from "./schedule-actions.tsx";
import { EmptyProjects, NextFirings } from "./schedule-health.tsx";
import { cronInWords, projectsInWords, zoneOf } from "./wording.ts";

export function SchedulesPage({ query: { after } }: { query: Query }): JSX.Element {
  const load = useLoad(() => api().schedules({ limit: SHORT_PAGE_SIZE }).page(after), [after]);
  const mayWrite = useMayWrite();
  const create = mayWrite && (
    <a class="button primary" href={linkTo.newSchedule()}>
      New schedule
    </a>
  );
  const empty = <Empty title="No schedules">A schedule compacts some projects, or all of them, at set times.</Empty>;
  return (
    <Page title="Schedules" actions={create}>
      <Paged load={load} what="schedules" after={after} whenEmpty={empty}>
        {({ items }) => <ScheduleTable schedules={items} />}
      </Paged>
    </Page>
  );
}

function ScheduleTable({ schedules }: { schedules: Schedule[] }): JSX.Element {
  return (
    <Table headings={["Schedule", "When", "What", "Next", { text: <span class="unseen">Actions</span> }]}>
      {schedules.map((schedule) => {
        const { name, cron, time_zone, projects, input, empty_projects, last_fired_at, running } = schedule;
        return (
          <tr key={name}>
            <th scope="row">
              <a href={linkTo.schedule(name)}>{name}</a> {running && <span class="badge info">Running</span>}
            </th>
            <td>
              {cronInWords(cron) ?? <code>{cron}</code>} <small>{zoneOf(cron, time_zone)}</small>
            </td>
            <td>
              {input.dry_run ? "Dry run" : "Compaction"}, {depthOf(input)} <small>{projectsInWords(projects)}</small>
              <EmptyProjects names={empty_projects} />
            </td>
            <td data-label="Next">
              <NextFirings schedule={schedule} most={1} />{" "}
              <small>{last_fired_at ? `last fired ${moment(last_fired_at)}` : "has not fired yet"}</small>{" "}
              <LastFiring schedule={schedule} />
            </td>
            <td class="wide">
              <ScheduleActions schedule={schedule} />
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
