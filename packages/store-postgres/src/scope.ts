import type { Run } from "@compactor/ledger/sql";
import type { Policy } from "@compactor/rules";
import type { EdgeTable } from "./table/edge-table.ts";
import { keyOfName } from "./table/slot.ts";

/** What a run's statements act on. */
export interface Scope {
  table: EdgeTable;
  project: string;
  /** The run's number, which keys its rows in the ledger. */
  run: number;
  policy: Policy;
}

export function scopeOf(table: EdgeTable, run: Run): Scope {
  const { project, number, policy } = run;
  return { table: { ...table, mapped: mappedFor(table, run), knownTraits: new Map() }, project, run: number, policy };
}

/**
 * 0.1.0 named a project by its key, which two projects can share. An apply or an undo finds its edges by id, so it can
 * safely look in both, and such a run is still carried out.
 */
function mappedFor({ mapped }: EdgeTable, { project, parent_id }: Run): EdgeTable["mapped"] {
  const shared = mapped.project?.sharedKey;
  const mayBeEither = shared && parent_id !== null && keyOfName(project, shared) === project;
  return mayBeEither ? { ...mapped, project: shared.slot } : mapped;
}
