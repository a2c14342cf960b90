import { randomUUID } from "node:crypto";
import { createLogger, packageFile } from "@compactor/runtime";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { TestWorkflowEnvironment } from "@temporalio/testing";
import { Worker } from "@temporalio/worker";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { createNamespace } from "../../../test/support/stack.ts";
import { installTemporalRuntime } from "../src/operations/temporal-runtime.ts";
import { SCAN_QUEUE } from "../src/workflows/proxies.ts";

installTemporalRuntime(createLogger("silent"));
const env = await TestWorkflowEnvironment.createFromExistingServer(await createNamespace());

const run = { run_id: "run-1" };
const none = { exact_deduped: 0, stale_gc: 0, semantic_merged: 0 };
const mocks = {
  beginRun: vi.fn(async () => run),
  exactDedup: vi.fn(async () => 5),
  staleGC: vi.fn(async () => 3),
  semanticDedup: vi.fn(async () => 2),
  scanPiece: vi.fn(async () => {}),
  persistCompaction: vi.fn(async () => ({ skipped: none })),
  auditLog: vi.fn(async () => ({ audit_id: "audit-1", duration: 12 })),
};
const options = { connection: env.nativeConnection, namespace: env.namespace, activities: mocks };
const workers = [
  await Worker.create({
    ...options,
    taskQueue: "compaction",
    workflowBundle: { codePath: packageFile("dist", "workflows.js") },
    maxHeartbeatThrottleInterval: "100 ms",
  }),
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

const start = (input) =>
  env.client.workflow.start("compactionWorkflow", { taskQueue: "compaction", workflowId: randomUUID(), args: [input] });
const execute = async (input) => (await start(input)).result();
const calls = () =>
  Object.entries(mocks)
    .flatMap(([name, { mock }]) => mock.invocationCallOrder.map((order) => ({ name, order })))
    .sort((a, b) => a.order - b.order)
    .map(({ name }) => name);
const allStages = ["beginRun", "exactDedup", "staleGC", "semanticDedup", "persistCompaction", "auditLog"];

test("TestCompactionWorkflow_Tier1Only", async () => {
  const result = await execute({ project: "acme", dry_run: false, tier: 1 });
  expect(result).toMatchObject({ exact_deduped: 5, stale_gc: 3, semantic_merged: 0 });
  expect(calls()).toEqual(allStages.filter((name) => name !== "semanticDedup"));
});

test("TestCompactionWorkflow_Tier2", async () => {
  const result = await execute({ project: "acme", tier: 2 });
  expect(result).toEqual({ exact_deduped: 5, stale_gc: 3, semantic_merged: 2, audit_id: "audit-1", duration: 12 });
  expect(calls()).toEqual(allStages);
  expect(mocks.persistCompaction).toHaveBeenCalledWith({ ...run, dry_run: false });
});

test("TestCompactionWorkflow_DryRun", async () => {
  const [stored, changed, audits] = [new Map(), [], []];
  mocks.beginRun.mockImplementation(async ({ input }) => {
    stored.set(run.run_id, input);
    return run;
  });
  mocks.persistCompaction.mockImplementation(async ({ run_id, dry_run }) => {
    if (!dry_run) changed.push(run_id);
    return { skipped: none };
  });
  mocks.auditLog.mockImplementation(async ({ run_id, status }) => {
    audits.push({ status, dry_run: stored.get(run_id).dry_run });
    return { audit_id: "audit-1", duration: 12 };
  });

  const result = await execute({ project: "acme", dry_run: true, tier: 2 });
  expect(calls()).toEqual(allStages);
  expect(mocks.persistCompaction).toHaveBeenCalledExactlyOnceWith({ ...run, dry_run: true });
  expect(changed).toEqual([]);
  expect(audits).toEqual([{ status: "succeeded", dry_run: true }]);
  expect(result).toMatchObject({ exact_deduped: 5, stale_gc: 3, semantic_merged: 2 });
});

test("leaves out of the result what was skipped", async () => {
  mocks.persistCompaction.mockResolvedValue({ skipped: { exact_deduped: 1, stale_gc: 2, semantic_merged: 2 } });
  expect(await execute({ project: "acme", tier: 2 })).toMatchObject({ ...none, exact_deduped: 4, stale_gc: 1 });
});

test("scans every piece of a large project before it plans", async () => {
  const pieces = Array.from({ length: 70 }, (_, index) => ({ index }));
  mocks.semanticDedup.mockResolvedValueOnce({ pieces });
  expect(await execute({ project: "acme", tier: 2 })).toMatchObject({ semantic_merged: 2 });
  expect(mocks.scanPiece.mock.calls.map(([{ piece }]) => piece).sort((a, b) => a.index - b.index)).toEqual(pieces);
  expect(calls().slice(-3)).toEqual(["semanticDedup", "persistCompaction", "auditLog"]);
  expect(mocks.semanticDedup).toHaveBeenLastCalledWith({ ...run, scanned: true });
});

test("audits a failed run with its cause, and persists nothing", async () => {
  const error = { code: "claude_unauthorized", message: "The key is wrong." };
  mocks.semanticDedup.mockRejectedValue(ApplicationFailure.nonRetryable(error.message, error.code));
  await expect(execute({ project: "acme", tier: 2 })).rejects.toMatchObject({ cause: { type: error.code } });
  expect(mocks.persistCompaction).not.toHaveBeenCalled();
  expect(mocks.auditLog).toHaveBeenCalledExactlyOnceWith({ ...run, status: "failed", error });
});

test("audits a cancelled run only once its stage has stopped", async () => {
  mocks.persistCompaction.mockImplementation(async () => {
    const context = Context.current();
    const heartbeat = setInterval(() => context.heartbeat(), 20);
    await context.cancelled.catch(() => new Promise((resolve) => setTimeout(resolve, 200)));
    clearInterval(heartbeat);
    auditedEarly = mocks.auditLog.mock.calls.length > 0;
    return context.cancelled;
  });
  let auditedEarly = true;
  const handle = await start({ project: "acme" });
  await expect.poll(() => mocks.persistCompaction).toHaveBeenCalled();
  await handle.cancel();
  await expect(handle.result()).rejects.toMatchObject({ cause: { name: "CancelledFailure" } });
  expect(auditedEarly).toBe(false);
  expect(mocks.auditLog).toHaveBeenCalledExactlyOnceWith({ ...run, status: "canceled" });
});
