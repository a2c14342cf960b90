import type { Instant, RunInput } from "@compactor/contract";
import { readBaseline, readClock, readDecisionsVersion } from "@compactor/ledger";
import type { Services } from "../services.ts";
import { digestOf } from "../stages/baseline/digest.ts";

/** Whether runs with these inputs would find nothing that the requester's last ones did not, if they began now or at `asOf`. */
export async function isUnchanged(
  { database, store, judge }: Pick<Services, "database" | "store" | "judge">,
  requestedBy: string | null,
  inputs: RunInput[],
  signal: AbortSignal,
  asOf?: Instant,
): Promise<boolean> {
  const ports = { wholeStore: await store.open(database), judge, signal };
  for (const input of inputs) {
    const { project, subject } = input;
    const last = await database.transaction(async (tx) => {
      const digest = await readBaseline(tx, project, requestedBy, subject === "nodes" ? "nodes" : "compact");
      if (digest === undefined) return undefined;
      return { digest, asOf: asOf ?? (await readClock(tx)), decisionsVersion: await readDecisionsVersion(tx, project) };
    });
    if (!last || (await digestOf(ports, { ...last, input })).whole !== last.digest) return false;
  }
  return true;
}
