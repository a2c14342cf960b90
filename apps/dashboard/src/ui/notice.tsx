import { ApiError, ConnectionError } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { forgetKey } from "../api/session.ts";
import { linkTo } from "../routes.ts";

export type Tone = "neutral" | "info" | "good" | "warning" | "danger";

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error, onRetry }: { error?: Error; onRetry?: () => void }): JSX.Element | null {
  if (!error) return null;
  const problem = error instanceof ApiError ? error.problem : undefined;
  if (problem?.code === "forbidden") {
    return (
      <Notice tone="danger">
        <p>
          <strong>Your key does not allow this.</strong> {problem.detail} Each key is for certain projects, and only a
          write key can start runs, import, decide or schedule.
        </p>
        <button type="button" class="small" onClick={forgetKey}>
          Use another key
        </button>
      </Notice>
    );
  }
  const mayPass = !problem || problem.status >= 500;
  return (
    <Notice tone="danger">
      <p>
        {error instanceof ConnectionError ? "The service cannot be reached. Check that it is running." : error.message}{" "}
        {problem?.compaction_id && <a href={linkTo.run(problem.compaction_id)}>See that run</a>}
      </p>
      {onRetry && mayPass && (
        <button type="button" class="small" onClick={onRetry}>
          Try again
        </button>
      )}
    </Notice>
  );
}
