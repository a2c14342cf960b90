import type { ProjectChange } from "@compactor/client";
import { describeChange } from "./examples.ts";
import { minute } from "./text.ts";

/** Under each run, each change as that run left it. */
export function* describeHistory(changes: ProjectChange[]): Generator<string> {
  for (const [place, change] of changes.entries()) {
    const { compaction_id, run_kind, dry_run, run_created_at, stage, state_then } = change;
    if (changes[place - 1]?.compaction_id !== compaction_id) {
      yield `${minute(run_created_at)} UTC, ${dry_run ? "dry run" : run_kind} ${compaction_id}`;
    }
    const wasNotReached = state_then === "planned" && (run_kind === "apply" || run_kind === "undo");
    const label = `${stage}, ${wasNotReached ? "not reached" : state_then}`.padEnd(18);
    // The reason for a later skip is no part of what this run did.
    const reason = change.state === "skipped" && state_then !== "skipped" ? null : change.reason;
    const lines = describeChange({ ...change, state: state_then, reason });
    yield* lines.map((line, at) => `  ${at === 0 ? label : " ".repeat(label.length)} ${line}`);
  }
}
