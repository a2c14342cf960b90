import type { JSX } from "preact";
import { count } from "../ui/format.ts";
import type { Tally } from "./outcome.ts";

/** What an apply does to the changes of each stage, and what they are called. */
const WORDS: Record<keyof Tally, [verb: string, one: string, many: string]> = {
  node: ["merge", "node", "nodes"],
  exact: ["merge", "exact copy", "exact copies"],
  semantic: ["merge", "rewording", "rewordings"],
  stale: ["erase", "fact that ended long ago", "facts that ended long ago"],
  purge: ["erase", "edge that merged long ago", "edges that merged long ago"],
  end: ["end", "fact that a newer one replaced", "facts that a newer one replaced"],
};

interface TallyListProps {
  tally: Tally;
  isAboutNodes: boolean;
  isUndo?: boolean;
}

/** One line for each stage that has changes, led by what will be done to them. */
export function TallyList({ tally, isAboutNodes, isUndo }: TallyListProps): JSX.Element {
  const words: typeof WORDS = isAboutNodes ? { ...WORDS, purge: ["erase", "empty node", "empty nodes"] } : WORDS;
  const stages = (Object.keys(WORDS) as (keyof Tally)[]).filter((stage) => tally[stage] > 0);
  return (
    <ul>
      {stages.map((stage) => {
        const [applyVerb, one, many] = words[stage];
        const undoVerb = stage === "end" ? "take back the end of" : "restore";
        return (
          <li key={stage}>
            {isUndo ? undoVerb : applyVerb} <strong>{count(tally[stage], one, many)}</strong>
          </li>
        );
      })}
    </ul>
  );
}
