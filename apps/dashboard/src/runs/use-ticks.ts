import type { Change } from "@compactor/client";
import { useRef, useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useError } from "../api/use-action.ts";
import { reloadAll } from "../api/use-load.ts";

/** A plan's exclusions, which the service stores. */
export interface Ticks {
  isTicked(change: Change): boolean;
  toggle(change: Change): void;
  isSaving: boolean;
  /** Why a tick was not stored. It stays until the next one is made. */
  error?: Error;
}

/** A box answers at once, and shows what is stored as soon as the service has answered, whether yes or no. */
export function useTicks(plan: string): Ticks {
  const [wanted, setWanted] = useState(new Map<string, boolean>());
  const [unsaved, setUnsaved] = useState(0);
  const [error, setError] = useError();
  const last = useRef(Promise.resolve());

  /** One at a time, so that the last click on a box is the one that holds. */
  function save(work: () => Promise<unknown>): void {
    setError(undefined);
    setUnsaved((count) => count + 1);
    const saving: Promise<void> = last.current
      .then(work)
      .catch(setError)
      .then(async () => {
        if (last.current === saving) await reloadAll();
        if (last.current === saving) setWanted(new Map());
        setUnsaved((count) => count - 1);
      });
    last.current = saving;
  }

  const isTicked = ({ edge_id, excluded }: Change): boolean => wanted.get(edge_id) ?? !excluded;
  return {
    isTicked,
    toggle(change): void {
      const id = change.edge_id;
      const ticks = !isTicked(change);
      setWanted((before) => new Map(before).set(id, ticks));
      save(() => api().changeExclusions(plan, ticks ? { remove: [id] } : { add: [id] }));
    },
    isSaving: unsaved > 0,
    error,
  };
}
