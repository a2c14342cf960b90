import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo } from "../routes.ts";
import { isUnderWay } from "../runs/outcome.ts";
import { moment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { SweepBadge, SweepSummary } from "./sweep-summary.tsx";
import { titleOfSweep } from "./wording.ts";

/** The first thing that an operator sees in the morning. Nothing, until there has been a sweep. */
export function LastSweep(): JSX.Element | null {
  const load = useLoad(() => api().sweeps({ limit: 1 }).page(), [], {
    isChanging: ({ items }) => items.some(isUnderWay),
  });
  const [sweep] = load.data?.items ?? [];
  if (!sweep) return null;
  return (
    <section class="stack" aria-label="The last sweep">
      <div class="page-title">
        <h2>
          <a href={linkTo.sweep(sweep.id)}>
            {titleOfSweep(sweep)} of {moment(sweep.created_at)}
          </a>
        </h2>
        <SweepBadge sweep={sweep} />
        {sweep.schedule && <span class="muted">by the schedule {sweep.schedule}</span>}
      </div>
      {sweep.error && <Notice tone="danger">{sweep.error.message}</Notice>}
      <SweepSummary key={sweep.id} sweep={sweep} />
    </section>
  );
}
