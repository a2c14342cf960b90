import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "./session.ts";

interface Action {
  isBusy: boolean;
  error?: Error;
  /** Does nothing while an earlier call is under way, so that a double click acts once. */
  perform(work: () => Promise<unknown>): Promise<void>;
}

/** An error, which is forgotten when the key changes: it may have been that key's fault, or name what only it may see. */
export function useError(): [Error | undefined, (error: Error | undefined) => void] {
  const [error, setError] = useState<Error>();
  useLayoutEffect(() => setError(undefined), [useSession().key]);
  return [error, setError];
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useError();
  const isUnderWay = useRef(false);

  async function perform(work: () => Promise<unknown>): Promise<void> {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (error) {
      setError(error as Error);
    } finally {
      setBusy(false);
      isUnderWay.current = false;
    }
  }
  return { isBusy, error, perform };
}
