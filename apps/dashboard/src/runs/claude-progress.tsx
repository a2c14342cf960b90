import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { count, dollars, duration, moment } from "../ui/format.ts";

/** Claude answers a request well within this, so a longer silence is worth a word. */
const USUAL_WAIT_MS = 20_000;

/** What a run has spent so far, and why it is not moving. The page renders it again with each poll. */
export function ClaudeProgress({ run: { details, waiting, progress, stage } }: { run: Run }): JSX.Element | null {
  const { llm_calls, cost_usd, reserved_usd } = details;
  const position = JSON.stringify([stage, progress, llm_calls > 0]);
  const lastMove = useRef({ position, at: Date.now() });
  if (lastMove.current.position !== position) lastMove.current = { position, at: Date.now() };
  const stillMs = Date.now() - lastMove.current.at;
  const isAsking = progress?.phase === "verify" || stage === "planNodes" || reserved_usd > 0;
  if (llm_calls === 0 && !waiting) return null;
  return (
    <>
      <p class="muted">
        Sent to Claude so far: {count(llm_calls, "request")}
        {typeof cost_usd === "number" && `, for ${dollars(cost_usd)}`}
        {reserved_usd > 0 && `, and up to ${dollars(reserved_usd)} more for those without a reply`}.
      </p>
      {waiting ? (
        <p class="caution" role="status">
          Claude {waiting.reason === "overloaded" ? "is overloaded" : "is limiting the rate of requests"}. The run keeps
          trying until {moment(waiting.until)}, at no cost.
        </p>
      ) : (
        isAsking &&
        stillMs > USUAL_WAIT_MS && (
          <p class="caution">
            No verdict has come for {duration(stillMs)}: Claude is slow, or its requests fail. The run tries again, and
            each try counts toward its limits.
          </p>
        )
      )}
    </>
  );
}
