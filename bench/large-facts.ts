import { startClaudeStandIn } from "../test/support/claude-stand-in.ts";
import { amount, duration, type Figure, timed, under } from "./figures.ts";
import { type Bench, peakMegabytes, settle, succeeded } from "./stack.ts";

const project = "large";
const FILLER = "and the rest of what was said about it then ".repeat(1364);

/** Every fact is a candidate: they come in pairs of rewordings, and each pair has a random vector of its own. */
export async function* largeFacts(bench: Bench): AsyncGenerator<Figure> {
  const pairs = bench.scaled(15_000);
  const claude = await startClaudeStandIn();
  claude.judge = () => {
    // The stand-in would otherwise keep every request.
    claude.requests.length = 0;
    return "duplicate";
  };
  const service = await bench.startService({ ANTHROPIC_API_KEY: claude.apiKey, ANTHROPIC_BASE_URL: claude.url });
  const { sql, client } = service;
  await sql`insert into compactor.edges (project, id, source, target, fact, embedding)
    select ${project}, n || side, 'ada', 'topic', concat_ws(' ', 'Ada', side, translate(n::text, '0123456789', 'abcdefghij'), ${FILLER}::text), vector
    from (select n, array(select random() - 0.5 + 0 * n from generate_series(1, 128)) as vector from generate_series(1, ${pairs}) n offset 0) vectors,
      unnest(array['said', 'stated']) side`;
  await settle(sql);

  const input = { project, tier: 2, dry_run: true } as const;
  const follow = (started: ReturnType<typeof client.start>) =>
    timed(async () => succeeded(await client.wait(await started)));
  const [estimating] = await service.compact({ ...input, max_llm_calls: 0 });
  const [planning, plan] = await service.compact({ ...input, max_llm_calls: 2 * pairs });
  const page = await client.changes(plan.id, { limit: 1000 }).page();
  const [applying, applied] = await follow(client.startApply(plan.id));
  const [undoing, undone] = await follow(client.startUndo(applied.id));
  const [worker, api] = await Promise.all([service.worker, service.api].map(peakMegabytes));
  await Promise.all([service.stop(), claude.close()]);
  if ([applied, undone].some(({ result }) => result?.semantic_merged !== pairs))
    throw new Error("Not every pair merged and came back.");

  const work = `${amount(2 * pairs)} facts of 60 kB: an estimate; tier 2 against a stand-in; apply; undo`;
  yield { work, measured: [estimating, planning, applying, undoing].map(duration).join("; ") };
  yield under("· worker's memory", worker, "MB", 1000);
  yield under("· API's memory", api, "MB", 400);
  yield under("· the longest page of changes", JSON.stringify(page).length / 1e6, "MB", 10);
}
