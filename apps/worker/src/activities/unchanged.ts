import {
  type Instant,
  parseCompactionInput,
  parseNodeRunInput,
  type RunInput,
  type RunKind,
  type ScheduleDefinition,
} from "@compactor/contract";
import { readBaselines, readClock, readDecisionsVersion } from "@compactor/ledger";
import pLimit from "p-limit";
import { nodeOptionsOf } from "../node-options.ts";
import type { Services } from "../services.ts";
import { digestOf } from "../stages/baseline/digest.ts";

export interface UnchangedRequest {
  schedule: Pick<ScheduleDefinition, "name" | "input" | "merge_nodes">;
  projects: string[];
}

const READS_AT_ONCE = 2;

/** Those of the projects in which the schedule's runs would find nothing, if they began now or at `asOf`. */
export async function findUnchanged(
  { database, store, judge }: Pick<Services, "database" | "store" | "judge">,
  { schedule: { name, input, merge_nodes }, projects }: UnchangedRequest,
  signal: AbortSignal,
  asOf?: Instant,
): Promise<string[]> {
  const ports = { wholeStore: await store.open(database), judge, signal };
  const inTurn = pLimit(READS_AT_ONCE);
  async function asLeftBy(kind: RunKind, among: string[], inputOf: (project: string) => RunInput): Promise<string[]> {
    const baselines = await database.transaction((tx) => readBaselines(tx, among, `schedule:${name}`, kind));
    const isAsLeft = async (project: string): Promise<boolean> => {
      const conditions = await database.transaction(async (tx) => ({
        input: inputOf(project),
        asOf: asOf ?? (await readClock(tx)),
        decisionsVersion: await readDecisionsVersion(tx, project),
      }));
      return (await digestOf(ports, conditions)).whole === baselines.get(project);
    };
    const known = [...baselines.keys()];
    const verdicts = await Promise.all(known.map((project) => inTurn(isAsLeft, project)));
    return known.filter((_, place) => verdicts[place]);
  }

  const compacted = await asLeftBy("compact", projects, (project) =>
    parseCompactionInput({ ...input, project }, ports.wholeStore),
  );
  if (!merge_nodes) return compacted;
  return asLeftBy("nodes", compacted, (project) => parseNodeRunInput({ ...nodeOptionsOf(input), project }));
}
