import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import type { Tone } from "../ui/notice.tsx";
import { isCutShort, tallyOf, total } from "./outcome.ts";

export type Status = [label: string, Tone];

export const STATUSES: Record<Run["status"], Status> = {
  queued: ["Queued", "info"],
  running: ["Running", "info"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "danger"],
  canceled: ["Cancelled", "warning"],
};

/** The service says `succeeded` of every run that reached its end, also if it left work undone. */
export function statusOf(run: Run): Status {
  if (run.status !== "succeeded") return STATUSES[run.status];
  if (isCutShort(run)) return ["Cut short", "warning"];
  if (run.kind !== "undo" || run.details.skipped === 0) return STATUSES.succeeded;
  return [total(tallyOf(run)) === 0 ? "Nothing undone" : "Partly undone", "warning"];
}

export const wentWell = (run: Run): boolean => statusOf(run) === STATUSES.succeeded;

export function Badge({ status: [label, tone] }: { status: Status }): JSX.Element {
  return <span class={`badge ${tone}`}>{label}</span>;
}

export const StatusBadge = ({ run }: { run: Run }): JSX.Element => <Badge status={statusOf(run)} />;
