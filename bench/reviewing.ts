import { createReadStream } from "node:fs";
import type { Change, EdgeSummary, Query } from "@compactor/client";
import { riskOfMerge } from "../apps/worker/src/stages/assess/risk.ts";
import { startClaudeStandIn } from "../test/support/claude-stand-in.ts";
import { loadEdges } from "./edges.ts";
import { amount, duration, type Figure, inTurns, timed, timesAsLong, under } from "./figures.ts";
import { type Bench, type Service, settle } from "./stack.ts";

const FILTERS: Record<string, Query<"listChanges">> = {
  "by risk": { order: "risk" },
  "with a flag, by risk": { order: "risk", flag: "loses_words" },
  "in a chain": { flag: "chain" },
  "below a similarity": { max_similarity: 0.901 },
  "with a rare phrase, by risk": { order: "risk", q: '"thing 777 for"' },
};

const secondsOf = (work: () => PromiseLike<unknown>) => async (): Promise<number> => (await timed(work))[0];

export async function* reviewing(bench: Bench): AsyncGenerator<Figure> {
  const changes = bench.scaled(200_000);
  const service = await bench.startService();
  const { sql, client } = service;
  await loadEdges(sql, "small", { count: changes / 5, facts: changes / 10 });
  await loadEdges(sql, "large", { count: 2 * changes, facts: changes });
  await service.compact({ project: "small", dry_run: true });
  const [planning, { id }] = await service.compact({ project: "large", dry_run: true });
  await passOffAsRewordings(service, id);

  for (const [name, filter] of Object.entries(FILTERS)) {
    const [seconds] = await inTurns([secondsOf(() => client.changes(id, { ...filter, limit: 50 }).page())]);
    yield under(`A page and the total of ${amount(changes)} changes, ${name}`, seconds, "s", 1);
  }

  const historyIn = (project: string) =>
    secondsOf(() => client.projectChanges(project, { edge_id: "edge-000000007" }).page());
  const first = await historyIn("large")();
  const [small, large] = await inTurns([historyIn("small"), historyIn("large")], 9);
  yield timesAsLong(`One edge's history among ${amount(changes)} changes`, large, ["among a tenth", small], 2);
  yield { work: "· the first time after the run", measured: duration(first) };

  await sql`update compactor.edges set attributes = jsonb_build_object('session_id', id) where project = 'large'`;
  await settle(sql);
  const [flagging] = await service.compact({ project: "large", dry_run: true, ignore_fields: ["session_id"] });
  yield timesAsLong("Planning those copies when an ignored field differs in each", flagging, [
    "without fields",
    planning,
  ]);
  await service.stop();
}

/** Asking a stand-in about so many pairs would take long, and a list reads only these columns. */
async function passOffAsRewordings({ sql }: Service, id: string): Promise<void> {
  await sql`update compactor.changes set stage = 'semantic', similarity = 0.9 + random() / 10, risk = 3 * random(),
      flags = case when seq % 5 = 0 then array['loses_words'] else '{}' end,
      survivor_seq = case when seq % 10 = 0 then seq + 1 end, survivor_content = content[1:3] || (content[4] || ' Still.')
    where run = (select number from compactor.runs where id = ${id})`;
  await settle(sql);
}

const READ_BY_A_REVIEWER = 100;

/** Where the labels are the triples, the nodes give them away. Most memories have no nodes. */
function riskOfSentences({ survivor, edge, similarity }: Change): number {
  const sentenceOf = (side: EdgeSummary | null) => ({ source: "", relation: "", target: "", fact: side?.fact ?? "" });
  return riskOfMerge(sentenceOf(survivor), sentenceOf(edge), similarity ?? 1).risk;
}

/**
 * How many wrong merges the order by risk brings to the top, on a file whose edges name their fact in `attributes.gold`.
 * The labels leave the edges before the run. A stand-in confirms every pair, so this says nothing of Claude's accuracy.
 */
export async function* riskOrder(bench: Bench, file: string): AsyncGenerator<Figure> {
  const claude = await startClaudeStandIn({ judge: () => "duplicate" });
  const service = await bench.startService({ ANTHROPIC_BASE_URL: claude.url, ANTHROPIC_API_KEY: claude.apiKey });
  const { sql, client } = service;
  await client.importEdges("labelled", createReadStream(file));
  const labels = await sql`select id, attributes ->> 'gold' as gold from compactor.edges`;
  const gold = new Map(labels.map((edge) => [edge.id, edge.gold]));
  await sql`update compactor.edges set attributes = attributes - 'gold'`;
  const [, { id }] = await service.compact({ project: "labelled", tier: 2, dry_run: true });

  const byRisk = await client.changes(id, { order: "risk", limit: 1000 }).all();
  const lists = {
    "the whole plan": byRisk,
    [`the first ${READ_BY_A_REVIEWER} by risk`]: byRisk.slice(0, READ_BY_A_REVIEWER),
    [`the first ${READ_BY_A_REVIEWER} by the risk of their sentences alone`]: byRisk
      .toSorted((a, b) => riskOfSentences(b) - riskOfSentences(a))
      .slice(0, READ_BY_A_REVIEWER),
    [`the ${READ_BY_A_REVIEWER} least similar`]: byRisk
      .toSorted((a, b) => (a.similarity ?? 1) - (b.similarity ?? 1))
      .slice(0, READ_BY_A_REVIEWER),
    "those with `loses_words`": byRisk.filter(({ flags }) => flags.includes("loses_words")),
    "those with `nodes_differ`": byRisk.filter(({ flags }) => flags.includes("nodes_differ")),
    "those with neither": byRisk.filter(({ flags }) => flags.every((flag) => flag === "chain")),
  };
  for (const [name, changes] of Object.entries(lists)) {
    const wrong = changes.filter(({ edge_id, survivor_id }) => gold.get(edge_id) !== gold.get(survivor_id)).length;
    const ratio = `${((100 * wrong) / changes.length).toFixed(1)}%`;
    yield { work: `Wrong merges among ${name}`, measured: `${amount(wrong)} of ${amount(changes.length)}`, ratio };
  }
  await Promise.all([service.stop(), claude.close()]);
}
