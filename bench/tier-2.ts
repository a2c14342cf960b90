import { availableParallelism } from "node:os";
import { startWorkerProcess } from "../test/support/processes.ts";
import { loadVectors } from "./edges.ts";
import { amount, duration, type Figure, timedAround, timesFaster, under } from "./figures.ts";
import { scanWithNumpy } from "./numpy.ts";
import { type Bench, peakMegabytes } from "./stack.ts";
import { syntheticVectors } from "./vectors.ts";

const estimate = { project: "large", tier: 2, dry_run: true, max_llm_calls: 0 } as const;

export async function* tier2(bench: Bench): AsyncGenerator<Figure> {
  const [count, dimensions] = [bench.scaled(60_000), 768];
  const vectors = syntheticVectors({ count, dimensions });
  const baseline = () => scanWithNumpy({ vectors, dimensions, threshold: 0.9, threads: availableParallelism() });
  const service = await bench.startService();
  await loadVectors(service.sql, "large", count, dimensions);
  await service.compact({ ...estimate, project: "warm-up" });
  const [seconds, [, { details }], numpy] = await timedAround(baseline, () => service.compact(estimate));
  await service.stop();
  if (details.candidate_pairs !== numpy.pairs.length / 2) throw new Error(`The pairs differ from ${numpy.library}.`);
  const work = `A whole tier 2 dry run on ${amount(count)} × ${dimensions}`;
  yield timesFaster(work, seconds, ["NumPy's scan alone", numpy.seconds], 2);
}

export async function* tier2Large(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(1_000_000);
  const service = await bench.startService({ SCAN_THREADS: "1" });
  await loadVectors(service.sql, "large", count, 384);
  const [alone, first] = await service.compact(estimate);
  yield { work: `A whole tier 2 dry run on ${amount(count)} × 384, one one-thread worker`, measured: duration(alone) };

  const helper = await startWorkerProcess(service.env);
  const [together, second] = await service.compact(estimate);
  const megabytes = await Promise.all([service.worker, helper].map(peakMegabytes));
  await Promise.all([helper.kill(), service.stop()]);
  if (first.details.candidate_pairs !== second.details.candidate_pairs)
    throw new Error("Two workers found other pairs.");
  yield timesFaster("· two such workers", together, ["one", alone], 1.6);
  yield under("· a worker's memory", Math.max(...megabytes), "MB", 2000);
}
