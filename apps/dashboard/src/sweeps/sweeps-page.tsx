import type { Sweep } from "@compactor/client";
import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { depthOf, isUnderWay } from "../runs/outcome.ts";
import { moment } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Paged, SHORT_PAGE_SIZE } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { SurveyButton } from "./survey-dialog.tsx";
import { SweepBadge } from "./sweep-summary.tsx";
import { costOf, outcomeOfSweep, titleOfSweep } from "./wording.ts";

export function SweepsPage({ query: { after } }: { query: Query }): JSX.Element {
  const load = useLoad(() => api().sweeps({ limit: SHORT_PAGE_SIZE }).page(after), [after], {
    isChanging: ({ items }) => items.some(isUnderWay),
  });
  const empty = (
    <Empty title="No sweeps yet">
      A sweep is one operation over many projects. A survey changes nothing, and says how much is redundant.
    </Empty>
  );
  return (
    <Page title="Sweeps" actions={<SurveyButton label="Survey all projects…" class="primary" />}>
      <Paged load={load} what="sweeps" after={after} whenEmpty={empty}>
        {({ items }) => <SweepTable sweeps={items} />}
      </Paged>
    </Page>
  );
}

function SweepTable({ sweeps }: { sweeps: Sweep[] }): JSX.Element {
  return (
    <Table label="Sweeps" headings={["Sweep", "Status", "Started", "Outcome", { text: "Cost", class: "numeric" }]}>
      {sweeps.map((sweep) => (
        <tr key={sweep.id}>
          <th scope="row">
            <a href={linkTo.sweep(sweep.id)}>{titleOfSweep(sweep)}</a>{" "}
            {sweep.kind === "compact" && <span class="muted">{depthOf(sweep.input)}</span>}
            {sweep.schedule && <small>by the schedule {sweep.schedule}</small>}
          </th>
          <td>
            <SweepBadge sweep={sweep} />
          </td>
          <td class="muted">{moment(sweep.created_at)}</td>
          <td>{outcomeOfSweep(sweep)}</td>
          <td class="numeric" data-label="Cost">
            {costOf(sweep)}
          </td>
        </tr>
      ))}
    </Table>
  );
}
