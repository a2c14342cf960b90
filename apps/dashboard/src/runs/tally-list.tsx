import type { JSX } from "preact";
import { count } from "../ui/format.ts";
import type { Tally } from "./outcome.ts";

const NOUNS: Record<keyof Tally, [one: string, many: string]> = {
  node: ["node", "nodes"],
  exact: ["exact copy", "exact copies"],
  semantic: ["rewording", "rewordings"],
  stale: ["fact that ended long ago", "facts that ended long ago"],
  purge: ["edge that merged long ago", "edges that merged long ago"],
  end: ["fact that a newer one replaced", "facts that a newer one replaced"],
};

const APPLY_VERBS: Record<keyof Tally, string> = {
  node: "merge",
  exact: "merge",
  semantic: "merge",
  stale: "erase",
  purge: "erase",
  end: "end",
};

export const applyVerbOf = (stage: keyof Tally): string => APPLY_VERBS[stage];
export const undoVerbOf = (stage: keyof Tally): string => (stage === "end" ? "take back the end of" : "restore");

interface TallyListProps {
  tally: Tally;
  isAboutNodes: boolean;
  verbOf(stage: keyof Tally): string;
}

/** One line for each stage that has changes, led by what will be done to them. */
export function TallyList({ tally, isAboutNodes, verbOf }: TallyListProps): JSX.Element {
  const nouns: typeof NOUNS = isAboutNodes ? { ...NOUNS, purge: ["empty node", "empty nodes"] } : NOUNS;
  const stages = (Object.keys(NOUNS) as (keyof Tally)[]).filter((stage) => tally[stage] > 0);
  return (
    <ul>
      {stages.map((stage) => (
        <li key={stage}>
          {verbOf(stage)} <strong>{count(tally[stage], ...nouns[stage])}</strong>
        </li>
      ))}
    </ul>
  );
}
