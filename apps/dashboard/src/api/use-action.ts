import { useRef, useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error?: Error;
  /** Does nothing while an earlier call is under way, so that a double click acts once. */
  perform(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "perform">>({ isBusy: false });
  const isUnderWay = useRef(false);

  async function perform(work: () => Promise<unknown>): Promise<void> {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as Error });
    } finally {
      isUnderWay.current = false;
    }
  }
  return { ...state, perform };
}
