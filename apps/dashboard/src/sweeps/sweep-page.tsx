import type { Sweep } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { isDeep } from "../options/draft.ts";
import { linkTo, type Query } from "../routes.ts";
import { isUnderWay } from "../runs/outcome.ts";
import { Price } from "../runs/price.tsx";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { duration, moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { AftermathNotices, FollowUpBar, useAftermath } from "./follow-ups.tsx";
import { SurveyButton } from "./survey-dialog.tsx";
import { SweepBadge, SweepSummary } from "./sweep-summary.tsx";
import { SweptProjects } from "./swept-projects.tsx";
import { isSurvey, titleOfSweep } from "./wording.ts";

export function SweepPage({ id, query }: { id: string; query: Query }): JSX.Element {
  const load = useLoad<Sweep>(() => api().sweep(id), [id], { isChanging: isUnderWay });
  const sweep = load.data;
  return (
    <Page
      title={sweep ? titleOfSweep(sweep) : "Sweep"}
      trail={[{ label: "Sweeps", href: linkTo.sweeps() }]}
      badge={<span role="status">{sweep && <SweepBadge sweep={sweep} />}</span>}
      lead={sweep && <Circumstances sweep={sweep} />}
      actions={sweep && <Actions sweep={sweep} />}
    >
      <Loaded load={load} what="the sweep">
        {(sweep) => <Report sweep={sweep} query={query} />}
      </Loaded>
    </Page>
  );
}

function Circumstances({ sweep }: { sweep: Sweep }): JSX.Element {
  const { kind, parent_id, schedule, input, created_at, finished_at } = sweep;
  return (
    <span class="dotted">
      {parent_id && <a href={linkTo.sweep(parent_id)}>The sweep that it {kind === "apply" ? "applies" : "undoes"}</a>}
      {kind === "compact" && <span>{isDeep(input) ? "Deep" : `Tier ${input.tier}`}</span>}
      {schedule && <a href={linkTo.schedule(schedule)}>Schedule {schedule}</a>}
      <span>{moment(created_at)}</span>
      {finished_at && <span>took {duration(Date.parse(finished_at) - Date.parse(created_at))}</span>}
    </span>
  );
}

function Actions({ sweep }: { sweep: Sweep }): JSX.Element | null {
  if (!useMayWrite()) return null;
  if (!isUnderWay(sweep)) return sweep.parent_id ? null : <SurveyButton label="Survey again…" like={sweep} />;
  return (
    <DialogButton label="Stop…">
      <Dialog
        title="Stop this sweep?"
        confirm="Stop"
        dismiss="Let it go on"
        isDestructive
        onConfirm={() => api().cancelSweep(sweep.id)}
      >
        <p>
          It starts no more projects, and cancels the runs that are under way.{" "}
          {isSurvey(sweep)
            ? "It has changed no edge."
            : sweep.kind === "undo"
              ? "What it has restored so far stays restored."
              : "What it has removed so far stays removed, and can be undone."}
        </p>
      </Dialog>
    </DialogButton>
  );
}

function Report({ sweep, query }: { sweep: Sweep; query: Query }): JSX.Element {
  const aftermath = useAftermath(sweep);
  const { error, warnings, details } = sweep;
  return (
    <>
      <SweepSummary sweep={sweep} />
      {error && <Notice tone="danger">{error.message}</Notice>}
      {warnings.map(({ code, message }) => (
        <Notice key={code} tone="warning">
          {message}
        </Notice>
      ))}
      {aftermath && <AftermathNotices {...aftermath} />}
      {details.estimate && isSurvey(sweep) && !isUnderWay(sweep) && (
        <section class="card estimate">
          <div>
            <h2>Estimate</h2>
            <Price details={details} />
            {details.estimate.pairs > 0 && (
              <SurveyButton label="Run it with Claude…" class="primary" like={sweep} spends />
            )}
          </div>
        </section>
      )}
      <SweptProjects sweep={sweep} query={query} />
      {aftermath && !isUnderWay(sweep) && <FollowUpBar sweep={sweep} followUps={aftermath.followUps} />}
    </>
  );
}
