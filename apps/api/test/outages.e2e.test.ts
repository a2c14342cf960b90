import { afterAll, test } from "vitest";
import { startTestApi } from "../../../test/support/api.ts";
import { startProxy } from "../../../test/support/proxy.ts";
import { createSurroundings, newProject } from "../../../test/support/service.ts";
import { createEmptyDatabase } from "../../../test/support/stack.ts";

const surroundings = await createSurroundings();
afterAll(() => surroundings.close());

async function startBehindProxy(variable, onTestFinished, { env = surroundings.env, down = false } = {}) {
  const proxy = await startProxy(env[variable]);
  if (down) proxy.refuse();
  const api = await startTestApi({ ...env, [variable]: proxy.address });
  onTestFinished(() => api.stop().then(proxy.close));
  return { api, proxy, readiness: async () => (await api.call("GET /readyz")).body.code ?? "ready" };
}

const codes = { DATABASE_URL: "database_unavailable", TEMPORAL_ADDRESS: "temporal_unavailable" };
const outages = Object.keys(codes).flatMap((variable) => ["refuse", "silence"].map((fault) => [variable, fault]));

test.concurrent.for(outages)(
  "requests get a 503 while %s is made to %s, and work again afterwards",
  async ([variable, fault], { expect, onTestFinished }) => {
    const { api, proxy, readiness } = await startBehindProxy(variable, onTestFinished);
    const [run, project] = [await api.client.start({ project: newProject() }), newProject()];
    proxy[fault]();
    const answers = await Promise.all([
      api.call("GET /readyz"),
      api.call(`GET /compactions/${run.id}?wait=60`),
      api.call("POST /compactions", { json: { project } }),
      ...(variable === "DATABASE_URL" ? [api.call("POST /projects/p/edges", { json: [] })] : []),
    ]);
    for (const { body, headers } of answers) {
      expect([body.status, body.code, headers.get("retry-after")]).toEqual([503, codes[variable], "1"]);
    }
    expect((await api.call("GET /healthz")).status).toBe(200);

    // Temporal's client drops a silent connection only after 45 s.
    if (variable === "TEMPORAL_ADDRESS") proxy.refuse();
    proxy.recover();
    await expect.poll(readiness).toBe("ready");
    expect(await api.client.start({ project })).toMatchObject({ status: "queued" });
  },
);

test.concurrent.for(Object.keys(codes))("the API starts while %s is down", async (variable, context) => {
  const { expect, onTestFinished } = context;
  const { api, proxy, readiness } = await startBehindProxy(variable, onTestFinished, { down: true });
  expect(await readiness()).toBe(codes[variable]);
  expect((await api.call("GET /metrics")).body).toContain(
    `compactor_database_up ${variable === "DATABASE_URL" ? 0 : 1}`,
  );
  proxy.recover();
  await expect.poll(readiness).toBe("ready");
});

test.concurrent("an unmigrated database stops the start, or keeps the API unready", async (context) => {
  const env = { ...surroundings.env, DATABASE_URL: await createEmptyDatabase() };
  await context.expect(startTestApi(env)).rejects.toThrow("compactor migrate");
  const { proxy, readiness } = await startBehindProxy("DATABASE_URL", context.onTestFinished, { env, down: true });
  proxy.recover();
  await context.expect.poll(readiness).toBe("not_migrated");
});
