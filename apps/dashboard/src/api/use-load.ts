import { useLayoutEffect, useState } from "preact/hooks";

const REFRESH_MS = 2000;

export interface Load<Data> {
  /** The latest answer. It stays while the next is on its way, so that the page does not jump. */
  data?: Data;
  error?: Error;
  isLoading: boolean;
  reload(): void;
}

/** Loads again when `inputs` change, and every few seconds while `isChanging` says so. */
export function useLoad<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  isChanging?: (data: Data) => boolean,
): Load<Data> {
  const [state, setState] = useState<Omit<Load<Data>, "reload">>({ isLoading: true });
  const [reloads, setReloads] = useState(0);

  useLayoutEffect(() => {
    let isCurrent = true;
    let timer: number | undefined;
    async function refresh(): Promise<void> {
      try {
        const data = await load();
        if (!isCurrent) return;
        setState({ data, isLoading: false });
        if (isChanging?.(data)) timer = window.setTimeout(refresh, REFRESH_MS);
      } catch (error) {
        if (isCurrent) setState({ error: error as Error, isLoading: false });
      }
    }
    setState(({ data }) => ({ data, isLoading: true }));
    void refresh();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [...inputs, reloads]);

  return { ...state, reload: () => setReloads((count) => count + 1) };
}
