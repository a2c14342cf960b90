import { expect, onTestFinished, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { startWorkerProcess } from "../support/processes.ts";
import { createSurroundings } from "../support/service.ts";

const HEAP_MB = 320;
/** Of facts of 60 kB each, which makes 360 MB. */
const PAIRS = 3000;

test("a worker estimates tier 2 on more facts than its heap could hold", async () => {
  const { env, sql, close } = await createSurroundings();
  onTestFinished(async () => void (await close()));
  const worker = await startWorkerProcess({ ...env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
  onTestFinished(worker.kill);
  const { client, stop } = await startTestApi(env);
  onTestFinished(stop);
  // The two facts of a pair share a vector, and differ from the other pairs in letters, as numbers would keep them apart.
  await sql`insert into compactor.edges (project, id, source, target, fact, embedding)
    select 'large', n || verb, 'ada', 'topic',
      concat_ws(' ', 'Ada', verb, translate(n::text, '0123456789', 'abcdefghij'), repeat('and so on ', 6000)), vector
    from (
      select n, array(select hashtext(n || ' ' || axis) / 1e9 from generate_series(1, 64) axis) as vector
      from generate_series(1, ${PAIRS}) n
    ) pairs, unnest(array['said', 'stated']) verb`;

  const { id } = await client.start({ project: "large", tier: 2, dry_run: true, max_llm_calls: 0 });
  const isOver = async () => !worker.isRunning() || (await client.run(id)).finished_at !== null;
  await expect.poll(isOver, { interval: 500, timeout: 240_000 }).toBe(true);
  expect(worker.log().join("\n")).not.toContain("out of memory");
  expect(await client.run(id)).toMatchObject({ status: "succeeded", details: { estimate: { pairs: PAIRS } } });
});
