import type { Change, ChangeFlag } from "@compactor/client";
import { describe, describeChange } from "./examples.ts";
import { shorten } from "./text.ts";

const WARNINGS: Partial<Record<ChangeFlag, string>> = {
  loses_words: "loses a name, number or negation",
  nodes_differ: "joins other nodes",
};

/** A change, and below it whatever a reviewer should notice. */
export function describeWithMarks(change: Change): string[] {
  const { state, excluded, flags, differences, last_survivor_id, last_survivor = null } = change;
  if (state === "skipped") return describeChange(change);
  const warnings = [
    ...flags.flatMap((flag) => WARNINGS[flag] ?? []),
    ...differences.map(
      ({ name, edge = "nothing", survivor = "nothing" }) => `${name} differs: ${edge} gives way to ${survivor}`,
    ),
  ];
  return [
    ...describeChange(change),
    ...(last_survivor_id === undefined
      ? []
      : [`  which merges too, into ${describe(last_survivor_id, last_survivor)}`]),
    ...(warnings.length > 0 ? [`! ${shorten(warnings.join("; "), 300)}`] : []),
    ...(excluded ? ["  Left out of every apply."] : []),
  ];
}
