import type { Run } from "@compactor/client";
import { startWorkerProcess } from "../test/support/processes.ts";
import { loadVectors } from "./edges.ts";
import { amount, duration, type Figure, inTurns, shareOf, under } from "./figures.ts";
import { type Bench, peakMegabytes } from "./stack.ts";

const DIMENSIONS = 768;
const megabytes = (bytes: number): string => `${amount(Math.round(bytes / 1e6))} MB`;

/** A first night, and a second that has 1% more edges. */
export async function* changedVectors(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(150_000);
  const added = bench.scaled(1500);
  const { sql, env, worker, compact, stop } = await bench.startService();
  await worker.terminate();
  await loadVectors(sql, "large", count + added, DIMENSIONS);
  const later = Array.from({ length: added }, (_, n) => `edge-${count + n}`);
  const moveLater = (from: string, to: string): Promise<unknown> =>
    sql`update compactor.edges set project = ${to} where project = ${from} and id = any(${later})`;

  const estimate = { project: "large", tier: 2, dry_run: true, max_llm_calls: 0 } as const;

  const runs: Run[] = [];
  let memory = 0;
  async function runToday(): Promise<number> {
    const worker = await startWorkerProcess(env);
    await compact({ project: "warm-up" });
    const [seconds, run] = await compact(estimate);
    runs.push(run);
    memory = Math.max(memory, await peakMegabytes(worker));
    await worker.terminate();
    return seconds;
  }
  const [first, second] = await inTurns([
    () => Promise.all([moveLater("large", "later"), sql`truncate compactor.scan_cache`]).then(runToday),
    () => moveLater("later", "large").then(runToday),
  ]);
  const [{ kept }] = await sql`select sum(pg_column_size(c.*))::float8 as kept from compactor.scan_cache c`;
  await stop();
  const [full, changes] = runs.map(({ details }) => details);

  const work = `A first tier 2 dry run on ${amount(count)} × ${DIMENSIONS}, which fills the cache`;
  yield { work, measured: duration(first) };
  yield shareOf("· the next, after 1% more edges", second, ["the first", first], 15);
  yield shareOf("· its `vectors_compared`", changes.vectors_compared, ["the first", full.vectors_compared], 2, amount);
  yield shareOf("· what is kept", kept, ["the vectors", 4 * DIMENSIONS * (count + added)], 25, megabytes);
  yield under("· worker's memory", memory, "MB", 2000);
}
