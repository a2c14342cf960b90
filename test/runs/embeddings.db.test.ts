import { afterAll, expect, test } from "vitest";
import { dumpEdges, insertEdges } from "../support/edges.ts";
import { startEmbeddingsStandIn } from "../support/embeddings-stand-in.ts";
import { newProject, startService } from "../support/service.ts";

const embeddings = await startEmbeddingsStandIn({ embed: (text) => (text.includes("Bo") ? [0, 1] : [1, 0]) });
const service = await startService({
  env: { EMBEDDINGS_URL: embeddings.url, EMBEDDINGS_MODEL: "small", ANTHROPIC_API_KEY: "" },
  limits: { candidatePairs: 5 },
});
const { sql, compact } = service;
afterAll(() => Promise.all([service.stop(), embeddings.close()]));

test("embeds each fact without a vector once, and compares those vectors only with each other", async () => {
  const project = newProject();
  await insertEdges(sql, project, [
    { id: "a", fact: "" },
    { id: "b" },
    { id: "c", fact: "Bo sings." },
    { id: "stored", fact: "Acme employs Ada.", embedding: [1, 0] },
  ]);
  const before = await dumpEdges(sql, project);
  for (const _ of [1, 2]) {
    const run = await compact({ project, tier: 2, max_llm_calls: 0 });
    expect(run.details).toMatchObject({ candidate_pairs: 1, without_embedding: 0 });
    expect(await service.keptPairs(run)).toMatchObject([{ survivor_id: "b", edge_id: "a" }]);
  }
  expect(embeddings.textsAsked().sort()).toEqual(["Ada works at Acme.", "Bo sings.", "ada WORKS_AT acme"]);
  expect(await dumpEdges(sql, project)).toEqual(before);
});

test("fails without a key for Claude, once it has something to ask", async () => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "a", fact: "Ada is with Acme." }, { id: "b" }, { id: "c" }]);
  const run = await compact({ project, tier: 2 });
  expect(run).toMatchObject({ status: "failed", counts: { exact_deduped: 0 } });
  expect(run.error.message).toContain("ANTHROPIC_API_KEY");
});

test.for([{}, { scope: "same_nodes", similarity_threshold: null }])(
  "stops past the limit on candidates, with %j",
  async (input) => {
    const project = newProject();
    await insertEdges(
      sql,
      project,
      [..."abcd"].map((id) => ({ id, fact: id, embedding: [1, 0] })),
    );
    const { error } = await compact({ project, tier: 2, ...input });
    expect(error).toEqual({ code: "too_many_candidates", message: expect.stringContaining("similarity_threshold") });
  },
);
