import { eraseProject } from "@compactor/ledger";
import { afterAll, beforeEach, expect, test } from "vitest";
import { forgetExpiredRuns } from "../../apps/worker/src/operations/housekeeping.ts";
import { message } from "../support/claude-stand-in.ts";
import { insertEdges } from "../support/edges.ts";
import { startEmbeddingsStandIn } from "../support/embeddings-stand-in.ts";
import { newProject, startService } from "../support/service.ts";

const embeddings = await startEmbeddingsStandIn({ embed: (text) => (text.includes("Bo") ? [0, 1] : [1, 0]) });
const service = await startService({ env: { EMBEDDINGS_URL: embeddings.url, EMBEDDINGS_MODEL: "small" } });
const { sql, claude, compact, context } = service;
afterAll(() => Promise.all([service.stop(), embeddings.close()]));
beforeEach(() => sql`truncate compactor.verdicts, compactor.embeddings, compactor.scan_cache`.then(() => {}));

const created_at = "2025-01-01T00:00:00Z";
const pair = [
  { id: "a", fact: "Ada works at Acme.", created_at },
  { id: "b", fact: "Ada works for Acme.", created_at },
];

async function projectOf(edges) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  return project;
}

const countOf = async (table) => (await sql`select from compactor.${sql(table)}`).length;

async function closeWindowOf(run) {
  await sql`update compactor.runs set undoable_until = now() where id = ${run.id}`;
  await forgetExpiredRuns(context);
}

test("two projects with the same facts share no verdict and no vector, and forgetting one clears just its own", async () => {
  const first = await projectOf(pair);
  const second = await projectOf(pair);
  claude.next((verdicts) => message({ verdicts: verdicts.map((one) => ({ ...one, reason: "Unlike her SECRET." })) }));
  await compact({ project: first, tier: 2 });
  const run = await compact({ project: second, tier: 2 });
  expect(await service.keptPairs(run)).toMatchObject([{ explanation: "The stand-in says distinct." }]);
  expect([await countOf("verdicts"), await countOf("embeddings")]).toEqual([2, 4]);

  await context.database.transaction((tx) => eraseProject(tx, { project: first, edgesStay: false }));
  expect([await countOf("verdicts"), await countOf("embeddings")]).toEqual([1, 2]);
  const again = await compact({ project: second, tier: 2 });
  expect(again.details).toMatchObject({ cached_verdicts: 1, vectors_compared: 0 });
});

test("the same words with other dates are another question, and a repeated run asks nothing", async () => {
  const project = await projectOf(pair);
  await compact({ project, tier: 2 });
  expect((await compact({ project, tier: 2 })).details.cached_verdicts).toBe(1);
  await sql`update compactor.edges set created_at = '2025-06-01T00:00:00Z' where project = ${project} and id = 'b'`;
  expect((await compact({ project, tier: 2 })).details).toMatchObject({ cached_verdicts: 0, llm_calls: 1 });
  expect(claude.pairsAsked().at(-1)).toMatchObject({
    keep: { recorded_at: "2025-06-01T00:00:00Z" },
    drop: { recorded_at: created_at },
  });
});

test("the vector of an edge that left goes when the window of the last run that saw it closes", async () => {
  const project = await projectOf([...pair, { id: "gone", fact: "Bo sings." }]);
  const earlier = await compact({ project, tier: 2 });
  const lastToSee = await compact({ project, tier: 2, rescan: true });
  const holding = await sql`select key from compactor.scan_cache where key <> 'last scan'`;
  await sql`delete from compactor.edges where project = ${project} and id = 'gone'`;
  const later = await compact({ project, tier: 2 });

  await closeWindowOf(earlier);
  expect(await countOf("embeddings")).toBe(3);
  await closeWindowOf(lastToSee);
  expect([...(await sql`select vector from compactor.embeddings`)]).toEqual([{ vector: [1, 0] }, { vector: [1, 0] }]);
  expect(holding).toHaveLength(1);
  expect(await sql`select from compactor.scan_cache where key = ${holding[0].key}`).toHaveLength(0);

  await insertEdges(sql, project, [{ id: "c", fact: "Ada works with Acme." }]);
  const last = await compact({ project, tier: 2 });
  expect(last.details).toMatchObject({ candidate_pairs: 3, cached_verdicts: 1 });
  for (const run of [later, last]) await closeWindowOf(run);
  expect([await countOf("embeddings"), await countOf("scan_cache")]).toEqual([0, 0]);
  expect(await sql`select from compactor.verdicts where reason is not null`).toHaveLength(0);
});
