import { randomUUID } from "node:crypto";
import { parseCompactionInput } from "@compactor/contract";
import { insertRun, requireRun } from "@compactor/runs";
import { createLogger, readSettings, Transient } from "@compactor/runtime";
import { afterAll, expect, test } from "vitest";
import { dumpEdges, insertEdges, liveIds } from "../../../test/support/edges.ts";
import { createSurroundings, newProject } from "../../../test/support/service.ts";
import { storeFor } from "../../cli/src/store.ts";
import { carryOutRun } from "../src/run/in-process.ts";
import { endRun } from "../src/run/lifecycle.ts";
import { createServices } from "../src/services.ts";

const { env, sql, claude, memoryService, close } = await createSurroundings();
const settings = readSettings(env);
const services = createServices(settings, storeFor(settings), createLogger("silent"), { batchChanges: 1 });
const { fingerprint } = await services.store.open(services.database);
afterAll(() => Promise.all([services.database.close(), close()]));

const copies = ["a", "b", "c", "d"].map((id) => ({ id }));
/** Verdicts are cached, so each test asks about a firm of its own. */
const rewordings = (firm) => [
  { id: "a", fact: `Ada works at ${firm}.`, embedding: [1, 0] },
  { id: "b", fact: `${firm} employs Ada.`, embedding: [1, 0] },
];

async function storeRun(edges, options = {}) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  const input = parseCompactionInput({ project, ...options });
  return insertRun(services, {
    id: randomUUID(),
    kind: "compact",
    input,
    edge_table: fingerprint,
    workflow_id: "none",
  });
}

/** Returns the ended run or the error, and the stages that the call began. */
async function carryOut({ id }, { signal = new AbortController().signal, onNews = () => {} } = {}) {
  const stages = new Set();
  const report = (news) => {
    stages.add(news.stage);
    onNews(news);
  };
  const outcome = await carryOutRun(services, id, { signal, report }).catch((error) => error);
  return { outcome, stages: [...stages] };
}

const statusOf = async ({ id }) => (await services.database.transaction((tx) => requireRun(tx, id))).status;

/** Aborts once the first of three merges is applied. */
async function interrupt(run) {
  const stop = new AbortController();
  const onNews = ({ stage, done }) => stage === "persistCompaction" && done === 1 && stop.abort();
  const { outcome } = await carryOut(run, { signal: stop.signal, onNews });
  expect(outcome).toBe(stop.signal.reason);
}

/** Starts a call that waits for Claude until `release`. */
async function waitingForClaude(run) {
  const release = claude.hold();
  const asked = claude.requests.length;
  const call = carryOut(run);
  await expect.poll(() => claude.requests.length).toBe(asked + 1);
  return { call, release, asked };
}

test("goes from a queued run to its audit, and leaves the delivery to its caller", async () => {
  const run = await storeRun(copies);
  const { outcome, stages } = await carryOut(run);
  expect(stages).toEqual(["exactDedup", "staleGC", "persistCompaction"]);
  expect(outcome).toMatchObject({ status: "succeeded", audit: { exact_deduped: 3, delivery: "pending" } });
  expect(memoryService.requests).toEqual([]);
  expect(await carryOut(run)).toEqual({ outcome, stages: [] });
});

test("returns a run that failed, with its cause", async () => {
  const { outcome } = await carryOut(await storeRun(copies, { max_changes: 1 }));
  expect(outcome).toMatchObject({ status: "failed", error: { code: "too_many_changes" }, audit: { exact_deduped: 0 } });
});

test("goes on with a plan that is partly applied, and does not make it anew", async () => {
  const run = await storeRun(copies);
  await interrupt(run);
  expect(await statusOf(run)).toBe("running");
  expect(liveIds(await dumpEdges(sql, run.project))).toEqual(["a", "b", "d"]);
  expect(await carryOut(run)).toMatchObject({
    stages: ["persistCompaction"],
    outcome: { status: "succeeded", audit: { exact_deduped: 3 } },
  });
});

test("counts what was applied when its caller cancels it", async () => {
  const run = await storeRun(copies);
  await interrupt(run);
  const canceled = await endRun(services, run.id, { status: "canceled" });
  expect(canceled).toMatchObject({ status: "canceled", audit: { exact_deduped: 1 } });
});

test("leaves the run for another call in an outage", async () => {
  const run = await storeRun(copies);
  const outage = new Transient("is down");
  const onNews = ({ done }) => {
    if (done === 1) throw outage;
  };
  expect((await carryOut(run, { onNews })).outcome).toBe(outage);
  expect((await carryOut(run)).outcome).toMatchObject({ status: "succeeded", audit: { exact_deduped: 3 } });
});

test("neither writes nor ends the run once a later call has taken it over", async () => {
  claude.judge = () => "duplicate";
  const run = await storeRun(rewordings("Acme"), { tier: 2 });
  const { call: first, release, asked } = await waitingForClaude(run);
  const releaseSecond = claude.hold();
  const second = carryOut(run);
  await expect.poll(() => claude.requests.length).toBe(asked + 2);
  release();
  expect((await first).outcome).toMatchObject({ code: "run_ended" });
  expect(await statusOf(run)).toBe("running");
  releaseSecond();
  expect((await second).outcome).toMatchObject({ status: "succeeded", audit: { semantic_merged: 1 } });
});

test("changes nothing more once someone else has ended the run", async () => {
  claude.judge = () => "duplicate";
  const run = await storeRun(rewordings("Globex"), { tier: 2 });
  const { call, release } = await waitingForClaude(run);
  await endRun(services, run.id, { status: "canceled" });
  release();
  expect((await call).outcome).toMatchObject({ status: "canceled", audit: { semantic_merged: 0 } });
  expect(liveIds(await dumpEdges(sql, run.project))).toEqual(["a", "b"]);
});
