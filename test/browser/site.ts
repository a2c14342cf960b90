import { generateKey } from "@compactor/api";
import type { Browser } from "playwright-core";
import { test as always, onTestFinished } from "vitest";
import { startTestApi, type TestApi } from "../support/api.ts";
import { insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { launchChromium, openTab, skipsBrowser } from "./chromium.ts";

export const test = always.skipIf(skipsBrowser);

export let browser: Browser;
export let service: Awaited<ReturnType<typeof startService>>;
export let api: TestApi;

export async function startSite() {
  [browser, service] = await Promise.all([launchChromium(), startService()]);
  api = await startTestApi(service.env);
  service.claude.judge = (keep) => (keep.fact.includes(" not ") ? "conflict" : "duplicate");
}

export async function stopSite() {
  await browser?.close();
  await Promise.all([api?.stop(), service?.stop()]);
}

export const open = (hash, { url = api.url, ...options } = {}) => openTab(browser, `${url}/#${hash}`, options);

/** A second API on the same data, with one key for each named grant. */
export async function guardedBy(grants) {
  const made = Object.entries<object>(grants).map(([name, grant]) => ({ name, ...grant, ...generateKey() }));
  const { url, stop } = await startTestApi(service.env, { apiKeys: made.map(({ key, ...entry }) => entry) });
  onTestFinished(stop);
  return { url, keys: Object.fromEntries(made.map(({ name, key }) => [name, key])) };
}

export async function projectOf(edges, project = newProject()) {
  await insertEdges(service.sql, project, edges);
  return project;
}

export const fileOf = (rows) => ({
  name: "memory.ndjson",
  mimeType: "application/octet-stream",
  buffer: Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")),
});

/** Two edges that are similar to each other, and to no other pair. */
export const alike = (axis, older, newer) => {
  const embedding = [0, 0, 0, 0].with(axis, 1);
  return Object.entries({ ...older, ...newer }).map(([id, fact]) => ({ id, fact, embedding }));
};

/** A project whose review queue holds so many contradictions, up to four. */
export async function projectInConflict(pairs) {
  const verbs = ["swim", "sing", "ski", "sew"].slice(0, pairs);
  const edges = verbs.flatMap((verb, axis) =>
    alike(axis, { [verb]: `Ada does ${verb}.` }, { [`no-${verb}`]: `Ada does not ${verb}.` }),
  );
  const project = await projectOf(
    edges.map((edge, place) => ({ ...edge, t_valid: `${place % 2 ? 2023 : 2019}-05-01T00:00:00Z` })),
  );
  await api.client.compact({ project, tier: 2, dry_run: true });
  return project;
}

/** A schedule that lasts for one test, and hardly ever fires. */
export async function scheduleOf(name, definition = {}) {
  const stored = await api.client.putSchedule(name, {
    cron: "0 4 29 2 *",
    projects: "all",
    ...definition,
    input: { dry_run: true, ...definition.input },
  });
  onTestFinished(() => api.client.deleteSchedule(name).catch(() => {}));
  return stored;
}
