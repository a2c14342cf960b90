import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { trailTo } from "../projects/trail.ts";
import { linkTo, type Query } from "../routes.ts";
import { duration, moment } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { EndedRun } from "./ended-run.tsx";
import { isUnderWay, titleOf } from "./outcome.ts";
import { RunProgress } from "./run-progress.tsx";
import { StatusBadge } from "./status-badge.tsx";
import { useRun } from "./use-run.ts";

export function RunPage({ id, query }: { id: string; query: Query }): JSX.Element {
  const load = useRun(id);
  const run = load.data;
  return (
    <Page
      title={run ? titleOf(run) : "Run"}
      trail={trailTo(run?.input.project)}
      badge={<span role="status">{run && <StatusBadge run={run} />}</span>}
      lead={run && <Circumstances run={run} />}
    >
      <Loaded load={load} what="the run">
        {(run) => (isUnderWay(run) ? <RunProgress run={run} /> : <EndedRun run={run} query={query} />)}
      </Loaded>
    </Page>
  );
}

function Circumstances({ run: { kind, parent_id, input, created_at, result } }: { run: Run }): JSX.Element {
  return (
    <span class="dotted">
      {parent_id ? (
        <a href={linkTo.run(parent_id)}>{kind === "apply" ? "The plan that it applies" : "The run that it undoes"}</a>
      ) : (
        <span>Tier {input.tier}</span>
      )}
      <span>{moment(created_at)}</span>
      {result && <span>took {duration(result.duration)}</span>}
    </span>
  );
}
