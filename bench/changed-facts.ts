import { startClaudeStandIn } from "../test/support/claude-stand-in.ts";
import { loadVectors } from "./edges.ts";
import { amount, type Figure, inTurns, shareOf, timesAsLong, under } from "./figures.ts";
import { startInProcess } from "./in-process.ts";
import { type Bench, settle } from "./stack.ts";

const DIMENSIONS = 384;

/** What `end_replaced` costs in one project of sentences, in which every edge may have replaced any older one. */
export async function* changedFacts(bench: Bench): AsyncGenerator<Figure> {
  const { url, sql } = await bench.createDatabase();
  // One pair in 20 is a change, and needs a second opinion.
  const isChange = (keep: string, drop: string): boolean =>
    Buffer.from(keep + drop).reduce((sum, byte) => sum + byte, 0) % 20 === 0;
  const claude = await startClaudeStandIn({
    judge: (keep, drop) => (isChange(keep.fact, drop.fact) ? "replaces" : "distinct"),
  });
  const env = { DATABASE_URL: url, ANTHROPIC_API_KEY: claude.apiKey, ANTHROPIC_BASE_URL: claude.url };
  const { compact, stop } = await startInProcess(env);
  async function loadSentences(project: string, count: number): Promise<void> {
    await loadVectors(sql, project, count, DIMENSIONS);
    await sql`update compactor.edges set source = '', target = '',
      created_at = '2025-01-01'::timestamptz + substr(id, 6)::integer * interval '1 minute' where project = ${project}`;
    await settle(sql);
  }

  const small = bench.scaled(4000);
  const added = Math.ceil(small / 100);
  await loadSentences("nightly", small + added);
  await sql`update compactor.edges set project = 'later' where project = 'nightly' and substr(id, 6)::integer >= ${small}`;
  const night = { project: "nightly", tier: 2, end_replaced: true, max_llm_calls: 100_000 } as const;
  const first = Number((await compact(night)).details.llm_calls);
  await sql`update compactor.edges set project = 'nightly' where project = 'later'`;
  const next = Number((await compact(night)).details.llm_calls);
  yield {
    work: `Requests of a first run with \`end_replaced\` on ${amount(small)} sentences`,
    measured: `${(first / small).toFixed(2)} an edge`,
    target: "at most 0.35",
    met: first <= 0.35 * small,
  };
  yield shareOf("· the next night, with 1% new edges", next, ["the first", first], 3, amount);

  const count = bench.scaled(50_000);
  await loadSentences("large", count);
  /** From the start of a stage until it turns to Claude. */
  const searchIn = (searching: string) => async (): Promise<number> => {
    const times = new Map<string | undefined, number>();
    const input = { project: "large", tier: 2, dry_run: true, max_llm_calls: 0, rescan: true } as const;
    await compact({ ...input, end_replaced: searching === "endReplaced" }, ({ stage, phase }) => {
      if (stage === searching && !times.has(phase)) times.set(phase, performance.now());
    });
    return (Number(times.get("verify")) - Number(times.get(undefined))) / 1000;
  };
  const [usual, seconds] = await inTurns([searchIn("semanticDedup"), searchIn("endReplaced")], 1);
  yield timesAsLong(
    `Finding its candidates among ${amount(count)} sentences × ${DIMENSIONS}`,
    seconds,
    ["the usual scan", usual],
    5,
  );
  yield under("· memory, with the benchmark's own", process.resourceUsage().maxRSS / 1000, "MB", 1000);
  await Promise.all([stop(), claude.close(), sql.end()]);
}
