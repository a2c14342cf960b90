import { expect } from "vitest";
import { callerOf } from "../support/api.ts";
import { type createDeployment, messy, succeeded } from "./deployment.ts";
import { lastRelease, today } from "./release.ts";

/** A store as its owner uses it, past the service. */
export interface OwnedStore {
  /** The id under which the store holds an edge of this name. */
  idOf(project: string, name: string): string;
  insert(project: string, edges: object[]): Promise<unknown>;
  dump(project: string): Promise<string[]>;
  liveIds(project: string): Promise<string[]>;
}

// A graph knows no bookkeeping, so an attribute on one copy would keep it apart.
const edges = messy.map(({ attributes, ...edge }) => edge);

const decided = [
  { id: "twin" },
  { id: "other twin" },
  { id: "a", fact: "A", embedding: [0, 1] },
  { id: "b", fact: "B", embedding: [0, -1] },
];

const moved = [
  { id: "berlin", fact: "Ada lives in Berlin.", t_valid: "2020-01-01T00:00:00Z", created_at: "2020-01-01T00:00:00Z" },
  { id: "lisbon", fact: "Ada moved to Lisbon.", t_valid: "2023-01-01T00:00:00Z", created_at: "2023-01-01T00:00:00Z" },
];

/**
 * Lets the last release leave a plan, runs, an undo, decisions and a schedule on a store that the first release did not
 * know. Then it upgrades, and uses each of them. Resolves to the names of the edges that the schedule's firing left.
 */
export async function expectAllToGoOn(deployment: Awaited<ReturnType<typeof createDeployment>>, store: OwnedStore) {
  const given = { planned: edges, applied: edges, halved: edges, scheduled: edges, decided, moved };
  const projects = Object.keys(given);
  const dumpAll = async () =>
    Object.fromEntries(await Promise.all(projects.map(async (p) => [p, await store.dump(p)])));
  const pair = (project, keep, drop) => ({ keep_id: store.idOf(project, keep), drop_id: store.idOf(project, drop) });
  async function live(project) {
    const ids = await store.liveIds(project);
    return given[project].map(({ id }) => id).filter((name) => ids.includes(store.idOf(project, name)));
  }
  for (const project of projects) {
    await store.insert(
      project,
      given[project].map((edge) => ({ ...edge, id: store.idOf(project, edge.id) })),
    );
  }
  const original = await dumpAll();

  await deployment.migrate(lastRelease);
  const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);
  await old.client.decide("decided", { ...pair("decided", "other twin", "twin"), verdict: "distinct" });
  await old.client.decide("decided", { ...pair("decided", "a", "b"), verdict: "duplicate" });
  await old.client.decide("moved", { ...pair("moved", "lisbon", "berlin"), verdict: "supersedes" });
  const [plan, applied, halved, ending] = await Promise.all([
    old.client.compact({ project: "planned", tier: 2, dry_run: true }),
    old.client.compact({ project: "applied", tier: 2 }),
    old.client.compact({ project: "halved", tier: 2 }),
    old.client.compact({ project: "moved", keep_history: true }),
  ]);
  const halfUndone = await old.client.wait(
    await old.client.startUndo(halved.id, { edge_ids: [store.idOf("halved", "stale")] }),
  );
  expect([plan, applied, halved]).toMatchObject(Array(3).fill(succeeded(1, 1, 1)));
  expect([halfUndone, ending]).toMatchObject([succeeded(0, 1, 0), { details: { ended: 1 } }]);
  await old.client.putSchedule("rare", { cron: "0 0 29 2 *", projects: ["scheduled"] });

  const runs = [plan, applied, halved, halfUndone, ending];
  const read = async ({ client }) => ({
    runs: await Promise.all(runs.map(({ id }) => client.run(id))),
    changes: await Promise.all(runs.map(({ id }) => client.changes(id).all())),
    decisions: [await client.decisions("decided").all(), await client.decisions("moved").all()],
    edges: await client.edges("applied").all(),
    store: await dumpAll(),
  });
  const stored = await read(old);
  await Promise.all([old.terminate(), oldWorker.terminate()]);

  await deployment.migrate(today);
  const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  expect(await read(api)).toMatchObject(stored);
  const { client } = callerOf(api.url);
  const undo = async ({ id }) => client.wait(await client.startUndo(id));

  const late = await client.wait(await client.startApply(plan.id));
  expect(late).toMatchObject(succeeded(1, 1, 1));
  expect(await live("planned")).toEqual(["rewording"]);
  expect(await Promise.all([late, applied, halved, ending].map(undo))).toMatchObject([
    succeeded(1, 1, 1),
    succeeded(1, 1, 1),
    succeeded(1, 0, 1),
    { status: "succeeded", details: { ended: 1 } },
  ]);
  expect(await dumpAll()).toEqual(original);

  await client.compact({ project: "decided", tier: 2 });
  expect(await live("decided")).toEqual(["twin", "other twin", "a"]);

  const firing = await client.waitForSweep(await client.fireSchedule("rare"));
  expect(firing).toMatchObject({ status: "succeeded", outcomes: { done: 1 } });
  return { leftByFiring: await live("scheduled") };
}
