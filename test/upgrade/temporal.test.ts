import { readSettings } from "@compactor/runtime";
import { expect, onTestFinished, test } from "vitest";
import { installGates } from "../crashes/gates.ts";
import { createPatientTemporal } from "../support/service.ts";
import { createDeployment, interrupted, messy, succeeded } from "./deployment.ts";
import { lastRelease, today } from "./release.ts";

test("what the last release left on its second queue, or in the middle of a firing, is migrated or ended", async () => {
  const { env, sql, claude, ...deployment } = await createDeployment(lastRelease);
  const temporal = createPatientTemporal(readSettings(env));
  onTestFinished(() => Promise.all([temporal.connection.close(), deployment.close()]));
  await deployment.migrate(lastRelease);
  const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);
  const handleOf = (name) => temporal.schedule.getHandle(`compaction-${name}`);
  const queueOf = async (name) => (await handleOf(name).describe()).action.taskQueue;

  const schedules = {
    sparing: { skip_unchanged: true },
    firing: { input: { tier: 2 } },
    erasing: { input: { stale_after_days: 7 } },
    keeping: { input: { keep_history: true } },
  };
  for (const [name, options] of Object.entries(schedules)) {
    await old.load(name, messy);
    await old.client.putSchedule(name, { cron: "0 0 29 2 *", projects: [name], ...options });
  }
  expect([await queueOf("sparing"), await queueOf("firing")]).toEqual(["compaction-v2", "compaction"]);
  await handleOf("erasing").pause();
  await handleOf("sparing").trigger();
  await expect.poll(async () => (await old.client.schedule("sparing")).last_firing).toMatchObject({ succeeded: 1 });
  const stored = await old.client.schedules().all();

  const letClaudeAnswer = claude.hold();
  await handleOf("firing").trigger();
  await expect.poll(() => claude.requests).toHaveLength(1);
  const [ofFiring] = await old.client.runs({ project: "firing" }).all();

  // An option that the first release lacks sent a run to the second queue. This one is cut off between two batches.
  await old.load("halfway", messy);
  const original = await old.edges("halfway");
  const gate = await (await installGates(sql))("halfway", "batch");
  const halfway = await old.client.start({ project: "halfway", fold_text: true });
  await gate.reached();
  await Promise.all([oldWorker.kill(), old.kill()]);
  await gate.rollBack();
  await sql`drop function wait_at_gate cascade`;
  letClaudeAnswer();

  await deployment.migrate(today);
  const [api] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  const { client } = api;
  expect(await client.wait(halfway.id)).toMatchObject({ ...interrupted, result: { exact_deduped: 1, stale_gc: 0 } });
  expect(await client.wait(await client.startUndo(halfway.id))).toMatchObject(succeeded(1, 0, 0));
  expect(await api.edges("halfway")).toMatchObject(original);
  expect(await client.wait(ofFiring.id)).toMatchObject(interrupted);

  await expect.poll(async () => (await client.schedule("firing")).running).toBe(false);
  const steady = ({ revision, last_fired_at, ...schedule }) => schedule;
  expect(await client.schedules().all()).toMatchObject(stored.map(steady));
  const datesOf = async (name) => {
    const { keep_history, stale_after_days } = (await handleOf(name).describe()).action.args[0].input;
    return [keep_history, stale_after_days];
  };
  expect(await Promise.all(["sparing", "erasing", "keeping"].map(datesOf))).toEqual([
    [undefined, undefined],
    [undefined, 7],
    [true, null],
  ]);

  await api.load("sparing", [{ id: "newest copy", fact: messy[2].fact, created_at: 0 }]);
  for (const name of ["sparing", "firing"]) await handleOf(name).trigger();
  await expect.poll(() => api.live("sparing")).toEqual(["newer copy", "newest copy"]);
  await expect.poll(() => api.live("firing")).toEqual(["rewording"]);
});
