import { availableParallelism } from "node:os";
import { startWorkerProcess } from "../test/support/processes.ts";
import { loadVectors } from "./edges.ts";
import { amount, duration, type Figure, medianOfThree, timesFaster, under } from "./figures.ts";
import { scanWithNumpy } from "./numpy.ts";
import { type Bench, peakMegabytes } from "./stack.ts";
import { syntheticVectors } from "./vectors.ts";

const estimate = { project: "large", tier: 2, dry_run: true, max_llm_calls: 0 } as const;

export async function* tier2(bench: Bench): AsyncGenerator<Figure> {
  const [count, dimensions] = [bench.scaled(60_000), 768];
  const vectors = syntheticVectors({ count, dimensions });
  const numpy = await scanWithNumpy({ vectors, dimensions, threshold: 0.9, threads: availableParallelism() });
  const service = await bench.startService();
  await loadVectors(service.sql, "large", count, dimensions);
  await service.compact({ ...estimate, project: "warm-up" });
  const [seconds, [, { details }]] = await medianOfThree(() => service.compact(estimate));
  await service.stop();
  if (details.candidate_pairs !== numpy.pairs.length / 2) throw new Error(`The pairs differ from ${numpy.library}.`);
  const work = `A whole tier 2 dry run on ${amount(count)} × ${dimensions}`;
  yield timesFaster(work, seconds, ["NumPy's scan alone", numpy.seconds], 2);
}

export async function* tier2Large(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(1_000_000);
  const service = await bench.startService();
  await loadVectors(service.sql, "large", count, 384);
  const [seconds] = await service.compact(estimate);
  yield { work: `A whole tier 2 dry run on ${amount(count)} × 384`, measured: duration(seconds) };
  yield under("· worker's memory", await peakMegabytes(service.worker), "MB", 2000);
  await service.stop();
}

/** Short vectors, since PostgreSQL shares the cores: what it spends on sending them is lost to a second worker. */
export async function* twoWorkers(bench: Bench): AsyncGenerator<Figure> {
  const [count, dimensions] = [bench.scaled(500_000), 128];
  const service = await bench.startService({ SCAN_THREADS: "1" });
  await loadVectors(service.sql, "large", count, dimensions);
  const [alone] = await service.compact(estimate);
  const second = await startWorkerProcess(service.env);
  const [together] = await service.compact(estimate);
  await Promise.all([second.kill(), service.stop()]);
  yield timesFaster(`Two one-thread workers on ${amount(count)} × ${dimensions}`, together, ["one", alone], 1.6);
}
