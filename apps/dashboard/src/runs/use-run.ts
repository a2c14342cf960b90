import type { Run } from "@compactor/client";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../api/session.ts";
import type { Load } from "../api/use-load.ts";
import { isUnderWay } from "./outcome.ts";

/** A run, followed until it ends. */
export function useRun(id: string): Load<Run> {
  const [state, setState] = useState<{ data?: Run; error?: Error }>({});
  const [reloads, setReloads] = useState(0);

  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    async function follow(): Promise<void> {
      const run = await api().run(id);
      setState({ data: run });
      if (isUnderWay(run))
        await api().wait(id, { signal, patienceMs: 10_000, onProgress: (data) => setState({ data }) });
    }
    setState({});
    follow().catch((error: Error) => signal.aborted || setState({ error }));
    return () => leaving.abort();
  }, [id, reloads]);

  return { ...state, isLoading: !state.data && !state.error, reload: () => setReloads((count) => count + 1) };
}
