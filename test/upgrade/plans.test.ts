import { expect, onTestFinished, test } from "vitest";
import { callerOf } from "../support/api.ts";
import { createDeployment, messy, succeeded } from "./deployment.ts";
import { lastRelease, today } from "./release.ts";

test("a plan of the last release keeps its exclusions, and a person's merge is known as theirs", async () => {
  const { sql, ...deployment } = await createDeployment(lastRelease);
  onTestFinished(deployment.close);
  await deployment.migrate(lastRelease);
  const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);

  await old.load("trimmed", messy);
  const trimmed = await old.client.compact({ project: "trimmed", dry_run: true });
  await old.client.changeExclusions(trimmed.id, { add: ["stale"] });

  await old.load("decided", [
    { id: "a", fact: "A" },
    { id: "b", fact: "B" },
  ]);
  await old.client.decide("decided", { keep_id: "a", drop_id: "b", verdict: "duplicate" });
  const decided = await old.client.compact({ project: "decided", tier: 2, dry_run: true });
  await Promise.all([old.terminate(), oldWorker.terminate()]);
  // A worker of the first release could go on working beside the last one's, and never filled this column.
  expect(await sql`update compactor.changes set decided_by = null where decided_by = 'person'`).toHaveProperty(
    "count",
    1,
  );

  await deployment.migrate(today);
  const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  const { client } = callerOf(api.url);
  const excludedIn = async ({ id }) =>
    (await client.changes(id, { excluded: true }).all()).map(({ edge_id }) => edge_id);
  expect(await excludedIn(trimmed)).toEqual(["stale"]);
  expect(await excludedIn(await client.compact({ project: "trimmed", dry_run: true }))).toEqual(["stale"]);
  expect(await client.wait(await client.startApply(trimmed.id))).toMatchObject(succeeded(1, 0, 0));
  expect(await api.live("trimmed")).toContain("stale");

  expect(await client.changes(decided.id).all()).toMatchObject([{ edge_id: "b", decided_by: "person" }]);
});
