import type { NodeRunInput, ScheduleDefinition } from "@compactor/contract";

/** What of a schedule's input its runs of the kind `nodes` take, besides their share of its limits. */
export function nodeOptionsOf(input: ScheduleDefinition["input"]): Omit<NodeRunInput, "project"> {
  const { dry_run, max_changes, match_also, ignore_fields } = input;
  return { dry_run, max_changes, match_also, ignore_fields };
}
