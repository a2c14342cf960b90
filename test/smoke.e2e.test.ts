import { afterAll, expect, test } from "vitest";
import { callerOf } from "./support/api.ts";
import { ndjson } from "./support/command.ts";
import { dumpEdges, liveIds, withDefaults } from "./support/edges.ts";
import { startApiProcess, startWorkerProcess } from "./support/processes.ts";
import { createSurroundings } from "./support/service.ts";

const { env, sql, claude, memoryService, close } = await createSurroundings();
const [api, worker] = await Promise.all([startApiProcess(env), startWorkerProcess(env)]);
const { client } = callerOf(api.url);
afterAll(() => Promise.all([api.kill(), worker.kill(), close()]));

test("the built service imports a project, plans, applies, delivers the audit, and undoes", async () => {
  const project = "acme";
  const edges = withDefaults([
    { id: "copy", embedding: [1, 0] },
    { id: "reworded", embedding: [1, 0] },
    { id: "survivor", fact: "Acme employs Ada.", embedding: [1, 0] },
    { id: "ended", fact: "Ada lived in Oslo.", t_invalid: -90 },
  ]);
  const counts = { exact_deduped: 1, stale_gc: 1, semantic_merged: 1 };
  claude.judge = () => "duplicate";
  await client.importEdges(project, ndjson(...edges));
  const before = await dumpEdges(sql, project);

  const plan = await client.compact({ project, tier: 2, dry_run: true });
  expect(plan).toMatchObject({ status: "succeeded", result: counts });
  expect(await dumpEdges(sql, project)).toEqual(before);

  const applied = await client.wait(await client.startApply(plan.id));
  expect(applied).toMatchObject({ status: "succeeded", result: counts });
  expect(liveIds(await dumpEdges(sql, project))).toEqual(["survivor"]);
  const delivered = () => memoryService.audits.map(({ body }) => body);
  await expect.poll(delivered).toContainEqual(expect.objectContaining({ ...applied.result, project }));

  expect(await client.wait(await client.startUndo(applied.id))).toMatchObject({ status: "succeeded", result: counts });
  expect(await dumpEdges(sql, project)).toEqual(before);
});
