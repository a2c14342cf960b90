import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { linkTo } from "../routes.ts";
import { depthOf, fateOf, makesPlan, outcomeOf, titleOf } from "../runs/outcome.ts";
import { StatusBadge } from "../runs/status-badge.tsx";
import { duration, moment } from "../ui/format.ts";
import { Table } from "../ui/table.tsx";

/** `known` holds the applies and undos of `runs`. */
export function RunTable({ runs, known }: { runs: Run[]; known: Run[] }): JSX.Element {
  return (
    <Table label="Runs" headings={["Run", "Status", "Outcome", "Started", { text: "Took", class: "numeric" }]}>
      {runs.map((run) => (
        <tr key={run.id}>
          <th scope="row">
            <a href={linkTo.run(run.id)}>{titleOf(run)}</a>{" "}
            <span class="muted">
              {[run.kind === "compact" && depthOf(run.input), makesPlan(run) && run.details.estimate && "estimate"]
                .filter(Boolean)
                .join(", ")}
            </span>
            {run.schedule && (
              <small>
                by the schedule <a href={linkTo.schedule(run.schedule)}>{run.schedule}</a>
              </small>
            )}
            {run.sweep_id && !run.schedule && (
              <small>
                in <a href={linkTo.sweep(run.sweep_id)}>a sweep</a>
              </small>
            )}
          </th>
          <td>
            <StatusBadge run={run} />
          </td>
          <td>
            {outcomeOf(run)} <small>{fateOf(run, known)}</small>
          </td>
          <td class="muted">{moment(run.created_at)}</td>
          <td class="numeric muted">{run.result && duration(run.result.duration)}</td>
        </tr>
      ))}
    </Table>
  );
}
