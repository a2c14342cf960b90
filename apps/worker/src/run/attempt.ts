import { fencedLedger, type Run, type RunRow, runEnded, type Tx, type Work } from "@compactor/ledger";
import { policyOf } from "@compactor/rules";
import { requireRun, requireSameTable } from "@compactor/runs";
import { nodesOf } from "@compactor/store";
import type { Services } from "../services.ts";
import type { AllPorts, Ports } from "../stages/ports.ts";

/** The arguments of a stage. */
export type Attempt = [AllPorts, Run];

/** Prepares one attempt at a stage. `claim` returns the run's row, or nothing if a later attempt has the run. */
export async function openAttempt(
  services: Services,
  id: string,
  claim: Work<RunRow | undefined>,
  { signal, report }: Ports<"signal" | "report">,
): Promise<Attempt> {
  const { database, judge, limits, metrics } = services;
  const { row, ancestors } = await database.transaction(async (tx) => {
    const row = await claim(tx);
    if (!row || row.finished_at !== null) throw runEnded(id);
    return { row, ancestors: await readAncestors(tx, row) };
  });
  const store = await services.store.open(database);
  requireSameTable(row, store.fingerprint);
  // A plan is checked again against the moment that it was made for.
  const policy = policyOf(row.input, ancestors.at(-1)?.as_of ?? row.as_of ?? row.created_at, store.fieldChoice);
  const run = { ...row, policy, ancestors: ancestors.map(({ number }) => number) };
  const ledger = fencedLedger(database, run, signal);
  const nodes = () => nodesOf(store).forRun(run, ledger);
  const edges = { store: store.forRun(run, ledger), wholeStore: store, nodes };
  return [{ ...edges, ledger, judge, limits, metrics, signal, report }, run];
}

async function readAncestors(tx: Tx, { parent_id }: RunRow): Promise<RunRow[]> {
  if (parent_id === null) return [];
  const parent = await requireRun(tx, parent_id);
  return [parent, ...(await readAncestors(tx, parent))];
}
