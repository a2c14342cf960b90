import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOutage, problemOf } from "./errors.ts";
import { useSession } from "./session.ts";
import { SharedValue, useShared } from "./shared-value.ts";

const FIRST_POLL_MS = 100;
const SLOWEST_POLL_MS = 1000;
const RETRY_MS = 3000;
const REFRESH_MS = 10_000;
/** What is slow to load is refreshed more rarely, so that an open tab stays a light load on the service. */
const REST_PER_WORK = 20;

export interface Load<Data> {
  /** The latest answer. It stays while the next is on its way, and through an outage. */
  data?: Data;
  error?: Error;
  /** `data`, if any, is still that of earlier inputs. */
  isLoading: boolean;
}

export interface Pace<Data> {
  /** While this holds, it is loaded every second. */
  isChanging?(data: Data): boolean;
  /** For what a person goes on to edit: once it is there, it is not loaded again. */
  isOnce?: boolean | ((data: Data) => boolean);
}

type Refresh = () => Promise<void>;

const refreshers = new Set<Refresh>();
const failing = new Map<Refresh, Error>();
const outage = new SharedValue<Error | undefined>(undefined);

function noteOutage(load: Refresh, error?: Error): void {
  if (error) failing.set(load, error);
  else failing.delete(load);
  outage.set([...failing.values()][0]);
}

/** Why a part of the page cannot be loaded, while that may pass. */
export const useOutage = (): Error | undefined => useShared(outage);

/** Loads all that the page shows again. Call it after a change. It never fails. */
export async function reloadAll(): Promise<void> {
  await Promise.all([...refreshers].map((refresh) => refresh()));
}

addEventListener("online", reloadAll);
addEventListener("focus", reloadAll);
addEventListener("visibilitychange", () => document.hidden || reloadAll());

/**
 * Loads when `inputs` or the key change, keeps the data fresh while the tab is seen, and tries again after an outage.
 * What another key loaded stays only until the first answer, so that a form which this key may see keeps its text.
 */
export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  inputs: unknown[],
  pace: Pace<Data> = {},
): Load<Data> {
  const [state, setState] = useState<Load<Data>>({ isLoading: true });
  const { key } = useSession();
  const latest = useRef({ load, pace });
  latest.current = { load, pace };

  useLayoutEffect(() => {
    let turn = 0;
    let polls = 0;
    let newest = Promise.resolve();
    let timer: number | undefined;
    let data: Data | undefined;
    const leaving = new AbortController();
    const refreshIn = (ms: number): void => {
      timer = window.setTimeout(() => document.hidden || refresh(), ms);
    };

    function succeed(loaded: Data, tookMs: number): void {
      const { isChanging, isOnce } = latest.current.pace;
      data = loaded;
      setState({ data, isLoading: false });
      noteOutage(refresh);
      polls = isChanging?.(data) ? polls + 1 : 0;
      if (typeof isOnce === "function" ? isOnce(data) : isOnce) refreshers.delete(refresh);
      else if (polls > 0) refreshIn(Math.min(polls * FIRST_POLL_MS, SLOWEST_POLL_MS));
      else refreshIn(Math.max(REFRESH_MS, tookMs * REST_PER_WORK));
    }

    function fail(error: Error): void {
      if (!isOutage(error) && problemOf(error)?.status !== 401) data = undefined;
      setState({ data, error, isLoading: false });
      noteOutage(refresh, isOutage(error) ? error : undefined);
      if (isOutage(error)) refreshIn(RETRY_MS);
    }

    function refresh(): Promise<void> {
      clearTimeout(timer);
      const own = ++turn;
      const began = Date.now();
      const unlessOvertaken = (settle: () => void): unknown => (own === turn ? settle() : newest);
      newest = latest.current
        .load(leaving.signal)
        .then(
          (loaded) => unlessOvertaken(() => succeed(loaded, Date.now() - began)),
          (error: Error) => unlessOvertaken(() => fail(error)),
        )
        .then(() => {});
      return newest;
    }

    setState(({ data }) => ({ data, isLoading: true }));
    refreshers.add(refresh);
    void refresh();
    return () => {
      turn += 1;
      newest = Promise.resolve();
      leaving.abort();
      clearTimeout(timer);
      refreshers.delete(refresh);
      noteOutage(refresh);
    };
  }, [...inputs, key]);

  return state;
}
