import type { JSX } from "preact";
import { number } from "./format.ts";

export interface Stat {
  label: string;
  value: number | string;
  note: string;
}

export function Stats({ stats }: { stats: Stat[] }): JSX.Element {
  return (
    <dl class="stats">
      {stats.map(({ label, value, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd class="figure">{typeof value === "number" ? number(value) : value}</dd>
          <dd class="note">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
