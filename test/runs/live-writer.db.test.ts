import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { dumpEdges, insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService({ limits: { batchChanges: 12 } });
const { sql } = service;
afterAll(() => service.stop());

const GROUPS = 250;
const group = (n) => [
  { id: `old${n}`, fact: `fact ${n}`, provenance: [`first ${n}`] },
  { id: `new${n}`, fact: `fact ${n}` },
  { id: `stale${n}`, fact: `past ${n}`, t_invalid: -40 },
];

test("a writer that edits, revives, moves, deletes and locks edges through a run loses nothing", async () => {
  const [project, elsewhere] = [newProject(), newProject()];
  await insertEdges(sql, project, Array.from({ length: GROUPS }, (_, n) => group(n)).flat());
  const live = (tx, id) => tx`project = ${project} and id = ${id} and deleted_at is null`;
  const set = (tx, id, fields) => tx`update compactor.edges set ${tx(fields)} where ${live(tx, id)}`;
  // Each write that finds its row names the change that it must void, and the fields that must then stand.
  const writes = [
    (n) => ({ id: `old${n}`, fields: { fact: `edited ${n}` }, voids: `old${n}`, reason: "edge_changed" }),
    (n) => ({ id: `stale${n}`, fields: { t_invalid: null }, voids: `stale${n}`, reason: "no_longer_stale" }),
    (n) => ({ id: `old${n}`, fields: { project: elsewhere }, voids: `old${n}`, reason: "edge_missing" }),
    (n) => ({ id: `new${n}`, fields: { fact: `edited ${n}` }, voids: `old${n}`, reason: "survivor_changed" }),
    (n) => ({
      id: `new${n}`,
      fields: { deleted_at: "2026-01-01T00:00:00Z" },
      voids: `old${n}`,
      reason: "survivor_deleted",
    }),
  ];
  const [order] = fc.sample(fc.shuffledSubarray([...Array(GROUPS).keys()], { minLength: GROUPS }), {
    seed: 3,
    numRuns: 1,
  });

  // The run waits at its first batch until the writer has begun.
  const gate = await sql.reserve();
  await gate`begin`;
  await gate`lock table compactor.edges in share mode`;
  const started = await service.start({ project });
  await expect.poll(async () => (await service.changes(started)).length).toBe(2 * GROUPS);
  await gate`commit`;
  gate.release();

  const written = [];
  const queue = order.entries();
  const writer = async () => {
    for (const [turn, n] of queue) {
      const write = writes[turn % writes.length](n);
      await sql.begin(async (tx) => {
        // Rows are taken one by one and held, in an order that the run does not use.
        await tx`update compactor.edges set provenance = provenance || '{later}' where ${live(tx, `new${n}`)}`;
        await tx`select pg_sleep(0.01)`;
        const wasPlanned = await tx`select from compactor.edges where ${live(tx, write.voids)} for update`;
        if ((await set(tx, write.id, write.fields)).count > 0)
          written.push({ ...write, inTime: wasPlanned.length > 0 });
      });
    }
  };
  const [run] = await Promise.all([service.ended(started), writer(), writer(), writer()]);

  const after = { ...(await dumpEdges(sql, project)), ...(await dumpEdges(sql, elsewhere)) };
  const changes = Object.fromEntries((await service.changes(run)).map((change) => [change.edge_id, change]));
  for (const {
    id,
    fields: { project: _, ...fields },
    voids,
    reason,
    inTime,
  } of written) {
    expect(after[id]).toMatchObject(fields);
    if (inTime) expect([changes[voids].skip_reason, after[voids].deleted_at]).toEqual([reason, null]);
  }
  for (let n = 0; n < GROUPS; n++) {
    const inherited = changes[`old${n}`].state === "applied" ? [`first ${n}`] : [];
    expect(after[`new${n}`].provenance.sort()).toEqual([...inherited, "later"]);
  }
  const skipped = written.filter(({ inTime }) => inTime).length;
  expect(skipped).toBeGreaterThan(0);
  expect(run).toMatchObject({ status: "succeeded", details: { skipped } });
  expect(run.counts.exact_deduped + run.counts.stale_gc).toBe(2 * GROUPS - skipped);
});

test("never waits for a row that stays locked, and skips it as busy", async () => {
  const project = newProject();
  await insertEdges(sql, project, [...group(1), ...group(2)]);
  await sql.begin(async (tx) => {
    await tx`select from compactor.edges where project = ${project} and id = 'new1' for update`;
    const [{ writer }] = await tx`select pg_backend_pid() as writer`;
    const running = service.compact({ project });
    while (!(await Promise.race([running, sleep(20)]))) {
      expect(await sql`select pid from pg_stat_activity where ${writer} = any(pg_blocking_pids(pid))`).toHaveLength(0);
    }
    const run = await running;
    expect(run.counts).toMatchObject({ exact_deduped: 1, stale_gc: 2 });
    expect(await service.changes(run)).toContainEqual(
      expect.objectContaining({ edge_id: "old1", skip_reason: "busy" }),
    );
  });
});
