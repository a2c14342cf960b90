import type { NodeRunInput, SweepDefinition } from "@compactor/contract";

/** What of a sweep's input its runs of the kind `nodes` take, besides its limits. */
export function nodeOptionsOf(input: SweepDefinition["input"]): Omit<NodeRunInput, "project"> {
  const { dry_run, max_changes, match_also, ignore_fields } = input;
  return { dry_run, max_changes, match_also, ignore_fields };
}
