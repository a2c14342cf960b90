// Runs and sweeps are started and followed alike.
import { type Answer, unwrap } from "./errors.ts";
import { throughOutage } from "./retry.ts";
import type * as Api from "./types.ts";

export interface Abortable {
  /** Ends the call. A run goes on; `cancel` stops it. */
  signal?: AbortSignal;
}

export interface StartOptions extends Abortable {
  /** Default: a new random one, so that the client's own retries start one run. */
  idempotencyKey?: string;
}

export interface WaitOptions<Polled = Api.Run> extends Abortable {
  /** Called about once a second, and with the run or sweep as it ended. */
  onProgress?: (polled: Polled) => void;
  /** How long an outage of the API may last. Default: a minute. */
  patienceMs?: number;
}

const START_PATIENCE_MS = 2000;

export function startOnce<Started>(
  { idempotencyKey, signal }: StartOptions,
  post: (header: { "idempotency-key": string }, signal?: AbortSignal) => Promise<Answer<Started>>,
): Promise<Started> {
  // `randomUUID` is missing from pages that are served over plain HTTP.
  const header = { "idempotency-key": idempotencyKey ?? crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return throughOutage(() => unwrap(post(header, signal)), START_PATIENCE_MS, signal);
}

export async function pollUntilEnded<Polled extends { id: string; finished_at: string | null }>(
  polledOrId: Polled | string,
  { onProgress, signal, patienceMs = 60_000 }: WaitOptions<Polled>,
  get: (params: { path: { id: string }; query: { wait: number } }, signal?: AbortSignal) => Promise<Answer<Polled>>,
): Promise<Polled> {
  const id = typeof polledOrId === "string" ? polledOrId : polledOrId.id;
  if (typeof polledOrId !== "string") onProgress?.(polledOrId);
  const params = { path: { id }, query: { wait: onProgress ? 1 : 25 } };
  for (;;) {
    const polled = await throughOutage(() => unwrap(get(params, signal)), patienceMs, signal);
    onProgress?.(polled);
    if (polled.finished_at !== null) return polled;
    // An API that is stopping answers at once.
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
