import { expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";
import { firm, firmNames, knowing } from "./memory.ts";

const { service, client, given } = await serveProjects();
service.claude.judgeNodes = knowing(firmNames);

test("a schedule merges nodes first, so that its compaction finds the copies", async () => {
  const { project } = await given(firm);
  const schedule = await client.putSchedule("nodes", { cron: "0 0 29 2 *", projects: [project], merge_nodes: true });
  expect(schedule.merge_nodes).toBe(true);
  await service.context.temporal.schedule.getHandle("compaction-nodes").trigger();
  await expect
    .poll(() => client.runs({ project }).all())
    .toMatchObject([
      { kind: "compact", status: "succeeded", result: { exact_deduped: 1 } },
      { kind: "nodes", status: "succeeded", details: { nodes_merged: 2 } },
    ]);
});
