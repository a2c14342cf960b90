import { pino } from "pino";
import { afterAll, expect, test } from "vitest";
import { insertEdges } from "../support/edges.ts";
import { startService } from "../support/service.ts";

const log = [];
const logger = pino({ level: "trace" }, { write: (line) => log.push(line) });
const service = await startService({ env: { WORKER_PORT: "0" }, logger, delivers: true });
const { sql, claude, worker } = service;
afterAll(() => service.stop());

claude.judge = () => "duplicate";
claude.next("unauthorized");
await insertEdges(sql, "tenant-7", [
  { id: "a", fact: "Acme employs Ada.", embedding: [1, 0] },
  { id: "b", embedding: [1, 0] },
  { id: "c" },
]);
const runs = [
  await service.compact({ project: "tenant-7", tier: 2 }),
  await service.compact({ project: "tenant-7", tier: 2 }),
];

test("a worker serves its health, and metrics that name no project", async () => {
  for (const path of ["/healthz", "/readyz"]) expect((await fetch(worker.url + path)).status).toBe(200);
  const metrics = await (await fetch(`${worker.url}/metrics`)).text();
  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      'compactor_worker_runs_total{kind="compact",status="failed"} 1',
      'compactor_worker_runs_total{kind="compact",status="succeeded"} 1',
      'compactor_worker_stage_seconds_count{stage="exactDedup"} 2',
      'compactor_worker_edges_removed_total{stage="semantic"} 1',
      "compactor_worker_claude_requests_total 2",
      'compactor_worker_claude_tokens_total{direction="input"} 100',
    ]),
  );
  expect(metrics).not.toContain("tenant-7");
});

test("its log names each run, and neither the log nor Temporal's history holds a key or a fact", async () => {
  const ends = log.map((line) => JSON.parse(line)).filter(({ msg }) => msg === "run ended");
  expect(ends).toMatchObject(runs.map(({ id, status }) => ({ run_id: id, status })));
  const texts = [...log];
  for (const { workflow_id } of runs) {
    const history = await service.context.temporal.workflow.getHandle(workflow_id).fetchHistory();
    texts.push(history.constructor.encode(history).finish().toString());
  }
  expect(texts.at(-1)).toContain("tenant-7");
  for (const secret of ["Acme", claude.apiKey, "memory-token"]) expect(texts.join()).not.toContain(secret);
});
