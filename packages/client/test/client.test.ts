import { ApiError, CompactorClient, ConnectionError } from "@compactor/client";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../../test/support/http-stand-in.ts";

const running = { body: { id: "r", status: "running", finished_at: null } };
const ended = { body: { id: "r", status: "succeeded", finished_at: "2025-01-01T00:00:00Z" } };
const problem = (status, code) => ({ status, body: { status, code, title: "", detail: `It is ${code}.` } });

/** A client of a server that gives these replies in turn, and then the last for ever. */
async function scripted(...replies) {
  const requests = [];
  const server = await serve((request) => {
    requests.push(request);
    return replies.length > 1 ? replies.shift() : replies[0];
  });
  onTestFinished(server.close);
  return { requests, client: new CompactorClient({ url: server.url }) };
}

test("compact starts one run and waits for it, through a lost answer and a 503", async () => {
  const { client, requests } = await scripted("hang_up", running, problem(503, "temporal_unavailable"), running, ended);
  const seen = [];
  const run = await client.compact({ project: "p" }, { onProgress: ({ status }) => seen.push(status) });
  expect([run, seen]).toEqual([ended.body, ["running", "running", "succeeded"]]);
  expect(requests[0].headers["idempotency-key"]).toMatch(/.{8}/);
  expect(requests[1].headers["idempotency-key"]).toBe(requests[0].headers["idempotency-key"]);
});

test("waiting ends with a refusal, an outage past its patience, or its signal", async () => {
  const refused = await scripted(problem(404, "not_found"), ended);
  await expect(refused.client.wait("r")).rejects.toMatchObject({ status: 404, message: "It is not_found." });
  const down = await scripted(problem(503, "database_unavailable"));
  await expect(down.client.wait("r", { patienceMs: 300 })).rejects.toBeInstanceOf(ApiError);
  const endless = await scripted(running);
  await expect(endless.client.wait("r", { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("an answer from something else, no answer, and a failing upload each have their own error", async () => {
  const { client } = await scripted({ status: 502, body: "<h1>Bad Gateway</h1>" }, "hang_up");
  await expect(client.run("r")).rejects.toMatchObject({ status: 502, code: "unexpected_response" });
  async function* unreadable() {
    yield "{";
    throw new Error("The disk failed.");
  }
  await expect(client.importEdges("p", unreadable())).rejects.toThrow(/^The disk failed/);
  await expect(client.run("r")).rejects.toBeInstanceOf(ConnectionError);
});
