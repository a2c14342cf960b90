import type { Change } from "@compactor/client";
import { useState } from "preact/hooks";

export interface Unticked {
  /** The stage of each unticked change, by the id of the edge that it drops. */
  stages: Map<string, Change["stage"]>;
  toggle(change: Change): void;
  clear(): void;
}

/** Outlasts a reload, which would otherwise quietly tick again what a person chose to keep. */
export function useUnticked(runId: string): Unticked {
  const item = `compactor.unticked.${runId}`;
  const read = (): Unticked["stages"] => new Map(JSON.parse(sessionStorage.getItem(item) ?? "[]"));
  const [stages, setStages] = useState(read);

  function store(next: Unticked["stages"]): void {
    sessionStorage.setItem(item, JSON.stringify([...next]));
    setStages(next);
  }
  return {
    stages,
    toggle({ edge_id, stage }): void {
      const next = read();
      if (!next.delete(edge_id)) next.set(edge_id, stage);
      store(next);
    },
    clear: () => store(new Map()),
  };
}
