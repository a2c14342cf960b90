import { WorkflowClient } from "@temporalio/client";
import { afterAll, expect, test, vi } from "vitest";
import { startTestApi } from "../../../test/support/api.ts";
import { newProject } from "../../../test/support/service.ts";
import { startApiAlone } from "./alone.ts";

const api = await startApiAlone();
const client = api.client;
afterAll(() => api.stop());

const queued = () => client.start({ project: newProject() });

test("a repeated Idempotency-Key gives the same run, and a busy project names its run", async () => {
  const project = newProject();
  const run = await client.start({ project }, { idempotencyKey: "once" });
  expect(await client.start({ project, tier: 1 }, { idempotencyKey: "once" })).toMatchObject({ id: run.id });
  await expect(client.start({ project, tier: 2 }, { idempotencyKey: "once" })).rejects.toMatchObject({ status: 422 });
  await expect(client.start({ project })).rejects.toMatchObject({
    problem: { status: 409, code: "compaction_in_progress", compaction_id: run.id },
  });
});

test("a poll gets a 304 until the run changes, and Retry-After until it ends", async () => {
  const { id } = await queued();
  const first = await api.call(`GET /compactions/${id}`);
  const headers = { "if-none-match": `W/${first.headers.get("etag")}` };
  const second = await api.call(`GET /compactions/${id}?wait=0.1`, { headers });
  expect([second.status, second.body, second.headers.get("retry-after")]).toEqual([304, "", "1"]);

  expect((await api.call(`POST /compactions/${id}/cancel`)).status).toBe(202);
  const last = await api.call(`GET /compactions/${id}`, { headers });
  expect([last.status, last.body.status, last.headers.get("retry-after")]).toEqual([200, "canceled", null]);
});

test("many callers who wait for one run share their questions to Temporal, and all hear of its end", async () => {
  const { id } = await queued();
  const asked = vi.spyOn(WorkflowClient.prototype, "getHandle");
  const start = Date.now();
  const waits = Array.from({ length: 100 }, () => api.call(`GET /compactions/${id}?wait=60`));
  await Promise.all(waits.map(() => client.run(id)));
  expect(asked.mock.calls.length).toBeLessThanOrEqual(1 + (Date.now() - start) / 333);
  expect(asked).toHaveBeenCalled();
  asked.mockRestore();
  await client.cancel(id);
  for (const { body } of await Promise.all(waits)) expect(body.status).toBe("canceled");
});

test("a list does not show a terminated run as unfinished", async () => {
  const { id, input } = await queued();
  await api.temporal.workflow.getHandle(`compaction-${id}`).terminate();
  expect(await client.runs({ project: input.project, status: "queued" }).all()).toEqual([]);
  expect(await client.runs({ status: "failed" }).all()).toMatchObject([{ id, error: { code: "terminated" } }]);
});

test("stopping answers the polls that are waiting", async () => {
  const { id } = await queued();
  const other = await startTestApi(api.env);
  const asked = vi.spyOn(WorkflowClient.prototype, "getHandle");
  const waiting = other.call(`GET /compactions/${id}?wait=60`);
  await vi.waitUntil(() => asked.mock.calls.length > 0, 30_000);
  asked.mockRestore();
  await other.stop();
  expect(await waiting).toMatchObject({ status: 200, body: { status: "queued" } });
});
