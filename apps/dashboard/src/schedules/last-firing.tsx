import type { Schedule } from "@compactor/client";
import type { JSX } from "preact";
import { linkTo } from "../routes.ts";
import { count, dollars, number } from "../ui/format.ts";

/** What became of the projects, and what that cost. The sweep's page has the whole report. */
export function LastFiring({ schedule }: { schedule: Schedule }): JSX.Element | null {
  const { last_firing: firing, last_sweep_id, running } = schedule;
  const report = last_sweep_id && (
    <a href={linkTo.sweep(last_sweep_id)}>{running ? "Follow this firing" : "See the report"}</a>
  );
  if (!firing) return report ? <small>{report}</small> : null;
  const { succeeded, unchanged, busy, failed, llm_calls, cost_usd } = firing;
  const parts = [
    `${count(succeeded, "project")} done`,
    unchanged !== undefined && `${number(unchanged)} passed over as unchanged`,
    busy > 0 && `${number(busy)} busy`,
    failed > 0 && `${number(failed)} failed`,
    llm_calls > 0 && typeof cost_usd === "number" && `${dollars(cost_usd)} for ${count(llm_calls, "request")}`,
  ];
  return (
    <small>
      Last firing: {parts.filter(Boolean).join(", ")}. {report}
    </small>
  );
}
