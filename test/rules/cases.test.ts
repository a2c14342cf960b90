import { afterAll, beforeEach, expect, test } from "vitest";
import { dumpEdges, insertEdges, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { judgeOf, ruleCases } from "./cases.ts";

const service = await startService();
afterAll(() => service.stop());
beforeEach(async () => {
  await service.sql`truncate compactor.verdicts`;
  service.claude.requests.length = 0;
});

test.for(ruleCases)("$name", async (example) => {
  const { sql, claude } = service;
  const { merged, gone, fields = {}, pairs_asked, ...counts } = example.expect;
  const [project, neighbour] = [newProject(), newProject()];
  claude.judge = judgeOf(example);
  await insertEdges(sql, project, example.edges);
  await insertEdges(sql, neighbour, example.edges);
  const [before, neighbourBefore] = [await dumpEdges(sql, project), await dumpEdges(sql, neighbour)];

  const dryRun = await service.compact({ project, ...example.input, dry_run: true });
  expect(dryRun).toMatchObject({ status: "succeeded", error: null, counts, returned: counts });
  expect(await dumpEdges(sql, project)).toEqual(before);

  const run = await service.compact({ project, ...example.input });
  expect(run).toMatchObject({ status: "succeeded", error: null, counts, returned: counts });
  const after = await dumpEdges(sql, project);
  expect(mergesIn(after)).toEqual(merged);
  expect(Object.keys(before).filter((id) => !after[id])).toEqual(gone);
  for (const edge of Object.values(after)) edge.provenance.sort();
  expect(after).toMatchObject(fields);
  if (pairs_asked !== undefined) expect(claude.pairsAsked()).toHaveLength(pairs_asked);
  expect(await dumpEdges(sql, neighbour)).toEqual(neighbourBefore);

  expect(await service.undo(run)).toMatchObject({ status: "succeeded", error: null, counts, returned: counts });
  expect(await dumpEdges(sql, project)).toEqual(before);
});
