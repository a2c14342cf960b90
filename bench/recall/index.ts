// What users come for: whether mem0's own search answers better after a run.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { CompactionInput } from "@compactor/contract";
import pLimit from "p-limit";
import { home, startLibrary } from "../../test/libraries/library.ts";
import { startClaudeStandIn } from "../../test/support/claude-stand-in.ts";
import { amount, type Figure, shareOf } from "../figures.ts";
import { startInProcess } from "../in-process.ts";
import type { Bench } from "../stack.ts";
import { judgeByLabels, type Memory, type User, userOf } from "./users.ts";

const TOP = 5;

const SETTINGS: [string, Omit<CompactionInput, "project">][] = [
  ["The default", {}],
  ["`--deep`", { tier: 2, fold_text: true, keep: "fullest", scope: "both" }],
  ["`--deep --end-replaced`", { tier: 2, fold_text: true, keep: "fullest", scope: "both", end_replaced: true }],
];

type Library = Awaited<ReturnType<typeof startLibrary>>;

async function measure(mem0: Library, users: User[], memoryOf: Map<string, Memory>) {
  const found = async (...call: string[]): Promise<Memory[]> =>
    Object.keys(await mem0.call(...call)).map((id) => memoryOf.get(id) as Memory);
  const factsOf = (memories: Memory[], ...kinds: Memory["kind"][]): number =>
    new Set(memories.filter(({ kind }) => kinds.includes(kind)).map(({ fact }) => fact)).size;
  const total = { searches: 0, distinct: 0, outdated: 0, factsLost: 0, eventsLost: 0 };
  for (const { name, memories, questions } of users) {
    for (const question of questions) {
      const top = (await found("search", name, question)).slice(0, TOP);
      total.searches++;
      total.distinct += factsOf(top, "true", "event");
      total.outdated += top.filter(({ kind }) => kind === "outdated").length;
    }
    const left = await found("list", name);
    total.factsLost += factsOf(memories, "true") - factsOf(left, "true");
    total.eventsLost += factsOf(memories, "event") - factsOf(left, "event");
  }
  return total;
}

function figureOf(work: string, total: Awaited<ReturnType<typeof measure>>): Figure {
  const { searches, distinct, outdated, factsLost, eventsLost } = total;
  const top = `${(distinct / searches).toFixed(2)} distinct true facts and ${(outdated / searches).toFixed(2)} outdated`;
  const measured = `in the top ${TOP}, ${top}; lost: ${factsLost} facts, ${eventsLost} events`;
  return { work, measured, target: "none lost", met: factsLost + eventsLost === 0 };
}

export async function* recall(bench: Bench): AsyncGenerator<Figure> {
  if (!home) throw new Error("Set MEMORY_LIBRARIES to the folder that test/libraries/install.sh prints.");
  const users = Array.from({ length: bench.scaled(200) }, (_, number) => userOf(number));
  const { url, sql } = await bench.createDatabase();
  const mem0 = await startLibrary("mem0", "Python", url);
  const claude = await startClaudeStandIn({ judge: judgeByLabels });
  const memoryOf = new Map<string, Memory>();
  for (const { name, memories } of users) {
    for (const memory of memories) {
      memoryOf.set(await mem0.call("add", name, memory.text, { metadata: { created_at: memory.created_at } }), memory);
    }
  }
  // Without these, each search would read every user's rows.
  for (const table of ["mem0", "mem0_entities"]) {
    await sql`create index on ${sql(table)} ((payload ->> 'user_id'))`;
    await sql`create table ${sql(`${table}_before`)} as table ${sql(table)}`;
  }
  await sql`analyze`;
  const before = await measure(mem0, users, memoryOf);
  yield figureOf(
    `Before: ${amount(users.length)} users, ${amount(memoryOf.size)} memories, ${amount(before.searches)} searches`,
    before,
  );

  const EDGE_TABLE = join(bench.folder, "recall.json");
  await writeFile(EDGE_TABLE, JSON.stringify({ preset: "mem0" }));
  const { compact, stop } = await startInProcess({
    DATABASE_URL: url,
    EDGE_TABLE,
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
  });
  const inTurn = pLimit(4);
  for (const [name, input] of SETTINGS) {
    await sql`truncate compactor.verdicts`;
    for (const table of ["mem0", "mem0_entities"]) {
      await sql`truncate ${sql(table)}`;
      await sql`insert into ${sql(table)} table ${sql(`${table}_before`)}`;
    }
    claude.requests = [];
    await Promise.all(users.map((user) => inTurn(() => compact({ project: user.name, ...input }))));
    const after = await measure(mem0, users, memoryOf);
    yield figureOf(name, after);
    if (input.tier === 2)
      yield { work: "· requests for each memory", measured: (claude.requests.length / memoryOf.size).toFixed(2) };
    if (input.end_replaced)
      yield shareOf("· outdated facts left", after.outdated, ["before", before.outdated], 15, amount);
  }
  await Promise.all([stop(), mem0.stop(), claude.close(), sql.end()]);
}
