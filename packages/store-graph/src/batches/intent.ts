// Two databases share no transaction. So a batch stores its intent in the ledger, commits in the graph, and is then
// settled: at once, or after a crash by whoever comes next, from the project's `:Compactor` node alone.
import {
  findRun,
  findUnsettledBatch,
  insertBatch,
  isSameTable,
  type Ledger,
  type Range,
  type Run,
  type RunRow,
  type Tx,
  takeBatch,
  type Work,
} from "@compactor/ledger";
import type { BatchToApply, Ending } from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import {
  type CheckedUndo,
  type NodeBatch,
  recordApplied,
  recordNodesMerged,
  recordNodesSplit,
  recordUndone,
} from "@compactor/store";
import type { Driver } from "../drivers/driver.ts";
import { graphError, isFault } from "../drivers/faults.ts";
import type { Group } from "../group.ts";
import { keepingAlive, type PackedImage, type RestatedMerge, restateNodeMerges, storeImages } from "../ledger.ts";
import { commitIfUnchanged } from "../write/commit.ts";
import type { EdgeTransaction } from "../write/edges.ts";
import { closeFence, raiseFence } from "../write/fence.ts";
import type { NodeTransaction } from "../write/nodes.ts";

/** What to record once the graph has committed. It is stored as JSON. */
export type Intent = { range: Range; ancestors: number[] } & (
  | { kind: "apply"; batch: Pick<BatchToApply, "cleared" | "skips">; endings: [string, Ending][] }
  | {
      kind: "undo";
      batch: Pick<CheckedUndo, "cleared" | "skips" | "restated" | "apartFromChain">;
      images: PackedImage[];
    }
  | { kind: "merge" | "split"; batch: NodeBatch; restated?: RestatedMerge[] }
);

export interface Prepared<Result> {
  intent: Intent;
  /** There is none if every change is skipped. */
  transaction?: EdgeTransaction | NodeTransaction;
  result: Result;
}

/** What a run's batches work with. */
export interface RunContext {
  driver: Driver;
  fingerprint: string;
  group: Group;
  run: Run;
  ledger: Ledger;
}

/** After this many tries the batch is halved, until the edge that others keep changing is alone. */
const TRIES = 2;

/** Commits one batch, and records it. `prepare` reads and checks, and stores the images of the edges that will leave. */
export async function commitBatch<Result>(context: RunContext, prepare: Work<Prepared<Result>>): Promise<Result> {
  const { group, run, ledger } = context;
  const settleNow = () => settle(context.driver, async () => context.fingerprint, ledger.read, run.project);
  await settleNow();
  for (let tries = 0; tries < TRIES; tries++) {
    const { intent, transaction, result, fence } = await ledger.write((tx) =>
      keepingAlive(tx, async () => {
        const prepared = await prepare(tx);
        if (!prepared.transaction) return record(tx, run, prepared.intent).then(() => ({ ...prepared, fence: "" }));
        const fence = await raiseFence(group.graph, run.project);
        const batch = { project: run.project, run_id: run.id, place: group.graph.name, fence };
        await insertBatch(tx, { ...batch, intent: JSON.stringify(prepared.intent) });
        return { ...prepared, fence };
      }),
    );
    if (!transaction) return result;
    const committed = await commitIfUnchanged(group.graph, { project: run.project, fence }, transaction).catch(
      // An error does not show that nothing was committed.
      async (error: unknown) => (await settleNow()) || Promise.reject(error),
    );
    if (committed) await persistIfUndo(context.driver, intent);
    await ledger.read((tx) => conclude(tx, run, fence, intent, committed));
    if (committed) return result;
  }
  throw graphError("contended", "Others keep changing an edge of the batch");
}

/** Settles the project's batch, if it has one. Returns whether that had committed. */
export async function settle(
  driver: Driver,
  readFingerprint: () => Promise<string>,
  transaction: Ledger["read"],
  project: string,
): Promise<boolean> {
  const batch = await transaction((tx) => findUnsettledBatch(tx, project));
  const run = batch && (await transaction((tx) => findRun(tx, { id: batch.run_id })));
  if (!batch || !run) return false;
  if (!isSameTable(run.edge_table, await readFingerprint())) {
    throw new Failure("table_mismatch", `Run ${run.id} was changing another graph or server than GRAPH_URL names.`);
  }
  const intent: Intent = JSON.parse(batch.intent);
  const known = await closeFence(driver.graph(batch.place), project, batch.fence).catch((error: unknown) =>
    isFault(error, "missing") ? undefined : Promise.reject(error),
  );
  // If someone has removed the `:Compactor` node, the outcome is unknown. This guess keeps the images for an undo.
  const committed = known ?? (intent.kind === "apply" || intent.kind === "merge");
  if (committed) await persistIfUndo(driver, intent);
  await transaction((tx) => conclude(tx, run, batch.fence, intent, committed));
  return committed;
}

/** Once an undo is recorded, the graph alone holds the edges that it restored. Any other lost write only brings copies back. */
async function persistIfUndo(driver: Driver, { kind }: Intent): Promise<void> {
  if (kind === "undo") await driver.persist?.();
}

/** Whoever takes the batch out of the ledger records it, so that happens once. */
async function conclude(tx: Tx, run: RunRow, fence: string, intent: Intent, committed: boolean): Promise<void> {
  if (!(await takeBatch(tx, run.project, fence))) return;
  if (committed) return record(tx, run, intent);
  if (intent.kind !== "apply") return;
  await storeImages(
    tx,
    intent.batch.cleared.map(({ change: { run, seq } }) => ({ run, seq, image: null })),
  );
}

async function record(tx: Tx, row: RunRow, intent: Intent): Promise<void> {
  const run = { ...row, ancestors: intent.ancestors };
  const { range } = intent;
  switch (intent.kind) {
    case "apply":
      return recordApplied(tx, run, range, intent.batch, { endings: new Map(intent.endings) });
    case "undo":
      await storeImages(tx, intent.images);
      return recordUndone(tx, run, range, intent.batch);
    case "merge":
      return recordNodesMerged(tx, run, range, intent.batch);
    case "split":
      await restateNodeMerges(tx, intent.restated ?? []);
      return recordNodesSplit(tx, run, range, intent.batch);
  }
}
