import { randomUUID } from "node:crypto";
import { createLogger, packageFile } from "@compactor/runtime";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { arrayFromPayloads, defaultPayloadConverter } from "@temporalio/common";
import { TestWorkflowEnvironment } from "@temporalio/testing";
import { Worker } from "@temporalio/worker";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { createNamespace } from "../../../test/support/stack.ts";
import { installTemporalRuntime } from "../src/operations/temporal-runtime.ts";
import { CLAUDE_QUEUE, SCAN_QUEUE } from "../src/workflows/proxies.ts";

installTemporalRuntime(createLogger("silent"));
const env = await TestWorkflowEnvironment.createFromExistingServer(await createNamespace());

const run = { run_id: "run-1" };
const none = { exact_deduped: 0, stale_gc: 0, semantic_merged: 0 };
const receipt = { audit_id: "audit-1", duration: 12 };

/** They only answer. What a workflow did is read from its history. */
const stubs = {
  beginRun: vi.fn(async () => run),
  exactDedup: vi.fn(async () => 5),
  staleGC: vi.fn(async () => 3),
  endReplaced: vi.fn(async () => {}),
  semanticDedup: vi.fn(async () => 2),
  scanPiece: vi.fn(async () => {}),
  persistCompaction: vi.fn(async () => ({ skipped: none })),
  copyPlan: vi.fn(async () => ({ exact_deduped: 5, stale_gc: 3, semantic_merged: 2 })),
  undoChanges: vi.fn(async () => ({ skipped: none })),
  auditLog: vi.fn(async () => receipt),
};
const options = { connection: env.nativeConnection, namespace: env.namespace, activities: stubs };
const workers = [
  await Worker.create({
    ...options,
    taskQueue: "compaction",
    workflowBundle: { codePath: packageFile("dist", "workflows.js") },
    maxHeartbeatThrottleInterval: "100 ms",
  }),
  await Worker.create({ ...options, taskQueue: CLAUDE_QUEUE, maxHeartbeatThrottleInterval: "100 ms" }),
  await Worker.create({ ...options, taskQueue: SCAN_QUEUE }),
];
const polling = workers.map((worker) => worker.run());

beforeEach(() => {
  vi.resetAllMocks();
});
afterAll(async () => {
  for (const worker of workers) worker.shutdown();
  await Promise.all(polling);
  await env.teardown();
});

const start = (type, ...args) =>
  env.client.workflow.start(type, { taskQueue: "compaction", workflowId: randomUUID(), args });

/** How the workflow ended, and each activity that it asked for: its name and its argument. */
async function outcomeOf(handle) {
  const result = await handle.result().catch(({ cause }) => cause);
  const { events } = await handle.fetchHistory();
  const scheduled = events.flatMap((event) => event.activityTaskScheduledEventAttributes ?? []);
  const steps = scheduled.map(({ activityType, input }) => [
    activityType.name,
    ...arrayFromPayloads(defaultPayloadConverter, input.payloads),
  ]);
  return { result, steps, scheduled, events };
}
const compact = async (input) => outcomeOf(await start("compactionWorkflow", input));

const begin = (input) => ["beginRun", { input, requested_by: null }];
const step = (name, more = {}) => [name, { ...run, ...more }];
const planning = [step("exactDedup"), step("staleGC")];
const ending = (dry_run) => [step("persistCompaction", { dry_run }), step("auditLog", { status: "succeeded" })];
const tier2 = { project: "acme", tier: 2 };

test("TestCompactionWorkflow_Tier1Only", async () => {
  const input = { project: "acme", dry_run: false, tier: 1 };
  const { result, steps } = await compact(input);
  expect(steps).toEqual([begin(input), ...planning, ...ending(false)]);
  expect(result).toEqual({ exact_deduped: 5, stale_gc: 3, semantic_merged: 0, ...receipt });
});

test("TestCompactionWorkflow_Tier2", async () => {
  const { result, steps } = await compact(tier2);
  expect(steps).toEqual([begin(tier2), ...planning, step("semanticDedup"), ...ending(false)]);
  expect(result).toEqual({ exact_deduped: 5, stale_gc: 3, semantic_merged: 2, ...receipt });
});

