// Time and memory at a usual size and at ten times it. The parts `sweeps` and `sweeps-falkordb` do the same for a sweep.
import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Process, startWorkerProcess } from "../test/support/processes.ts";
import { loadEdges, loadVectors } from "./edges.ts";
import { amount, duration, type Figure, timed } from "./figures.ts";
import { type Bench, peakMegabytes, type Service, settle, succeeded } from "./stack.ts";

const project = "large";
const DIMENSIONS = 384;

interface Cost {
  work: string;
  seconds: number;
  megabytes: number;
  /** The most that ten times the size may multiply the time by. */
  mostGrowth: number;
}

async function costOf(work: string, worker: Process, job: () => PromiseLike<unknown>, mostGrowth = 15): Promise<Cost> {
  const [seconds] = await timed(job);
  return { work, seconds, megabytes: await peakMegabytes(worker), mostGrowth };
}

/** Each job gets a new worker, so that the peak of its memory is its own. */
async function onNewWorker(service: Service, measure: (worker: Process) => Promise<Cost>): Promise<Cost> {
  const worker = await startWorkerProcess(service.env);
  await service.compact({ project: "warm-up" });
  await settle(service.sql);
  return measure(worker).finally(() => worker.terminate());
}

async function writeEdgesFile({ sql }: Service, file: string, count: number): Promise<void> {
  await loadEdges(sql, project, { count, facts: Math.ceil(0.8 * count) });
  const lines = sql`copy (select row_to_json(e) from (
    select id, source, relation, target, fact, created_at from compactor.edges) e) to stdout`;
  await pipeline(await lines.readable(), createWriteStream(file));
  await sql`truncate compactor.edges`;
}

async function measureAll(bench: Bench, edges: number, vectors: number): Promise<Cost[]> {
  const service = await bench.startService();
  const { sql, client, api, compact } = service;
  await service.worker.terminate();
  const file = join(bench.folder, "growth.ndjson");
  await writeEdgesFile(service, file, edges);

  const importing = await costOf(`Importing ${amount(edges)} edges`, api, () =>
    client.importEdges(project, createReadStream(file)),
  );
  await settle(sql);
  const searching = await costOf("Searching them for a word that none holds", api, () =>
    client.edges(project, { q: "zebra" }).page(),
  );
  let runId = "";
  const tier1 = await onNewWorker(service, (worker) =>
    costOf("Tier 1 on them, 20% copies", worker, async () => {
      runId = (await compact({ project }))[1].id;
    }),
  );
  const undoing = await onNewWorker(service, (worker) =>
    costOf("Undoing that", worker, async () => succeeded(await client.wait(await client.startUndo(runId)))),
  );
  await sql`truncate compactor.edges`;
  await loadVectors(sql, "vectors", vectors, DIMENSIONS);
  const estimate = { project: "vectors", tier: 2, dry_run: true, max_llm_calls: 0 } as const;
  // The scan compares every pair, and ten times the vectors are a hundred times the pairs.
  const tier2 = await onNewWorker(service, (worker) =>
    costOf(`A tier 2 dry run on ${amount(vectors)} × ${DIMENSIONS}`, worker, () => compact(estimate), 100),
  );
  await service.stop();
  return [importing, searching, tier1, undoing, tier2];
}

const show = ({ seconds, megabytes }: Cost): string => `${duration(seconds)}, ${Math.round(megabytes)} MB`;

export async function* growth(bench: Bench): AsyncGenerator<Figure> {
  const usual = await measureAll(bench, bench.scaled(100_000), bench.scaled(20_000));
  const large = await measureAll(bench, bench.scaled(1_000_000), bench.scaled(200_000));
  for (const [place, cost] of large.entries()) {
    const ratio = cost.seconds / usual[place].seconds;
    yield {
      work: cost.work,
      measured: show(cost),
      baseline: `a tenth: ${show(usual[place])}`,
      ratio: `${ratio.toFixed(1)}× as long`,
      target: `at most ${cost.mostGrowth}×`,
      met: ratio <= cost.mostGrowth,
    };
  }
}
