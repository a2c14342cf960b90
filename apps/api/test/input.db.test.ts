import { randomUUID } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { operations, spec } from "../../../test/support/api.ts";
import { insertEdges } from "../../../test/support/edges.ts";
import { startApiAlone } from "./alone.ts";

const api = await startApiAlone();
await insertEdges(api.sql, "p", [{ id: "a" }, { id: "b" }]);
const run = await api.client.start({ project: "busy" });
afterAll(() => api.stop());

const json = { "content-type": "application/json" };
const cursor = (text) => Buffer.from(text).toString("base64url");

test.for([
  ["POST /compactions", { project: "p", dryRun: true }, "dryRun"],
  ["POST /compactions", { project: "p", dry_run: null }, "dry_run"],
  ["POST /compactions", { project: "p", tier: "2" }, "tier"],
  ["POST /compactions", { project: "p", stale_after_days: 0 }, "stale_after_days"],
  ["POST /compactions", { project: "p", similarity_threshold: null }, "similarity_threshold"],
  ["POST /compactions", { project: "p\0" }, "project"],
  ["POST /compactions", undefined, "project"],
  ["POST /compactions?dry_run=true", { project: "p" }, "dry_run"],
  ["POST /compactions/RUN/undo", null, ""],
  ["POST /compactions/RUN/undo", { edge_ids: [] }, "edge_ids"],
  ["POST /compactions/RUN/apply", { exclude_edge_ids: [7] }, "exclude_edge_ids.0"],
  ["POST /projects/p/reviews", { keep_id: "a", drop_id: "a", verdict: "distinct" }, "drop_id"],
  ["POST /projects/p/edges?columns=colour=x", [], "columns"],
  ["POST /projects/p/edges?encoding=runes", [], "encoding"],
  ["POST /projects/p/edges?on_error=", [], "on_error"],
  ["GET /compactions?limit=abc", undefined, "limit"],
  ["GET /compactions?limit=", undefined, "limit"],
  ["GET /compactions?limit=1.5", undefined, "limit"],
  ["GET /compactions?limit=1001", undefined, "limit"],
  ["GET /compactions?limit=1&limit=2", undefined, "limit"],
  ["GET /compactions?status=done", undefined, "status"],
  ["GET /compactions?__proto__=1", undefined, "__proto__"],
  ["GET /compactions?cursor=", undefined, "cursor"],
  [`GET /compactions?cursor=${cursor("listEdges:a")}`, undefined, "cursor"],
  ["GET /compactions/RUN?wait=61", undefined, "wait"],
  ["GET /projects/p/edges?include_deleted=1", undefined, "include_deleted"],
  [`GET /projects/${"p".repeat(257)}`, undefined, "project"],
])("%s with %j is refused, naming the field", async ([line, body, field]) => {
  const answer = await api.call(line.replace("RUN", run.id), { json: body });
  expect(answer.body).toMatchObject({ status: 400, code: "invalid_input", field });
  expect(await api.client.runs().all()).toHaveLength(1);
});

test.for([
  ["GET /nowhere", {}, 404, "not_found"],
  ["POST /nowhere", { body: "x" }, 404, "not_found"],
  ["GET /compactions/17", {}, 404, "not_found"],
  [`GET /compactions/${randomUUID()}/changes`, {}, 404, "not_found"],
  [`GET /audits/${randomUUID()}`, {}, 404, "not_found"],
  ["GET /projects/unheard-of", {}, 404, "not_found"],
  ["GET /projects/p/edges/c", {}, 404, "not_found"],
  ["POST /projects/p/reviews", { json: { keep_id: "a", drop_id: "c", verdict: "distinct" } }, 404, "not_found"],
  ["DELETE /projects/p/edges?limit=1", {}, 405, "method_not_allowed"],
  ["QUERY /projects", {}, 405, "method_not_allowed"],
  ["POST /nowhere", { headers: { "content-type": "json" }, body: "{}" }, 404, "not_found"],
  ["GET /projects/%ff", {}, 400, "malformed_request"],
  ["GET /projects", { headers: { filler: "x".repeat(20_000) } }, 400, "malformed_request"],
  ["GET /projects/p/edges?limit=5", { headers: { accept: "text/csv" } }, 400, "invalid_input"],
  ["POST /compactions", { headers: json, body: '{"project": ' }, 400, "invalid_input"],
  ["POST /compactions", { headers: json, body: Buffer.from('{"project": "é"}', "latin1") }, 400, "invalid_input"],
  ["POST /compactions", { body: '{"project": "p"}' }, 415, "unsupported_media_type"],
  ["POST /compactions", { headers: { "content-type": "json" }, body: "{}" }, 415, "unsupported_media_type"],
])("%s is answered with a problem", async ([line, init, status, code]) => {
  expect(await api.call(line, init)).toMatchObject({ status, body: { status, code } });
});

test("a fixed path does not offer the methods of a template that also fits it", async () => {
  expect((await api.call("DELETE /compactions/nodes")).body.detail).toBe("This route takes POST, not DELETE.");
});

test("a body past the limit is refused", async () => {
  const answer = await api.call("POST /compactions", { json: { project: "p".repeat(17 * 1024 * 1024) } });
  expect(answer.body).toMatchObject({ status: 413, code: "body_too_large" });
});

test("no value of any parameter of any route gives a 5xx", async () => {
  const values = ["%00", "'%22;--%5C", "9".repeat(30), "%F0%9F%98%80"];
  for (const { method, path, operationId, parameters = [] } of operations) {
    for (const { name, in: place } of parameters.filter((parameter) => parameter.in !== "header")) {
      for (const given of values) {
        const value = name === "cursor" ? cursor(`${operationId}:${decodeURIComponent(given)}`) : given;
        const filled = path.replace(/{(\w+)}/g, (_, key) => (key === name ? value : key === "id" ? run.id : "p"));
        const line = `${method} ${filled}${place === "query" ? `?${name}=${value}` : ""}`;
        expect((await api.call(line)).status, line).toBeLessThan(500);
      }
    }
  }
});

test("the API serves the committed spec, and a page for it that loads nothing from elsewhere", async () => {
  expect((await api.call("GET /openapi.json")).body).toEqual(spec);
  for (const page of ["/docs", "/"]) {
    const { status, headers, body } = await api.call(`GET ${page}`);
    expect([status, headers.get("content-security-policy")]).toEqual([
      200,
      expect.stringMatching(/^default-src 'self'/),
    ]);
    expect(body).not.toMatch(/(src|href)="(https?:)?\/\//);
  }
});
