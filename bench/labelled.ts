import { createReadStream } from "node:fs";
import type { CompactionInput } from "@compactor/client";
import type { Statement } from "@compactor/contract";
import { startClaudeStandIn } from "../test/support/claude-stand-in.ts";
import { amount, type Figure } from "./figures.ts";
import type { Bench } from "./stack.ts";

type Measured = Figure & { id: string; removed: number };

const contentOf = ({ source, relation, target, fact }: Statement): string =>
  JSON.stringify([source, relation, target, fact]);

/**
 * What tier 2 costs on a file whose edges name their fact in `attributes.gold`. A stand-in answers from those
 * labels, so this measures the pipeline and says nothing of Claude's accuracy.
 */
export async function* labelled(bench: Bench, file: string): AsyncGenerator<Figure> {
  const claude = await startClaudeStandIn();
  const service = await bench.startService({ ANTHROPIC_BASE_URL: claude.url, ANTHROPIC_API_KEY: claude.apiKey });
  const { sql, client } = service;
  const { inserted } = await client.importEdges("labelled", createReadStream(file));
  const edges = await sql<(Statement & { gold: string })[]>`
    select source, relation, target, fact, attributes -> 'gold' #>> '{}' as gold from compactor.edges`;
  const gold = new Map(edges.map((edge) => [contentOf(edge), edge.gold]));
  claude.judge = (keep, drop) => (gold.get(contentOf(keep)) === gold.get(contentOf(drop)) ? "duplicate" : "distinct");

  async function measure(work: string, input: Partial<CompactionInput>): Promise<Measured> {
    claude.requests.length = 0;
    const [, { id, result, details }] = await service.compact({
      project: "labelled",
      tier: 2,
      ignore_fields: ["gold"],
      ...input,
    });
    const [{ wrong }] = await sql`select count(*)::integer as wrong from compactor.edges e
      join compactor.edges s on s.id = e.merged_into where e.attributes -> 'gold' <> s.attributes -> 'gold'`;
    const { length: requests } = claude.requests;
    const merges = `${result?.exact_deduped} exact and ${amount(Number(result?.semantic_merged))} semantic merges`;
    return {
      id,
      removed: Number(result?.exact_deduped) + Number(result?.semantic_merged),
      work,
      measured: `${merges} among ${amount(details.candidate_pairs)} candidates, ${wrong} across labels; ${requests} requests`,
      ratio: `${(requests / inserted).toFixed(3)} requests an edge`,
      target: "at most 0.05",
      met: wrong === 0 && requests <= 0.05 * inserted,
    };
  }

  async function startAnew({ id }: Measured): Promise<void> {
    await client.wait(await client.startUndo(id));
    await sql`truncate compactor.verdicts`;
  }

  yield await measure(`A tier 2 dry run on ${amount(inserted)} labelled edges`, { dry_run: true });
  const real = await measure("· the real run after it", {});
  yield real;
  yield await measure("· a repeat", {});
  await startAnew(real);
  const sameNodes = await measure("`same_nodes` with no threshold, nothing cached", {
    scope: "same_nodes",
    similarity_threshold: null,
  });
  yield sameNodes;
  await startAnew(sameNodes);
  const deep = await measure("`--deep`, nothing cached", { fold_text: true, keep: "fullest", scope: "both" });
  yield deep;
  const redundant = inserted - new Set(gold.values()).size;
  yield {
    work: "· redundant edges removed",
    measured: `${amount(deep.removed)} of ${amount(redundant)}`,
    ratio: `${((100 * deep.removed) / redundant).toFixed(1)}%`,
    target: "at least 98.5%",
    met: deep.removed >= 0.985 * redundant,
  };
  await startAnew(deep);
  await sql`update compactor.edges set source = '', relation = '', target = '', embedding = null`;
  const sentences = await sql<{ fact: string; gold: string }[]>`
    select fact, attributes -> 'gold' #>> '{}' as gold from compactor.edges`;
  const goldOf = new Map(sentences.map(({ fact, gold }) => [fact, gold]));
  claude.judge = (keep, drop) => (goldOf.get(keep.fact) === goldOf.get(drop.fact) ? "duplicate" : "distinct");
  const bare = await measure("As bare sentences, by spelling", {});
  yield {
    ...bare,
    ratio: `${((100 * bare.removed) / redundant).toFixed(1)}% of the redundant edges`,
    target: "at least 75%",
    met: bare.removed >= 0.75 * redundant,
  };
  await Promise.all([service.stop(), claude.close()]);
}
