import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { isDeep } from "../options/draft.ts";
import { ProjectOfEdges } from "../pairs/edge-side.tsx";
import { DryRunButton } from "../projects/dry-run-dialog.tsx";
import { trailTo } from "../projects/trail.ts";
import { linkTo, type Query } from "../routes.ts";
import { duration, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { EndedRun } from "./ended-run.tsx";
import { isUnderWay, makesPlan, titleOf } from "./outcome.ts";
import { type Cancelling, RunProgress } from "./run-progress.tsx";
import { StatusBadge } from "./status-badge.tsx";

export function RunPage({ id, query }: { id: string; query: Query }): JSX.Element {
  const load = useLoad<Run>(() => api().run(id), [id], { isChanging: isUnderWay });
  const [cancelling, setCancelling] = useState<Cancelling>("no");
  const run = load.data;
  return (
    <Page
      title={run ? titleOf(run) : "Run"}
      trail={trailTo(run?.input.project)}
      badge={<span role="status">{run && <StatusBadge run={run} />}</span>}
      lead={run && <Circumstances run={run} />}
      actions={run && makesPlan(run) && !isUnderWay(run) && <PlanAgain run={run} />}
    >
      {cancelling !== "no" && run?.finished_at && run.status !== "canceled" && (
        <Notice tone="warning">The run ended before it could be cancelled.</Notice>
      )}
      <Loaded load={load} what="the run">
        {(run) =>
          isUnderWay(run) ? (
            <RunProgress run={run} cancelling={cancelling} onCancelling={setCancelling} />
          ) : run.kind === "forget" ? (
            <Notice tone="neutral">
              The project was deleted. Of its earlier runs, only the counts and audits stay.
            </Notice>
          ) : (
            <ProjectOfEdges.Provider value={run.input.project}>
              <EndedRun run={run} query={query} />
            </ProjectOfEdges.Provider>
          )
        }
      </Loaded>
    </Page>
  );
}

function PlanAgain({ run }: { run: Run }): JSX.Element {
  const { project, ...options } = run.input;
  return <DryRunButton label="Plan again…" project={project} options={options} estimated={run} />;
}

function Circumstances({ run }: { run: Run }): JSX.Element {
  const { kind, parent_id, schedule, sweep_id, input, created_at, result } = run;
  return (
    <span class="dotted">
      {parent_id ? (
        <a href={linkTo.run(parent_id)}>{kind === "apply" ? "The plan that it applies" : "The run that it undoes"}</a>
      ) : (
        kind === "compact" && <span>{isDeep(input) ? "Deep" : `Tier ${input.tier}`}</span>
      )}
      {sweep_id && <a href={linkTo.sweep(sweep_id)}>Part of a sweep</a>}
      {schedule && <a href={linkTo.schedule(schedule)}>Schedule {schedule}</a>}
      <span>{moment(created_at)}</span>
      {result && <span>took {duration(result.duration)}</span>}
    </span>
  );
}
