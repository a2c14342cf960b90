import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import type { Tone } from "../ui/notice.tsx";

const STATUSES: Record<Run["status"], [string, Tone]> = {
  queued: ["Queued", "info"],
  running: ["Running", "info"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "danger"],
  canceled: ["Cancelled", "warning"],
};

export function StatusBadge({ run }: { run: Run }): JSX.Element {
  const [label, tone] = STATUSES[run.status];
  return <span class={`badge ${tone}`}>{label}</span>;
}
