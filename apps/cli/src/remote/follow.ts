import type { CompactorClient, Run } from "@compactor/client";
import { describeWait, withProgress } from "../terminal/progress.ts";

const STAGES: Record<string, string> = {
  exactDedup: "finding exact copies",
  staleGC: "finding ended facts",
  endReplaced: "looking for replaced facts",
  semanticDedup: "comparing rewordings",
  embed: "embedding the facts",
  scan: "finding similar pairs",
  verify: "verifying rewordings",
  planNodes: "comparing names",
  persistCompaction: "making the changes",
  auditLog: "writing the audit",
};

function doing({ status, stage, progress, waiting }: Run): string {
  if (waiting) return describeWait(waiting);
  return status === "queued" ? "waiting for a worker" : (STAGES[progress?.phase ?? stage ?? ""] ?? "working");
}

/** Waits for the run to end, with a progress bar. */
export function follow(client: CompactorClient, run: Run, signal?: AbortSignal): Promise<Run> {
  return withProgress((show) =>
    client.wait(run, { signal, onProgress: (now) => show(`${now.input.project}: ${doing(now)}`, now.progress) }),
  );
}
