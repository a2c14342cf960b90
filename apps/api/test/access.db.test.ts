import { once } from "node:events";
import { get } from "node:http";
import { generateKey } from "@compactor/api";
import { createLogger, readSettings } from "@compactor/runtime";
import { pino } from "pino";
import { afterAll, describe, expect, test } from "vitest";
import { callerOf, operations, spec, startTestApi } from "../../../test/support/api.ts";
import { insertEdges } from "../../../test/support/edges.ts";
import { storeFor } from "../../cli/src/store.ts";
import { buildApp } from "../src/app.ts";
import { Services } from "../src/services.ts";
import { startApiAlone } from "./alone.ts";

const PROJECT = "acme";
const grants = {
  owner: { access: "write", projects: "all" },
  reader: { access: "read", projects: "all" },
  neighbour: { access: "write", projects: ["empty", "other", "yet another"] },
};
const keys = Object.entries(grants).map(([name, grant]) => ({ name, ...grant, ...generateKey() }));
const apiKeys = keys.map(({ key, ...entry }) => entry);
const log = [];

const api = await startApiAlone({ apiKeys }, pino({ level: "trace" }, { write: (line) => log.push(line) }));
const as = Object.fromEntries(keys.map(({ name, key }) => [name, callerOf(api.url, key)]));
for (const project of [PROJECT, "other", "yet another"]) {
  await insertEdges(api.sql, project, [{ id: "edge-17" }, { id: "edge-42" }]);
}
const run = await as.owner.client.cancel((await as.owner.client.start({ project: PROJECT })).id);
afterAll(() => api.stop());

/** A valid request about `PROJECT`, which the examples in the spec name too. */
function requestFor({ method, path, requestBody }) {
  const values = { project: PROJECT, audit_id: run.result.audit_id, id: path.includes("/edges/") ? "edge-17" : run.id };
  const { example, schema } = requestBody?.content["application/json"] ?? {};
  const json = example ?? spec.components.schemas[schema?.$ref?.split("/").at(-1)]?.examples[0];
  const query = `${method} ${path}` === "DELETE /projects/{project}" ? `?confirm=${PROJECT}` : "";
  return [`${method} ${path.replace(/{(\w+)}/g, (_, name) => values[name] ?? "nightly")}${query}`, { json }];
}

describe("with keys", () => {
  const guarded = operations.filter(({ security }) => security.length > 0);

  test("only the health checks are open", async () => {
    const open = operations.filter((operation) => !guarded.includes(operation));
    expect(open.map(({ path }) => path)).toEqual(["/healthz", "/readyz"]);
    for (const { path } of open) expect((await api.call(`GET ${path}`)).status).toBe(200);
  });

  test.for(guarded)("$method $path needs a key with the right access to the project", async (operation) => {
    const request = requestFor(operation);
    const isRead = operation.method === "GET";
    for (const stranger of [api, callerOf(api.url, apiKeys[0].sha256)]) {
      expect((await stranger.call(...request)).status).toBe(401);
    }
    expect(isRead ? [200, 404] : [403]).toContain((await as.reader.call(...request)).status);

    const { status, body } = await as.neighbour.call(...request);
    const isOwnView = isRead && !operation.path.includes("{") && (body.items || body.access);
    expect(isOwnView ? [200] : [403, 404]).toContain(status);
    expect(JSON.stringify(body)).not.toMatch(new RegExp(`${PROJECT}|${run.id}`));
  });

  test("another project's run looks like none at all", async () => {
    const [hidden, absent] = [run.id, run.result.audit_id].map((id) => as.neighbour.call(`GET /compactions/${id}`));
    expect((await hidden).body).toEqual((await absent).body);
    expect((await as.neighbour.call(`GET /compactions?project=${PROJECT}`)).status).toBe(403);
  });

  test("a key works in its own projects, and its name goes into the audit", async () => {
    const { client } = as.neighbour;
    const { id } = await client.start({ project: "other" });
    const { result } = await client.cancel(id);
    expect(await client.audit(result.audit_id)).toMatchObject({ requested_by: "neighbour" });
    expect(await client.runs().all()).toMatchObject([{ id }]);
    expect(await client.projects({ limit: 1 }).all()).toMatchObject([{ project: "other" }, { project: "yet another" }]);
    expect(await client.projects({ q: "E" }).all()).toMatchObject([{ project: "other" }, { project: "yet another" }]);
  });

  test("the log names runs, and holds no key and no fact", async () => {
    const file = '{"source": "a", "target": "b", "t_valid": "A secret"}';
    await expect(as.owner.client.importEdges(PROJECT, file)).rejects.toThrow("A secret");
    expect(log.join()).toContain(`"run_id":"${run.id}"`);
    for (const secret of [...keys.map(({ key }) => key), "A secret", "Ada"]) expect(log.join()).not.toContain(secret);
  });

  test.for([
    [{}],
    [[{ ...apiKeys[0], projects: "acme" }]],
    [[{ ...apiKeys[0], sha256: "key" }]],
    [[apiKeys[0], apiKeys[0]]],
  ])("a wrong key file stops the start", async ([file]) => {
    await expect(startTestApi(api.env, { apiKeys: file })).rejects.toThrow("API_KEYS_FILE");
  });
});

test("a route that states no access stops the start", async () => {
  const settings = readSettings(api.env);
  const app = await buildApp(settings, new Services(settings, storeFor(settings), createLogger("silent")));
  app.get("/forgotten", () => "data");
  await expect(app.ready()).rejects.toThrow("GET /forgotten must state its access");
  await app.close();
});

describe("without keys", async () => {
  const friend = "https://dashboard.example";
  const local = await startTestApi({ ...api.env, CORS_ORIGINS: friend });
  afterAll(() => local.stop());

  test("the API listens on loopback only", async () => {
    await expect(startTestApi({ ...api.env, HOST: "0.0.0.0" })).rejects.toThrow("only with API_KEYS_FILE");
  });

  test.for([
    ["localhost:1", 200],
    ["[::1]", 200],
    ["127.0.0.1.example", 403],
    ["localhost.example:80", 403],
  ])("Host %s gets %i", async ([host, status]) => {
    const [response] = await once(get(`${local.url}/projects`, { headers: { host } }), "response");
    expect(response.resume().statusCode).toBe(status);
  });

  test("pages may call it only from its own origin or a named one", async () => {
    const from = (origin, line = "GET /projects") => local.call(line, { headers: { origin } });
    for (const origin of ["https://elsewhere.example", "null", "http://127.0.0.1:1"]) {
      expect((await from(origin, "POST /projects/p/edges")).body.code).toBe("foreign_origin");
    }
    expect((await from(local.url)).status).toBe(200);
    for (const line of ["OPTIONS /compactions", "GET /projects", "GET /compactions/none"]) {
      expect((await from(friend, line)).headers.get("access-control-allow-origin")).toBe(friend);
    }
    expect((await from(friend, "GET /nowhere")).status).toBe(404);
  });
});
