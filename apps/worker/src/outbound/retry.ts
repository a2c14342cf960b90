import { setTimeout as sleep } from "node:timers/promises";

export interface RetryPolicy {
  /** The first one included. */
  attempts: number;
  /** Doubles with each retry. */
  firstDelayMs: number;
  /** Also caps `retry-after`. */
  maxDelayMs: number;
}

const DEFAULT_POLICY: RetryPolicy = { attempts: 6, firstDelayMs: 1000, maxDelayMs: 60_000 };

/** A fault that may pass. Its message ends the sentence "the service …", and holds no key or fact. */
export class Transient extends Error {
  readonly retryAfterMs: number;

  constructor(message: string, headers?: Headers) {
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
  giveUp: (last: Transient, attempts: number) => Error;
}

/** Tries again after a `Transient`; any other error passes through. An abort throws the signal's reason. */
export async function withRetries<T>({ policy, signal, giveUp }: Retrying, attempt: () => Promise<T>): Promise<T> {
  const { attempts, firstDelayMs, maxDelayMs } = { ...DEFAULT_POLICY, ...policy };
  for (let made = 1; ; made++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Transient)) throw error;
      if (made >= attempts) throw giveUp(error, made);
      // Jitter keeps requests that failed together from returning together.
      const backoff = firstDelayMs * 2 ** (made - 1) * (1 + Math.random() / 4);
      const delay = Math.min(Math.max(backoff, error.retryAfterMs), maxDelayMs);
      await sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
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
