import { afterAll, expect, test } from "vitest";
import { insertEdges } from "../support/edges.ts";
import { startService } from "../support/service.ts";

const service = await startService();
const { sql, claude } = service;
afterAll(() => service.stop());

test("runs that wait out Claude's overload hold up no other project's tier 1 run, apply or undo", async () => {
  claude.otherwise = "overloaded";
  const waiting = Array.from({ length: 21 }, (_, n) => `waiting ${n}`);
  for (const project of waiting) {
    await insertEdges(sql, project, [
      { id: "a", fact: "Acme employs Ada.", embedding: [1, 0] },
      { id: "b", embedding: [1, 0] },
    ]);
    await service.start({ project, tier: 2 });
  }
  const asking = () => sql`select from compactor.runs where details ? 'model'`;
  await expect.poll(asking, { timeout: 120_000 }).toHaveLength(20);

  await insertEdges(sql, "other", [{ id: "a" }, { id: "b" }]);
  const applied = await service.apply(await service.compact({ project: "other", dry_run: true }));
  const undone = await service.undo(applied);
  for (const run of [applied, undone]) expect(run).toMatchObject({ status: "succeeded", counts: { exact_deduped: 1 } });
  expect(await sql`select from compactor.runs where finished_at is null`).toHaveLength(waiting.length);
});
