import type { Run } from "@compactor/client";
import { startWorkerProcess } from "../test/support/processes.ts";
import { buildRelease, firstRelease } from "../test/upgrade/release.ts";
import { loadVectors } from "./edges.ts";
import { amount, type Figure, inTurns, shareOf, timesAsLong, under } from "./figures.ts";
import { type Bench, peakMegabytes } from "./stack.ts";

const DIMENSIONS = 768;
const megabytes = (bytes: number): string => `${amount(Math.round(bytes / 1e6))} MB`;

/** A first night and a second, beside the first release, which keeps nothing between runs. */
export async function* changedVectors(bench: Bench): AsyncGenerator<Figure> {
  const [count, added] = [bench.scaled(300_000), bench.scaled(3000)];
  await buildRelease(firstRelease);
  const old = await bench.startService({}, undefined, firstRelease);
  const { sql, env, worker, compact, stop } = await bench.startService();
  await worker.terminate();
  await loadVectors(sql, "large", count + added, DIMENSIONS);
  await loadVectors(old.sql, "large", count + added, DIMENSIONS);
  const later = Array.from({ length: added }, (_, n) => `edge-${count + n}`);
  const moveLater = (from: string, to: string): Promise<unknown> =>
    sql`update compactor.edges set project = ${to} where project = ${from} and id = any(${later})`;

  await old.sql`delete from compactor.edges where id = any(${later})`;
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
  const [released, first, second] = await inTurns([
    async () => {
      const [seconds, run] = await old.compact(estimate);
      runs.push(run);
      return seconds;
    },
    () => Promise.all([moveLater("large", "later"), sql`truncate compactor.scan_cache`]).then(runToday),
    () => moveLater("later", "large").then(runToday),
  ]);
  const [{ kept }] = await sql`select sum(pg_column_size(c.*))::float8 as kept from compactor.scan_cache c`;
  await Promise.all([stop(), old.stop()]);
  const [before, full, changes] = runs.map(({ details }) => details);
  if (before.candidate_pairs !== full.candidate_pairs) throw new Error("The release found other pairs.");

  const work = `A first tier 2 dry run on ${amount(count)} × ${DIMENSIONS}, which fills the cache`;
  yield timesAsLong(work, first, ["0.1.0", released], 1.25);
  yield shareOf("· the next, after 1% more edges", second, ["the first", first], 15);
  yield shareOf("· its `vectors_compared`", changes.vectors_compared, ["the first", full.vectors_compared], 2, amount);
  yield shareOf("· what is kept", kept, ["the vectors", 4 * DIMENSIONS * (count + added)], 25, megabytes);
  yield under("· worker's memory", memory, "MB", 2000);
}