test("TestCompactionWorkflow_DryRun", async () => {
  const input = { ...tier2, dry_run: true };
  const { result, steps } = await compact(input);
  expect(steps).toEqual([begin(input), ...planning, step("semanticDedup"), ...ending(true)]);
  expect(result).toEqual({ exact_deduped: 5, stale_gc: 3, semantic_merged: 2, ...receipt });
});

test("looks for replaced facts before any merge is planned", async () => {
  const input = { ...tier2, end_replaced: true };
  const { steps } = await compact(input);
  expect(steps).toEqual([begin(input), step("endReplaced"), ...planning, step("semanticDedup"), ...ending(false)]);
});

const skipped = { exact_deduped: 1, stale_gc: 2, semantic_merged: 2 };
const lessSkipped = { exact_deduped: 4, stale_gc: 1, semantic_merged: 0, ...receipt };

test("leaves out of the result what was skipped", async () => {
  stubs.persistCompaction.mockResolvedValue({ skipped });
  expect((await compact(tier2)).result).toEqual(lessSkipped);
});

test.for([
  ["applyWorkflow", step("persistCompaction", { dry_run: false })],
  ["undoWorkflow", step("undoChanges")],
])("%s plans nothing anew", async ([type, work]) => {
  stubs[work[0]].mockResolvedValue({ skipped });
  const { result, steps } = await outcomeOf(await start(type));
  expect(steps).toEqual([begin(undefined), step("copyPlan"), work, step("auditLog", { status: "succeeded" })]);
  expect(result).toEqual(lessSkipped);
});

test("scans every piece of a large project, on the queue for scans, before it plans", async () => {
  const pieces = Array.from({ length: 70 }, (_, index) => ({ index }));
  stubs.semanticDedup.mockResolvedValueOnce({ pieces });
  const { result, steps, scheduled } = await compact(tier2);
  const scans = pieces.map((piece) => step("scanPiece", { piece }));
  expect(steps.slice(3)).toEqual([
    step("semanticDedup"),
    ...scans,
    step("semanticDedup", { scanned: true }),
    ...ending(false),
  ]);
  expect(scheduled.filter(({ taskQueue }) => taskQueue.name === SCAN_QUEUE)).toHaveLength(pieces.length);
  expect(result).toMatchObject({ semantic_merged: 2 });
});

test("tries a stage again after a passing fault", async () => {
  stubs.staleGC.mockRejectedValueOnce(new Error("The connection was reset."));
  expect((await compact(tier2)).result).toMatchObject({ stale_gc: 3 });
});

test("audits a failed run with its cause, and persists nothing", async () => {
  const error = { code: "claude_unauthorized", message: "The key is wrong." };
  stubs.semanticDedup.mockRejectedValue(ApplicationFailure.nonRetryable(error.message, error.code));
  const { result, steps } = await compact(tier2);
  expect(steps.slice(3)).toEqual([step("semanticDedup"), step("auditLog", { status: "failed", error })]);
  expect(result).toMatchObject({ type: error.code, message: error.message });
});

test("does and audits nothing in a project that is busy", async () => {
  stubs.beginRun.mockRejectedValue(ApplicationFailure.nonRetryable("Busy.", "compaction_in_progress"));
  expect(await compact(tier2)).toMatchObject({ result: { type: "compaction_in_progress" }, steps: [begin(tier2)] });
});

test("audits a cancelled run only once its stage has stopped", async () => {
  stubs.persistCompaction.mockImplementation(async () => {
    const context = Context.current();
    const heartbeat = setInterval(() => context.heartbeat(), 20);
    await context.cancelled.catch(() => new Promise((resolve) => setTimeout(resolve, 200)));
    clearInterval(heartbeat);
    return context.cancelled;
  });
  const handle = await start("compactionWorkflow", { project: "acme" });
  await expect.poll(() => stubs.persistCompaction).toHaveBeenCalled();
  await handle.cancel();
  const { result, steps, events } = await outcomeOf(handle);
  expect(result.name).toBe("CancelledFailure");
  expect(steps.at(-1)).toEqual(step("auditLog", { status: "canceled" }));
  const sinceStopped = events.slice(events.findIndex((event) => event.activityTaskCanceledEventAttributes));
  expect(sinceStopped.filter((event) => event.activityTaskScheduledEventAttributes)).toHaveLength(1);
});
