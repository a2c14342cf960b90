import { expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";

const { service, client, given } = await serveProjects();

test("a run names its schedule, and is found by it", async () => {
  const { project } = await given([{ id: "a" }]);
  await client.putSchedule("often", { cron: "@every 1s", projects: [project] });
  await expect.poll(async () => (await client.runs({ schedule: "often" }).page()).items.length).toBeGreaterThan(0);
  await client.deleteSchedule("often");
  expect((await client.runs({ project }).all())[0].schedule).toBe("often");
  await expect.poll(() => client.runs({ project, status: "running" }).all()).toEqual([]);

  const { id } = await (await given([{ id: "a" }])).run();
  await service.sql`update compactor.runs set requested_by = 'schedule:a-key' where id = ${id}`;
  expect(await client.runs({ schedule: "a-key" }).all()).toEqual([]);
  expect((await client.runs({ limit: 1 }).page()).items).toMatchObject([{ id, schedule: null }]);
});
