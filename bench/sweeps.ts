import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createTemporalClient, readSettings } from "@compactor/runtime";
import pLimit from "p-limit";
import { type Owner, openOwner } from "../test/graph/owner.ts";
import { installTools, startGraphServer } from "../test/graph/servers.ts";
import { startMemoryServiceStandIn } from "../test/support/memory-service-stand-in.ts";
import { type Process, startWorkerProcess } from "../test/support/processes.ts";
import { buildRelease, lastRelease } from "../test/upgrade/release.ts";
import { amount, type Figure, timed, timesAsLong, timesFaster } from "./figures.ts";
import { type Bench, peakMegabytes, type Service, settle } from "./stack.ts";

const EDGES = 20;
const COPIES = 4;

interface Measured {
  seconds: number;
  megabytes: number;
  /** The CPU seconds of each worker. */
  work: number[];
}

interface Setting {
  count: number;
  /** Default: today's build. */
  installation?: string;
  workers?: number;
  graph?: Owner;
}

async function fillTable({ sql }: Service, count: number): Promise<void> {
  await sql`insert into compactor.edges (project, id, source, relation, target, fact, created_at, provenance)
    select 'user-' || p, 'e' || n, 'ada', 'KNOWS', 'person ' || fact, 'Ada knows person ' || fact || '.',
      timestamptz '2025-01-01' + n * interval '1 day', array['episode ' || n]
    from generate_series(1, ${count}::integer) p, generate_series(1, ${EDGES}::integer) n,
      mod(n, ${EDGES - COPIES}::integer) as fact`;
  await settle(sql);
}

async function fillGraph(owner: Owner, count: number): Promise<void> {
  const fill = (project: string): Promise<void> =>
    owner.insert(
      project,
      Array.from({ length: EDGES }, (_, n) => {
        const target = `person ${n % (EDGES - COPIES)}`;
        return { id: `${project}/${n}`, relation: "KNOWS", target, fact: `Ada knows ${target}.` };
      }),
    );
  const inTurn = pLimit(4);
  await Promise.all(Array.from({ length: count }, (_, n) => inTurn(fill, `user-${n}`)));
}

async function cpuSeconds({ pid }: Process): Promise<number> {
  const [user, system] = (await readFile(`/proc/${pid}/stat`, "utf8")).split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** Times one firing of a schedule over all projects, until the memory service has the audit of every run. */
async function measure(bench: Bench, { count, installation, workers = 1, graph }: Setting): Promise<Measured> {
  const memoryService = await startMemoryServiceStandIn();
  const variables = { MEMORY_SERVICE_URL: memoryService.url, ...(graph && { GRAPH_URL: graph.url }) };
  const service = await bench.startService(variables, undefined, installation);
  const temporal = createTemporalClient(readSettings(service.env).temporal);
  const more = await Promise.all(Array.from({ length: workers - 1 }, () => startWorkerProcess(service.env)));
  try {
    await (graph ? fillGraph(graph, count) : fillTable(service, count));
    await service.client.putSchedule("nightly", { cron: "0 0 30 2 *", projects: "all" });
    const readWork = (): Promise<number[]> => Promise.all([service.worker, ...more].map(cpuSeconds));
    const idle = await readWork();
    const [seconds] = await timed(async () => {
      await temporal.schedule.getHandle("compaction-nightly").trigger();
      while (memoryService.audits.length < count) await sleep(50);
    });
    const whole = memoryService.audits.filter(({ body }) => body.exact_deduped === COPIES);
    const swept = new Set(whole.map(({ body }) => body.project)).size;
    if (swept !== count) throw new Error(`${swept} of ${count} projects lost their copies.`);
    const work = (await readWork()).map((total, place) => total - idle[place]);
    return { seconds, megabytes: await peakMegabytes(service.worker), work };
  } finally {
    await Promise.all([...more.map((worker) => worker.kill()), temporal.connection.close()]);
    await Promise.all([service.stop(), memoryService.close()]);
  }
}

const sweepOf = (count: number): string => `A sweep of ${amount(count)} projects of ${EDGES} edges`;

export async function* sweepsBesideRelease(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(1000);
  await buildRelease(lastRelease);
  const now = await measure(bench, { count });
  const then = await measure(bench, { count, installation: lastRelease });
  yield timesFaster(`${sweepOf(count)}, audits included`, now.seconds, ["the last release", then.seconds], 8);
  yield timesFaster("· worker's CPU time", now.work[0], ["the last release", then.work[0]], 1);
}

function* growth(where: string, count: number, few: Measured, many: Measured): Generator<Figure> {
  yield timesAsLong(`${sweepOf(10 * count)}${where}`, many.seconds, [amount(count), few.seconds], 12);
  const ratio = many.megabytes / few.megabytes;
  yield {
    work: "· worker's memory",
    measured: `${Math.round(many.megabytes)} MB`,
    baseline: `${amount(count)}: ${Math.round(few.megabytes)} MB`,
    ratio: `${ratio.toFixed(2)}×`,
    target: "at most 1.25×",
    met: ratio <= 1.25,
  };
}

export async function* sweeps(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(1000);
  const few = await measure(bench, { count });
  const shared = await measure(bench, { count, workers: 2 });
  const share = Math.min(...shared.work) / (shared.work[0] + shared.work[1]);
  yield timesAsLong(`${sweepOf(count)}, by two workers`, shared.seconds, ["one", few.seconds]);
  yield {
    work: "· the smaller share of their CPU time",
    measured: `${Math.round(100 * share)}%`,
    target: "at least 33%",
    met: share >= 0.33,
  };
  yield* growth("", count, few, await measure(bench, { count: 10 * count }));
}

export async function* sweepsOnFalkorDB(bench: Bench): AsyncGenerator<Figure> {
  installTools();
  async function measureOnNewServer(count: number): Promise<Measured> {
    const server = await startGraphServer("FalkorDB");
    const graph = await openOwner("FalkorDB", server.url);
    return measure(bench, { count, graph }).finally(() => graph.stop().then(server.stop));
  }
  const count = bench.scaled(1000);
  yield* growth(" in FalkorDB", count, await measureOnNewServer(count), await measureOnNewServer(10 * count));
}
