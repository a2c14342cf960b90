import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { count } from "../ui/format.ts";

export type Bins = NonNullable<Run["details"]["similarity_histogram"]>;

/** More labels than this would run into each other in the narrowest window. */
const MOST_LABELS = 5;
const MOST_COUNTED_BARS = 10;

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });

export function Histogram({ bins }: { bins: Bins }): JSX.Element {
  const most = Math.max(...bins.map(({ pairs }) => pairs), 1);
  const labelEvery = Math.ceil(bins.length / MOST_LABELS);
  return (
    <figure class="histogram">
      <figcaption>Pairs by similarity</figcaption>
      <ol>
        {bins.map(({ above, up_to, pairs }, place) => {
          const label = `${above.toFixed(2)} to ${up_to.toFixed(2)}: ${count(pairs, "pair")}`;
          const hasRoom = place % labelEvery === 0 && place + labelEvery <= bins.length;
          return (
            <li key={above} title={label} aria-label={label}>
              <span class="bar" style={{ height: `${(100 * pairs) / most}%` }}>
                {bins.length <= MOST_COUNTED_BARS && pairs > 0 && <span>{short.format(pairs)}</span>}
              </span>
              {hasRoom && <span class="tick">{above.toFixed(2)}</span>}
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
