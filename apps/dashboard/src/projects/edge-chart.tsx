import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { linkTo } from "../routes.ts";
import { titleOf } from "../runs/outcome.ts";
import { count, moment, number } from "../ui/format.ts";
import { historyOf, type Point } from "./history.ts";

const days = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const hours = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

const tickOf = (time: Date): string => (time.toDateString() === new Date().toDateString() ? hours : days).format(time);

/** An even, round number at or above `value`, so that its half is whole too. */
function roundUp(value: number): number {
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(value / 2)) - (String(value)[0] === "2" ? 1 : 0), 0);
  return Math.max(Math.ceil(value / step), 1) * step;
}

function describe({ run, live, removed, isPlan }: Point): string {
  const fate = `${number(removed)} ${isPlan ? "planned to go" : "removed"}`;
  return `${titleOf(run)}, ${moment(run.created_at)}: ${count(live, "live edge")}, ${fate}`;
}

interface EdgeChartProps {
  runs: Run[];
  known: Run[];
  liveNow?: number;
}

export function EdgeChart({ runs, known, liveNow }: EdgeChartProps): JSX.Element | null {
  const points = historyOf(runs, known);
  if (points.length === 0) return null;
  const top = roundUp(Math.max(...points.map(({ live }) => live), liveNow ?? 0));
  const part = (look: string, edges: number): JSX.Element | false =>
    edges > 0 && <span class={look} style={{ height: `${(100 * edges) / top}%` }} />;

  return (
    <figure class="card chart">
      <figcaption>
        <h2>Live edges at each run</h2>
        <ul class="legend">
          <li class="stayed">Stayed</li>
          <li class="removed">Removed</li>
          <li class="planned">Only planned</li>
        </ul>
      </figcaption>
      <div class="plot">
        <div class="axis" aria-hidden="true">
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{number(tick)}</span>
          ))}
        </div>
        <ol>
          {points.map((point) => (
            <li key={point.run.id}>
              <a class="column" href={linkTo.run(point.run.id)} title={describe(point)} aria-label={describe(point)}>
                {part(point.isPlan ? "planned" : "removed", point.removed)}
                {part("stayed", point.live - point.removed)}
              </a>
              <span class="tick">{tickOf(new Date(point.run.created_at))}</span>
            </li>
          ))}
          {liveNow !== undefined && (
            <li>
              <span class="column" role="img" title={`Now: ${count(liveNow, "live edge")}`}>
                {part("stayed now", liveNow)}
              </span>
              <span class="tick">Now</span>
            </li>
          )}
        </ol>
      </div>
    </figure>
  );
}
