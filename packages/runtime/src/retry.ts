import { setTimeout as sleep } from "node:timers/promises";
import type { Waiting } from "@compactor/contract";
import pRetry, { type RetryContext } from "p-retry";

export interface RetryPolicy {
  /** The first one included, and none that met a busy service. */
  attempts: number;
  /** Doubles with each retry. */
  firstDelayMs: number;
  /** Also caps `retry-after`. */
  maxDelayMs: number;
  /** How long a busy service is waited for. */
  patienceMs: number;
}

const DEFAULT_POLICY: RetryPolicy = { attempts: 6, firstDelayMs: 1000, maxDelayMs: 60_000, patienceMs: 15 * 60_000 };

/** A fault that may pass. Its message ends the sentence "the service …", and holds no key or fact. */
export class Transient extends Error {
  readonly retryAfterMs: number;

  constructor(
    message: string,
    headers?: Headers,
    /** Set if the service turned the request away, unserved and unbilled. */
    readonly busy?: Waiting["reason"],
  ) {
    super(message);
    const retryAfter = headers?.get("retry-after") ?? "";
    const wait = Number.isNaN(Number(retryAfter)) ? Date.parse(retryAfter) - Date.now() : Number(retryAfter) * 1000;
    this.retryAfterMs = wait || 0;
  }
}

export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

/** Names a network fault by its code alone, since its message may quote an address that holds a password. */
export function connectionFault(error: unknown): Transient {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if ("code" in cause && typeof cause.code === "string") return new Transient(`could not be reached (${cause.code})`);
  }
  return new Transient("could not be reached, or broke off its reply");
}

interface Retrying {
  policy?: Partial<RetryPolicy>;
  signal?: AbortSignal;
  onBusy?: (waiting: Waiting) => void;
  giveUp: (last: Transient, attempts: number) => Error;
}

/** Tries again after a `Transient`; any other error passes through. An abort throws the signal's reason. */
export async function withRetries<T>(
  { policy, signal, onBusy, giveUp }: Retrying,
  attempt: () => Promise<T>,
): Promise<T> {
  const { attempts, firstDelayMs, maxDelayMs, patienceMs } = { ...DEFAULT_POLICY, ...policy };
  let faults = 0;
  let busySince: number | undefined;
  const onFailedAttempt = async ({ error, attemptNumber }: RetryContext): Promise<void> => {
    if (!(error instanceof Transient)) throw error;
    if (error.busy) {
      busySince ??= Date.now();
      const since = new Date(busySince);
      const until = new Date(busySince + patienceMs);
      if (new Date() >= until) throw giveUp(error, attemptNumber);
      onBusy?.({ reason: error.busy, since: since.toISOString(), until: until.toISOString() });
    } else if (++faults >= attempts) throw giveUp(error, attemptNumber);
    if (error.retryAfterMs > 0) await sleep(Math.min(error.retryAfterMs, maxDelayMs), undefined, { signal });
  };
  const backoff = { minTimeout: firstDelayMs, maxTimeout: maxDelayMs, randomize: true };
  return pRetry(attempt, { ...backoff, retries: Number.POSITIVE_INFINITY, signal, onFailedAttempt }).catch((error) => {
    throw signal?.aborted ? signal.reason : error;
  });
}

/** Gives a whole exchange, body included, one deadline. Missing it is `Transient`. */
export async function withDeadline<T>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  exchange: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Transient(`gave no answer in ${timeoutMs / 1000} s`)), timeoutMs);
  const either = AbortSignal.any(signal ? [signal, deadline.signal] : [deadline.signal]);
  try {
    return await exchange(either);
  } catch (error) {
    throw either.aborted ? either.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
