import { randomUUID } from "node:crypto";
import { cancelRun, reconcile } from "@compactor/runs";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { dumpEdges, insertEdges, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService({ delivers: true });
const { sql, claude } = service;
afterAll(() => service.stop());

const copiesOf = (name) => [
  { id: name, fact: name },
  { id: `${name}+`, fact: name },
];

test("an apply and an undo return to their caller what their audits count, without what they skipped", async () => {
  const project = newProject();
  const stale = ["stale", "rewritten", "reused"].map((id) => ({ id, fact: id, t_invalid: -40 }));
  await insertEdges(sql, project, [...["plain", "reworded", "orphaned"].flatMap(copiesOf), ...stale]);
  const plan = await service.compact({ project, dry_run: true });
  await sql`update compactor.edges set fact = 'other' where project = ${project} and id in ('reworded', 'rewritten')`;
  const applied = await service.apply(plan);
  const counts = { exact_deduped: 2, stale_gc: 2, semantic_merged: 0 };
  expect(applied).toMatchObject({ counts, returned: counts, details: { skipped: 2 } });

  await sql`delete from compactor.edges where project = ${project} and id = 'orphaned+'`;
  await insertEdges(sql, project, [{ id: "reused", fact: "Something new." }]);
  const restored = { exact_deduped: 1, stale_gc: 1, semantic_merged: 0 };
  expect(await service.undo(applied)).toMatchObject({ counts: restored, returned: restored, details: { skipped: 2 } });
});

test("a run shows through its heartbeat that it waits for Claude, and is cancelled through Temporal", async () => {
  claude.otherwise = "overloaded";
  const project = newProject();
  const facts = ["Ada works at Acme.", "Acme employs Ada."];
  await insertEdges(
    sql,
    project,
    facts.map((fact, id) => ({ id, fact, embedding: [1, 0] })),
  );
  const run = { ...(await service.start({ project, tier: 2 })), status: "running" };
  await expect
    .poll(() => reconcile(service.context, run))
    .toMatchObject({ stage: "semanticDedup", waiting: { reason: "overloaded" } });
  await cancelRun(service.context, run);
  expect(await service.ended(run)).toMatchObject({ status: "canceled", counts: { semantic_merged: 0 } });
});

test("the audit of forgetting a project is delivered, though it has no workflow of its own", async () => {
  const { client, stop } = await startTestApi(service.env);
  onTestFinished(stop);
  const project = newProject();
  await insertEdges(sql, project, copiesOf("a"));
  const { audit_id } = await client.forgetProject(project, { confirm: project });
  await expect.poll(() => client.audit(audit_id)).toMatchObject({ kind: "forget", delivery: "delivered" });
});

describe.concurrent("a bare Temporal client", () => {
  const execute = (input, workflowId = randomUUID()) =>
    service.context.temporal.workflow.execute("compactionWorkflow", {
      taskQueue: "compaction",
      workflowId,
      args: [input],
    });

  test("starts the workflow and reads its result, also under an id that it used before", async ({ expect }) => {
    const project = newProject();
    await insertEdges(sql, project, copiesOf("a"));
    const result = await execute({ project }, "nightly");
    expect(result).toEqual({
      exact_deduped: 1,
      stale_gc: 0,
      semantic_merged: 0,
      audit_id: expect.any(String),
      duration: expect.any(Number),
    });
    expect(await execute({ project }, "nightly")).toMatchObject({ exact_deduped: 0 });
    expect(await sql`select from compactor.runs where project = ${project} and status = 'succeeded'`).toHaveLength(2);
    const posted = () => service.memoryService.audits.map(({ body }) => body);
    await expect.poll(posted).toContainEqual(expect.objectContaining({ ...result, project, dry_run: false }));
  });

  test.for([{ dryRun: true }, { dry_run: "true" }, { dry_run: null }, { stale_after_days: 0 }, { tier: 0 }])(
    "is refused %j",
    async (fields) => {
      const project = newProject();
      await insertEdges(sql, project, copiesOf("a"));
      const cause = { type: "invalid_input", message: expect.stringContaining(Object.keys(fields)[0]) };
      await expect(execute({ project, ...fields })).rejects.toMatchObject({ cause });
      expect(mergesIn(await dumpEdges(sql, project))).toEqual({});
    },
  );
});
